#include "app/command_line.hpp"

#include <algorithm>
#include <cctype>

#include "app/bench.hpp"
#include "app/commands.hpp"
#include "app/keys.hpp"
#include "app/read_problem.hpp"
#include "core/runtime.hpp"
#include "io/input_files.hpp"
#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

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

Problem load(const Invocation& given, const Communicator& comm, const TermLibrary& library) {
  Entry deck = read_deck(comm, given.deck);
  const Names own = definitions_in(deck);
  const bool deck_is_empty = deck.children.empty();  // Then no setting can be meant to change it.
  for (const std::string& setting : given.settings) apply_setting(deck, setting);
  for (const std::string& name : deck_is_empty ? Names{} : definitions_in(deck)) {
    if (contains(own, name) || mentions(deck, name)) continue;
    throw InputError(text("--set adds the definition '", name, "', which nothing uses. ", suggestion(name, own)));
  }
  return read_problem(std::move(deck), comm, library);
}

void run_deck(const Invocation& given, const Communicator& comm, const Console& console, const TermLibrary& library) {
  Interruptions interruptions;
  const Problem problem = load(given, comm, library);
  std::filesystem::path directory = given.output.empty() ? problem.output.directory.string() : given.output;
  if (directory.empty()) directory = "results" / std::filesystem::path(given.deck).stem();
  run(problem, {directory, given.restarts, interruptions}, comm, console);
}

void dispatch(const Invocation& given, const Communicator& comm, const Console& console, const TermLibrary& library) {
  switch (given.command) {
    case Invocation::Command::run:
      return run_deck(given, comm, console, library);
    case Invocation::Command::check:
      return check(load(given, comm, library), comm, console);
    case Invocation::Command::graph:
      return graph(load(given, comm, library), console);
    case Invocation::Command::bench:
      return bench(given.bench, comm, console);
    case Invocation::Command::keys:
      return print_keys(console.out);
    case Invocation::Command::version:
      console.out << version() << "\n";
      return;
    case Invocation::Command::help:
      console.out << given.help;
  }
}

}  // namespace

ExitStatus run_command_line(const Names& arguments, const Communicator& comm, const Console& console,
                            const TermLibrary& library) {
  try {
    dispatch(parse_arguments(arguments), comm, console, library);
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
