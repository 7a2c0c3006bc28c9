#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>

#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

using Command = Invocation::Command;

CLI::App* add_deck_command(CLI::App& program, const std::string& name, const std::string& purpose, Invocation& given) {
  CLI::App* command = program.add_subcommand(name, purpose);
  command->add_option("DECK", given.deck, "XML, or YAML if it ends in .yaml or .yml");
  command->add_option("--set", given.settings, "Changes or adds a key; 'List/Key=' removes one")
      ->type_name("'List/Key=value'")
      ->allow_extra_args(false)
      ->take_all();
  return command;
}

void declare_commands(CLI::App& program, Invocation& given) {
  program.set_version_flag("--version");
  program.footer("Exit status: 0 done, 2 bad input, 3 the run failed.");
  program.allow_extras()->require_subcommand(0, 1);
  program.option_defaults()->take_last()->disable_flag_override();

  CLI::App* run = add_deck_command(program, "run", "Runs the deck, alone or under mpirun.", given);
  run->add_option("--output", given.output, "Default: Output/Directory, else results/<the deck's name>")
      ->type_name("DIR");
  run->add_flag("--restart", given.restarts, "Goes on from the checkpoint there");
  program.add_subcommand("plot", "Draws the history, the samples and 2D fields as PNG. It has a --help of its own.");
  add_deck_command(program, "check",
                   "Validates the deck; prints its sizes and each term's fastest rate times the step.", given)
      ->add_flag("--keys", "Lists every key that a deck can have, and takes no deck");
  add_deck_command(program, "graph", "Prints the DAGs of the explicit and the implicit terms for Graphviz.", given);
  CLI::App* bench =
      program.add_subcommand("bench", "Times residuals, Jacobians and whole steps against the memory's speed.");
  bench->add_option("--cells", given.bench.cells, "Along each of three axes")->type_name("N")->capture_default_str();
  bench->add_option("--order", given.bench.order, "Of the polynomials")->type_name("P")->capture_default_str();
  bench->add_option("--only", given.bench.only, "One of " + joined(benchmark_names) + "; it may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->take_all();
  bench->add_option("--set", given.bench.settings, "Changes an entry of the benchmarks' decks; it may be repeated")
      ->type_name("'List/Key=value'")
      ->allow_extra_args(false)
      ->take_all();
  bench->add_option("--json", given.bench.json_file, "Writes the figures there too")->type_name("FILE");
}

void refuse_extras(const CLI::App& command) {
  const Names extras = command.remaining();
  for (const std::string& word : extras) {
    if (word[0] != '-' || word == "--") continue;
    Names options;
    for (const CLI::Option* option : command.get_options()) {
      if (option->nonpositional()) options.push_back(option->get_name());
    }
    const std::string name = word.substr(0, word.find('='));
    throw InputError(text("there is no option '", name, "'. ", suggestion(name, options)));
  }
  const auto extra = std::find_if(extras.begin(), extras.end(), [](const std::string& word) { return word != "--"; });
  if (extra == extras.end()) return;
  if (command.get_parent() != nullptr)
    throw InputError(text("'", *extra, "' is one argument too many; put quotes around a value with spaces"));
  throw InputError(
      text("there is no command '", *extra, "'. ", suggestion(*extra, {"run", "check", "graph", "plot", "bench"})));
}

Command command_of(const CLI::App& chosen, const std::string& deck) {
  const std::string& name = chosen.get_name();
  if (name == "plot") throw InputError("only the program larmor itself can plot");
  refuse_extras(chosen);
  if (name == "bench") return Command::bench;
  if (name == "check" && chosen.count("--keys") > 0) {
    if (!deck.empty()) throw InputError("'larmor check --keys' takes no deck");
    return Command::keys;
  }
  if (deck.empty()) throw InputError(text("'larmor ", name, "' needs a deck"));
  return name == "run" ? Command::run : name == "check" ? Command::check : Command::graph;
}

}  // namespace

Invocation parse_arguments(const Names& words) {
  for (const std::string& word : words) expect_text(word, "the argument '" + word + "'");
  Invocation given;
  CLI::App program("A Newton-Krylov IMEX multiphysics engine.", "larmor");
  declare_commands(program, given);
  try {
    program.parse(Names(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    given.help = program.help("", CLI::AppFormatMode::All);
    return given;
  } catch (const CLI::CallForVersion&) {
    given.command = Command::version;
    return given;
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
  refuse_extras(program);
  if (program.get_subcommands().empty()) throw InputError("no command is given.\n" + program.help());
  given.command = command_of(*program.get_subcommands().front(), given.deck);
  return given;
}

}  // namespace larmor
