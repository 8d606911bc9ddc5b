// pubsim check: validates scenarios, and reports what their settings alone show.

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/scenario_arguments.h"
#include "reports/analysis/findings/findings.h"
#include "reports/analysis/notes.h"
#include "reports/analysis/wording.h"
#include "reports/writers/run_text.h"

namespace pubsim {
namespace {

std::string CheckedText(const OpenScenario& scenario, const std::vector<Finding>& findings,
                        const TextStyle& style) {
  const std::string summary =
      findings.empty() ? "" : ", with " + Counted(static_cast<double>(findings.size()), "finding");
  std::string text = Paint(style, Ink::kBold, scenario.path) + ": " +
                     Paint(style, findings.empty() ? Ink::kGood : Ink::kWarning, "valid" + summary) + "\n" +
                     NotesText(NotesOn(scenario.loaded), style);
  for (const Finding& finding : findings) text += "\n" + FindingText(finding, style);
  return text;
}

class CheckCommand : public Command {
 public:
  Usage Describe() override {
    return {"check",
            "Validate and lint scenarios without running them",
            {{"FILE_OR_FOLDER", "", "Scenarios, or folders of them", &paths_, /*required=*/true},
             SetArgument(assignments_),
             {"--resolved", "", "Print the scenario with all its defaults instead", &resolved_},
             {"--strict", "", "Exit with 1 if there is a finding", &strict_}},
            "  pubsim check scenarios/\n"
            "  pubsim check orders.yaml --resolved"};
  }

  absl::StatusOr<Outcome> Run() override {
    const absl::StatusOr<std::vector<OpenScenario>> scenarios = OpenScenarioFiles(paths_, assignments_);
    if (!scenarios.ok()) return scenarios.status();
    std::string text;
    bool found = false;
    bool needs_gap = false;
    for (const OpenScenario& scenario : *scenarios) {
      const std::vector<Finding> findings = FindInScenario(scenario.loaded);
      found |= !findings.empty();
      if (resolved_) {
        text += (text.empty() ? "" : "---\n") + ResolvedYaml(scenario.loaded);
        for (const Finding& finding : findings)
          Warn(
              fmt::format("{}: {} on {}: {}", scenario.path, finding.code, finding.subject, finding.message));
      } else {
        text += (needs_gap ? "\n" : "") + CheckedText(scenario, findings, OutputStyle());
      }
      needs_gap = !findings.empty();
    }
    if (absl::Status status = Print(text); !status.ok()) return status;
    return strict_ && found ? Outcome::kFailed : Outcome::kPassed;
  }

 private:
  std::vector<std::string> paths_;
  std::vector<std::string> assignments_;
  bool resolved_ = false;
  bool strict_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeCheckCommand() { return std::make_unique<CheckCommand>(); }

}  // namespace pubsim
