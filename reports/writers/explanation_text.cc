#include "reports/writers/explanation_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "reports/analysis/run_comparison.h"
#include "reports/analysis/wording.h"
#include "reports/writers/run_tables.h"
#include "reports/writers/run_text.h"
#include "reports/writers/shell.h"
#include "scenarios/format/units.h"

namespace pubsim {
namespace {

constexpr size_t kMostTrialFigures = 6;
constexpr double kNotableChange = 0.1;
constexpr size_t kStoryHead = 60;
constexpr size_t kStoryTail = 20;

std::string BeforeAndAfterText(const RunResult& before, const RunResult& after, const TextStyle& style) {
  TextTable table("lrr");
  table.AddHeader({"", "before", "after"});
  const auto cell = [](const Verdict& verdict) -> TextTable::Cell {
    return {verdict.observed_text + (verdict.passed ? " ✓" : " ✗"), verdict.passed ? Ink::kGood : Ink::kBad};
  };
  for (size_t i = 0; i < std::min(before.verdicts.size(), after.verdicts.size()); ++i) {
    const Verdict& was = before.verdicts[i];
    const Verdict& is = after.verdicts[i];
    if (was.text == is.text && !(was.passed && is.passed)) table.AddRow({{was.text}, cell(was), cell(is)});
  }
  size_t shown = 0;
  for (const RunComparison::Difference& row : CompareRuns({&before, 1}, {&after, 1}).differences) {
    const auto is_judged = [&row](const Verdict& verdict) {
      return !verdict.passed && verdict.text.starts_with(row.name + " ");
    };
    if (std::abs(row.change.mean) < kNotableChange * std::max(row.means[0], row.means[1]) ||
        std::ranges::any_of(before.verdicts, is_judged) || ++shown > kMostTrialFigures) {
      continue;
    }
    table.AddRow({{row.name},
                  {DisplayValue(row.means[0], row.unit) + "  "},
                  {DisplayValue(row.means[1], row.unit) + "  "}});
  }
  return table.Height() == 1 ? "" : table.Render(style, 4);
}

std::string OutcomeText(const RunResult& before, const RemedyTrial& trial) {
  const char* const cleared = trial.cleared ? "cleared" : "not cleared";
  if (trial.after->Passed()) return fmt::format("{}, and the run passes.", cleared);
  if (trial.outgrown.empty() && !before.Passed()) return fmt::format("{}, and the run still fails.", cleared);
  if (trial.outgrown.empty()) {
    return fmt::format(
        "{}. The scenario passed with the trouble, so check whether what fails below only describes it.",
        cleared);
  }
  const auto others =
      std::ranges::count(trial.after->verdicts, false, &Verdict::passed) - std::ssize(trial.outgrown);
  return fmt::format("{}. The scenario expects the trouble, so the better run misses {} of it{}.", cleared,
                     Counted(trial.outgrown.size(), "expectation"),
                     others > 0 ? ", and also " + Counted(others, "other") : "");
}

std::string TrialText(const RunResult& before, const RemedyTrial& trial, const TextStyle& style) {
  constexpr int kTrialIndent = 9;
  const std::string lead = "  " + Paint(style, trial.cleared ? Ink::kGood : Ink::kBad, "Tried:") + " ";
  if (trial.settings.empty())
    return Paragraph(style, 2, "No setting fixes this, so there was nothing to try.");
  if (!trial.after)
    return Paragraph(style, kTrialIndent, "it could not be run: " + trial.failure, Ink::kPlain, lead);
  std::string outcome = OutcomeText(before, trial);
  std::set<std::pair<std::string_view, std::string_view>> known;
  for (const Finding& finding : before.findings) known.emplace(finding.code, finding.subject);
  std::vector<std::string> others;
  for (const Finding& finding : trial.after->findings) {
    if (others.size() < kMostTrialFigures && !known.contains({finding.code, finding.subject}))
      others.push_back(finding.code + " on " + finding.subject);
  }
  if (!others.empty()) outcome += fmt::format(" It brings out {}.", absl::StrJoin(others, ", "));
  return Paragraph(style, kTrialIndent, outcome, Ink::kPlain, lead) +
         BeforeAndAfterText(before, *trial.after, style);
}

}  // namespace

std::string ExplanationText(const Explanation& explanation, const TextStyle& style) {
  const RunResult& run = explanation.run;
  std::string text = VerdictsText(run, style) + NotesText(run.notes, style);
  if (run.findings.empty()) {
    if (run.Passed()) return text + "\nNo findings: there is nothing to explain.\n";
    return text + RunTablesText(run, style) +
           "\nIt matches no known failure mode. To follow the message that fared worst:\n  " +
           Paint(style, Ink::kPlain, ReplayCommand(run, "explain")) + " --worst\n";
  }
  for (size_t i = 0; i < explanation.trials.size(); ++i) {
    const RemedyTrial& trial = explanation.trials[i];
    Finding finding = run.findings[i];
    finding.advice = trial.advice;
    if (finding.remedy != trial.settings) finding.advice += " A milder fix was tried first, and fell short.";
    finding.remedy = trial.settings;
    text += "\n" + FindingText(finding, style) + TrialText(run, trial, style);
  }
  text += MoreLine(run.findings.size(), explanation.trials.size());
  if (!explanation.together) return text;
  return text + SectionTitle("All the fixes together", style) +
         SettingsText(explanation.together->settings, 2, style) +
         TrialText(run, *explanation.together, style);
}

std::string StoryText(const MessageStory& story, const TextStyle& style) {
  const std::string title = fmt::format("Message {} of {}, seed {}{}", story.message, story.scenario,
                                        story.seed, story.reason.empty() ? "" : ": " + story.reason);
  TextTable table("rrll");
  table.AddHeader({"time", "age", "where", "what"});
  const size_t count = story.steps.size();
  for (size_t i = 0; i < count; ++i) {
    if (i == kStoryHead && count > kStoryHead + kStoryTail + 1) {
      table.AddRow({{},
                    {},
                    {},
                    {fmt::format("... {}, which --json lists ...",
                                 Counted(count - kStoryHead - kStoryTail, "more step")),
                     Ink::kFaint}});
      i = count - kStoryTail;
    }
    const LifeStep& step = story.steps[i];
    const Ink ink = step.tone == LifeStep::Tone::kGood  ? Ink::kGood
                    : step.tone == LifeStep::Tone::kBad ? Ink::kBad
                                                        : Ink::kPlain;
    table.AddRow({{fmt::format("{:.3f}s", ToSeconds(step.time)), Ink::kFaint},
                  {DisplayDuration(step.time - story.steps.front().time)},
                  {step.subject},
                  {step.text, ink}});
  }
  return Paragraph(style, 0, title, Ink::kBold) + "\n" + table.Render(style, 2) +
         (story.was_cut ? "\nIts life went on, but the trace is full.\n" : "");
}

}  // namespace pubsim
