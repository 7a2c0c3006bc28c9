#include "app/command_line.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "app/bench.hpp"
#include "app/commands.hpp"
#include "app/keys.hpp"
#include "app/read_problem.hpp"
#include "core/runtime.hpp"
#include "io/input_files.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

const char* const usage = R"(Usage, alone or under mpirun:
  larmor run DECK [--output DIR] [--set 'List/Key=value']... [--restart]
      Runs the deck. Results go to DIR, else to Output/Directory, else to results/<the deck's name>.
      With --restart it goes on from the checkpoint there.
  larmor plot DIR... [--output DIR] [--time T] [--only NAME]...
      Draws the history, the samples and 2D fields as PNG. Several runs are laid over each other.
  larmor check DECK [--set 'List/Key=value']...
      Validates the deck; prints its sizes and each term's fastest rate times the step.
  larmor check --keys
      Lists every key that a deck can have.
  larmor graph DECK [--set 'List/Key=value']...
      Prints the DAGs of the explicit and the implicit terms for Graphviz.
  larmor bench [--cells N] [--order P] [--only fluid|plasma|fronts|diffusion|maxwell]... [--json FILE]
      Times residuals, Jacobians and whole steps on N^3 cells against the memory's speed.
  larmor --help | --version

--set changes or adds any key; 'List/Key=' removes one.
Exit status: 0 done, 2 bad input, 3 the run failed.
)";

struct Invocation {
  Names operands;
  std::map<std::string, Names> options;

  std::string option(const std::string& name, const std::string& fallback = "") const {
    return options.at(name).empty() ? fallback : options.at(name).back();
  }
};

/// What follows the command. Every option but --restart takes a value, after a space or '='.
Invocation parse(const Names& arguments, const Names& options, std::size_t operands) {
  Invocation call;
  for (const std::string& name : options) call.options[name];
  for (auto next = arguments.begin() + 1; next != arguments.end(); ++next) {
    if (next->rfind('-', 0) != 0) {
      call.operands.push_back(*next);
      continue;
    }
    const std::size_t equals = next->find('=');
    const std::string name = next->substr(0, equals);
    if (!contains(options, name))
      throw InputError(text("there is no option '", name, "'. ", suggestion(name, options)));
    if (name == "--restart") {
      if (equals != std::string::npos) throw InputError("--restart takes no value; it reads the output directory");
      call.options[name].emplace_back();
      continue;
    }
    if (equals == std::string::npos && ++next == arguments.end()) throw InputError(name + " needs a value");
    call.options[name].push_back(equals == std::string::npos ? *next : next->substr(equals + 1));
  }
  if (call.operands.size() < operands) throw InputError(text("'larmor ", arguments.front(), "' needs a deck"));
  if (call.operands.size() > operands) {
    throw InputError(
        text("'", call.operands[operands], "' is one argument too many; put quotes around a value with spaces"));
  }
  return call;
}

/// Whether any value in the list has the name as a whole word.
bool mentions(const Entry& entry, const std::string& name) {
  const auto is_in_word = [&](std::size_t at) {
    return at < entry.value.size() &&
           (std::isalnum(static_cast<unsigned char>(entry.value[at])) != 0 || entry.value[at] == '_');
  };
  for (std::size_t at = entry.value.find(name); at != std::string::npos; at = entry.value.find(name, at + 1)) {
    if ((at == 0 || !is_in_word(at - 1)) && !is_in_word(at + name.size())) return true;
  }
  return std::any_of(entry.children.begin(), entry.children.end(), [&](const Entry& e) { return mentions(e, name); });
}

Names definitions_in(Entry& deck) {
  Names names;
  if (const Entry* list = deck.child("Definitions")) {
    for (const Entry& definition : list->children) names.push_back(definition.name);
  }
  return names;
}

Problem load(const Invocation& call, const Communicator& comm, const TermLibrary& library) {
  Entry deck = read_deck(comm, call.operands.front());
  const Names own = definitions_in(deck);
  const bool deck_is_empty = deck.children.empty();  // Then no setting can be meant to change it.
  for (const std::string& setting : call.options.at("--set")) apply_setting(deck, setting);
  for (const std::string& name : deck_is_empty ? Names{} : definitions_in(deck)) {
    if (contains(own, name) || mentions(deck, name)) continue;
    throw InputError(text("--set adds the definition '", name, "', which nothing uses. ", suggestion(name, own)));
  }
  return read_problem(std::move(deck), comm, library);
}

void dispatch(const Names& arguments, const Communicator& comm, const Console& console, const TermLibrary& library) {
  if (arguments.empty()) throw InputError(text("no command is given.\n", usage));
  const std::string& command = arguments.front();
  if (contains(arguments, "--help") || contains(arguments, "-h")) {
    console.out << usage;
  } else if (command == "--version") {
    console.out << version() << "\n";
  } else if (command == "run") {
    Interruptions interruptions;
    const Invocation call = parse(arguments, {"--output", "--set", "--restart"}, 1);
    const Problem problem = load(call, comm, library);
    std::filesystem::path directory = call.option("--output", problem.output.directory.string());
    if (directory.empty()) directory = "results" / std::filesystem::path(call.operands.front()).stem();
    run(problem, {directory, !call.options.at("--restart").empty(), interruptions}, comm, console);
  } else if (arguments == Names{"check", "--keys"}) {
    print_keys(console.out);
  } else if (command == "check") {
    check(load(parse(arguments, {"--set"}, 1), comm, library), comm, console);
  } else if (command == "graph") {
    graph(load(parse(arguments, {"--set"}, 1), comm, library), console);
  } else if (command == "bench") {
    const Invocation call = parse(arguments, {"--cells", "--order", "--only", "--json"}, 0);
    bench({call.option("--cells", "20"), call.option("--order", "2"), call.option("--json"), call.options.at("--only")},
          comm, console);
  } else {
    throw InputError(text("there is no command '", command, "'. ",
                          suggestion(command, {"run", "check", "graph", "plot", "bench", "--help", "--version"})));
  }
}

}  // namespace

ExitStatus run_command_line(const Names& arguments, const Communicator& comm, const Console& console,
                            const TermLibrary& library) {
  try {
    dispatch(arguments, comm, console, library);
    return done;
  } catch (const InputError& error) {
    console.errors << "error: " << error.what() << std::endl;
    return bad_input;
  } catch (const RunError& error) {
    console.errors << "error: " << error.what() << std::endl;
    return run_failed;
  }
}

}  // namespace larmor
