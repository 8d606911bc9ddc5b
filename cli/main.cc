// Parses the command line, runs one command, and turns its outcome into an exit status.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdio>
#include <new>
#include <string>
#include <variant>

#include "absl/strings/str_split.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "model/simulation.h"
#include "scenarios/format/diagnostics.h"

namespace pubsim {
namespace {

enum ExitStatus : uint8_t { kExitPassed, kExitFailed, kExitBadInput, kExitStopped, kExitBrokenInvariant };

constexpr const char* kOverview = R"(Examples:
  pubsim init > orders.yaml        Write a commented starter
  pubsim run orders.yaml           Run it and judge its expectations
  pubsim explain orders.yaml       Learn why it failed, and which setting fixes it
  pubsim run --help                The options of one command

Exit status:
  0  passed
  1  an expectation failed, no plan exists, or a hunt found a failure
  2  bad input or usage
  3  a limit or I/O stopped the run
  4  the simulator broke one of its own invariants)";

constexpr int kHelpWidth = 80;
constexpr int kHelpColumn = 26;

// The parser indents a description's lines, but does not break them.
std::string WrapHelp(const std::string& text) {
  std::string lines = Paragraph({.width = kHelpWidth - kHelpColumn}, 0, text);
  lines.pop_back();
  return lines;
}

// The parser's own numbers take 010 for 8, and wrap -1 round.
void ReadWholeNumber(const Argument& argument, const WholeNumber& number, const std::string& text) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < number.min || value > number.max) {
    throw CLI::ValidationError(fmt::format("{} takes a whole number from {} to {}, not '{}'", argument.name,
                                           number.min, number.max, text));
  }
  *number.value = value;
}

CLI::Option* AddArgument(CLI::App& parser, const Argument& argument) {
  if (const auto* flag = std::get_if<bool*>(&argument.target)) {
    return parser.add_flag(argument.name, **flag, WrapHelp(argument.help))->disable_flag_override();
  }
  const auto store = [argument](const CLI::results_t& texts) {
    if (const auto* list = std::get_if<std::vector<std::string>*>(&argument.target)) {
      **list = texts;
    } else if (const auto* number = std::get_if<WholeNumber>(&argument.target)) {
      ReadWholeNumber(argument, *number, texts.front());
    } else if (texts.front().empty()) {
      throw CLI::ValidationError(fmt::format("{} is empty", argument.name));
    } else {
      *std::get<std::string*>(argument.target) = texts.front();
    }
    return true;
  };
  CLI::Option* option = parser.add_option(argument.name, CLI::callback_t(store), WrapHelp(argument.help));
  option->type_name(argument.value_name)->required(argument.required);
  if (std::holds_alternative<std::vector<std::string>*>(argument.target)) {
    option->take_all();
    if (option->get_positional()) option->expected(1, -1)->allow_extra_args();
  }
  return option;
}

ExitStatus ReportFailure(const absl::Status& status) {
  if (absl::IsCancelled(status)) RaiseCaughtSignal();
  const std::vector<std::string> lines = absl::StrSplit(status.message(), '\n', absl::SkipEmpty());
  // Errors in a file start with its name and line, where editors look for them.
  const bool bad_input =
      absl::IsInvalidArgument(status) || absl::IsNotFound(status) || absl::IsFailedPrecondition(status);
  std::string text = bad_input ? "" : "pubsim: ";
  for (const std::string& line : lines) text += Printable(line) + "\n";
  std::fputs(text.c_str(), stderr);
  if (bad_input) return kExitBadInput;
  if (!absl::IsInternal(status)) return kExitStopped;
  Warn("this is a fault in pubsim, not in the scenario; please report it with the scenario and the seed");
  return kExitBrokenInvariant;
}

ExitStatus RunToExitStatus(Command& command) {
  SurviveFailedWrites();
  try {
    const absl::StatusOr<Outcome> outcome = command.Run();
    if (!outcome.ok()) return ReportFailure(outcome.status());
    RaiseCaughtSignal();  // One that came while the files were being written.
    return *outcome == Outcome::kPassed ? kExitPassed : kExitFailed;
  } catch (const std::bad_alloc&) {
    return ReportFailure(absl::ResourceExhaustedError("out of memory"));
  }
}

ExitStatus ParseAndRun(int argc, char** argv) {
  CLI::App parser("Deterministic simulator and fault-injection lab for Google Cloud Pub/Sub.", "pubsim");
  parser.set_version_flag("--version", fmt::format("pubsim {}", Version()), "Print the version");
  parser.set_help_flag("-h,--help", "Print this help");
  parser.require_subcommand(0, 1)->footer(kOverview);
  parser.get_formatter()->column_width(kHelpColumn);
  parser.get_formatter()->label("SUBCOMMAND", "COMMAND");
  parser.get_formatter()->label("REQUIRED", "");

  const std::vector<std::unique_ptr<Command>> commands = AllCommands();
  Command* chosen = nullptr;
  for (const std::unique_ptr<Command>& command : commands) {
    const Usage usage = command->Describe();
    CLI::App* part = parser.add_subcommand(usage.name, WrapHelp(usage.summary))->group("Commands");
    part->footer(usage.examples.empty() ? "" : "Examples:\n" + usage.examples);
    part->callback([&chosen, &command] { chosen = command.get(); });
    for (const Argument& argument : usage.arguments) AddArgument(*part, argument);
  }
  try {
    parser.parse(argc, argv);
  } catch (const CLI::Success& request) {
    parser.exit(request);
    return kExitPassed;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> parts = parser.get_subcommands();
    std::vector<std::string_view> names;
    for (const CLI::App* part : parser.get_subcommands(nullptr)) names.emplace_back(part->get_name());
    const bool is_unknown = parts.empty() && argv[1][0] != '-';
    Warn(is_unknown ? fmt::format("there is no command {}{}", Quoted(argv[1]), DidYouMean(argv[1], names))
                    : error.what());
    Warn(fmt::format("see 'pubsim {}--help'", parts.empty() ? "" : parts.front()->get_name() + " "));
    return kExitBadInput;
  }
  if (chosen != nullptr) return RunToExitStatus(*chosen);
  std::fputs(parser.help().c_str(), stderr);
  return kExitBadInput;
}

}  // namespace
}  // namespace pubsim

int main(int argc, char** argv) { return pubsim::ParseAndRun(argc, argv); }
