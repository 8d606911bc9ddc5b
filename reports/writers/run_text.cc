#include "reports/writers/run_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "reports/analysis/wording.h"
#include "reports/writers/highlights.h"
#include "reports/writers/run_json.h"
#include "reports/writers/run_tables.h"
#include "reports/writers/shell.h"
#include "scenarios/format/units.h"

namespace pubsim {
namespace {

constexpr size_t kMostFindingsShown = 12;
constexpr int kVerdictIndent = 4;

struct VerdictLine {
  bool passed = false;
  std::string text;
  std::string observed;
  std::string remark;
};

// Observed values line up in a column, and move to the next line where there is no room.
std::string VerdictLinesText(const std::vector<VerdictLine>& lines, const TextStyle& style) {
  const auto room_needed = [](int text_width, const VerdictLine& line) {
    return kVerdictIndent + text_width + 2 + DisplayWidth(line.observed);
  };
  int column = 0;
  for (const VerdictLine& line : lines) {
    const int width = DisplayWidth(line.text);
    if (room_needed(width, line) <= style.width) column = std::max(column, width);
  }
  std::string text;
  for (const VerdictLine& line : lines) {
    const Ink ink = line.passed ? Ink::kPlain : Ink::kBad;
    const std::string mark =
        "  " + (line.passed ? Paint(style, Ink::kGood, "✓") : Paint(style, Ink::kBad, "✗")) + " ";
    const int width = DisplayWidth(line.text);
    if (room_needed(width, line) <= style.width) {
      const int padding = room_needed(column, line) <= style.width ? column - width : 0;
      text += fmt::format("{}{}{:{}}  {}\n", mark, Paint(style, Ink::kPlain, line.text), "", padding,
                          Paint(style, ink, line.observed));
    } else {
      text += Paragraph(style, kVerdictIndent, line.text, Ink::kPlain, mark) +
              Paragraph(style, kVerdictIndent + 2, line.observed, ink);
    }
    if (!line.remark.empty()) text += Paragraph(style, kVerdictIndent + 2, line.remark, Ink::kFaint);
  }
  return text;
}

std::string LeansOnText(const RunResult& run, const Verdict& verdict) {
  std::vector<std::string> parts;
  for (const AssumptionInUse& assumption : run.assumptions) {
    if (std::ranges::count(verdict.leans_on, assumption.key) == 0) continue;
    parts.push_back(fmt::format("{}={} ({})", assumption.key, assumption.value, assumption.rule));
  }
  return parts.empty() ? "" : "assumes " + absl::StrJoin(parts, ", ");
}

VerdictLine LineOfVerdict(const RunResult& run, const Verdict& verdict) {
  const std::string when = verdict.broke_at ? ", broke at " + DisplayDuration(*verdict.broke_at) : "";
  return {verdict.passed, verdict.text, verdict.observed_text + when, LeansOnText(run, verdict)};
}

std::string HeadlineText(bool passed, const std::string& scenario, const std::string& summary,
                         const TextStyle& style) {
  const std::string lead = passed ? Paint(style, Ink::kGood, "PASS") : Paint(style, Ink::kBad, "FAIL");
  constexpr int kIndent = 6;
  return Paragraph(style, kIndent, scenario + ": " + summary, Ink::kBold, lead + "  ");
}

std::string TallyOfVerdicts(const RunResult& run) {
  return run.verdicts.empty() ? "no expectations to judge" : ExpectationTally(run);
}

// A command is never wrapped, so that it can be pasted.
std::string CommandLine(std::string_view label, const std::string& command, const TextStyle& style) {
  return fmt::format("  {} {}\n", Paint(style, Ink::kFaint, label), Paint(style, Ink::kPlain, command));
}

std::string FindingsText(const RunResult& run, const TextStyle& style) {
  if (run.findings.empty()) return "";
  std::string text;
  for (const Finding& finding :
       std::span(run.findings).first(std::min(run.findings.size(), kMostFindingsShown))) {
    text += "\n" + FindingText(finding, style);
  }
  text += MoreLine(run.findings.size(), kMostFindingsShown);
  return text + "\n" + CommandLine("Try the fixes:", ReplayCommand(run, "explain"), style);
}

VerdictLine LineOverSeeds(std::span<const RunResult> runs, const Verdict& verdict, size_t place) {
  const Verdict* lowest = nullptr;
  const Verdict* highest = nullptr;
  uint64_t worst_seed = 0;
  size_t failures = 0;
  for (const RunResult& run : runs) {
    if (place >= run.verdicts.size() || run.verdicts[place].text != verdict.text) continue;
    const Verdict& own = run.verdicts[place];
    failures += own.passed ? 0 : 1;
    // What could not be measured counts as the worst.
    const auto rank = [](const Verdict& one) { return std::pair(!one.observed, one.observed.value_or(0)); };
    if (lowest == nullptr || rank(own) < rank(*lowest)) lowest = &own;
    if (highest != nullptr && rank(own) <= rank(*highest)) continue;
    highest = &own;
    worst_seed = run.seed;
  }
  VerdictLine line{failures == 0, verdict.text, lowest->observed_text};
  if (highest->observed_text != line.observed) line.observed += " to " + highest->observed_text;
  if (!highest->observed) line.observed += fmt::format(" (seed {})", worst_seed);
  if (failures > 0) line.observed += ", failed on " + Counted(failures, "seed");
  return line;
}

}  // namespace

std::vector<Metric> SparklineMetrics() {
  return {Metric::kBacklog, Metric::kOldestUnackedAge, Metric::kExpiredAckDeadlines};
}

std::string VerdictsText(const RunResult& run, const TextStyle& style) {
  std::vector<VerdictLine> lines;
  std::string previous_remark;
  for (const Verdict& verdict : run.verdicts) {
    VerdictLine line = LineOfVerdict(run, verdict);
    if (!line.remark.empty() && std::exchange(previous_remark, line.remark) == line.remark)
      line.remark = "assumes the same";
    lines.push_back(std::move(line));
  }
  std::string text =
      HeadlineText(run.Passed(), run.scenario, TallyOfVerdicts(run), style) + VerdictLinesText(lines, style);
  if (!run.Passed()) text += CommandLine("Replay:", ReplayCommand(run), style);
  return text;
}

std::string FindingText(const Finding& finding, const TextStyle& style) {
  std::string text = fmt::format("{} on {}", Paint(style, Ink::kWarning, finding.code),
                                 Paint(style, Ink::kBold, finding.subject));
  if (finding.moment) text += Paint(style, Ink::kFaint, ", at " + DisplayDuration(*finding.moment));
  if (!finding.example.empty()) text += Paint(style, Ink::kFaint, ", e.g. message " + finding.example);
  text += "\n" + Paragraph(style, 2, finding.message);
  constexpr int kAdviceIndent = 7;
  text += Paragraph(style, kAdviceIndent, finding.advice, Ink::kPlain,
                    "  " + Paint(style, Ink::kGood, "Fix:") + " ");
  return text + SettingsText(finding.remedy, kAdviceIndent, style);
}

std::string NotesText(std::span<const Note> notes, const TextStyle& style) {
  constexpr int kNoteIndent = 8;
  std::string text;
  for (const Note& note : notes) {
    text += Paragraph(style, kNoteIndent, note.message, Ink::kPlain,
                      "  " + Paint(style, Ink::kWarning, "Note:") + " ");
  }
  return text;
}

std::string RunText(const RunResult& run, const TextStyle& style) {
  const std::string footer =
      fmt::format("Simulated {} with seed {}, fingerprint {}.", DisplayDuration(run.duration), run.seed,
                  FingerprintText(run.measurements.fingerprint));
  return VerdictsText(run, style) + NotesText(run.notes, style) + FindingsText(run, style) +
         RunTablesText(run, style) + "\n" + CostText(run.cost, style) +
         Paragraph(style, 0, footer, Ink::kFaint);
}

std::string SeedsText(std::span<const RunResult> runs, bool every_expectation, const TextStyle& style) {
  const auto failure = std::ranges::find_if_not(runs, &RunResult::Passed);
  const bool passed = failure == runs.end();
  const RunResult& shown = passed ? runs.front() : *failure;
  if (runs.size() == 1 && !passed)
    return VerdictsText(shown, style) + NotesText(shown.notes, style) + FindingsText(shown, style) + "\n";

  const std::string seeds =
      fmt::format("{} ({} to {})", Counted(runs.size(), "seed"), runs.front().seed, runs.back().seed);
  std::string summary =
      passed ? TallyOfVerdicts(shown) + (runs.size() > 1 ? " on " + seeds : "")
             : fmt::format("failed on {} of {}",
                           std::ssize(runs) - std::ranges::count_if(runs, &RunResult::Passed), seeds);
  if (passed && !every_expectation && !shown.findings.empty())
    summary += "; " + Counted(shown.findings.size(), "finding");
  std::string text = HeadlineText(passed, shown.scenario, summary, style);
  if (passed && !every_expectation) return text + NotesText(shown.notes, style);

  std::vector<VerdictLine> lines;
  for (size_t place = 0; place < shown.verdicts.size(); ++place) {
    lines.push_back(LineOverSeeds(runs, shown.verdicts[place], place));
    lines.back().remark = LeansOnText(shown, shown.verdicts[place]);
  }
  text += VerdictLinesText(lines, style);
  if (!passed) text += CommandLine("Replay:", ReplayCommand(shown), style);
  return text + NotesText(shown.notes, style) + FindingsText(shown, style) + (every_expectation ? "" : "\n");
}

}  // namespace pubsim
