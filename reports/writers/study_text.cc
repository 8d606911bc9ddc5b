#include "reports/writers/study_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "reports/analysis/wording.h"
#include "reports/writers/shell.h"
#include "scenarios/format/diagnostics.h"
#include "scenarios/format/units.h"

namespace pubsim {
namespace {

constexpr size_t kMaxSweepRows = 200;
constexpr size_t kMaxTradeOffRows = 10;

std::string AsPercent(double share) { return DisplayValue(share, Unit::kShare); }

std::string AsAssignments(const std::vector<Setting>& settings) {
  return absl::StrJoin(settings, ", ",
                       [](std::string* out, const Setting& one) { *out += one.path + "=" + one.value; });
}

std::string EstimateText(const Estimate& estimate, const StudyMeasure& measure, bool with_interval) {
  if (estimate.samples == 0) return "-";
  std::string mean = DisplayMeasure(estimate.mean, measure);
  if (!with_interval || estimate.high == estimate.mean) return mean;
  return fmt::format("{} ±{}", mean, DisplayMeasure(estimate.high - estimate.mean, measure));
}

class StudyPrinter {
 public:
  StudyPrinter(const StudyResult& study, const TextStyle& style) : study_(study), style_(style) {}

  std::string Print() {
    const bool passed = study_.Passed();
    text_ = Paragraph(style_, 6, study_.scenario + ": " + Headline(study_), Ink::kBold,
                      Paint(style_, passed ? Ink::kGood : Ink::kBad, passed ? "PASS" : "FAIL") + "  ");
    if (study_.plan && study_.plan->feasible) {
      PrintAnswer(*study_.plan);
    } else if (study_.plan) {
      PrintNearestMiss(*study_.plan);
    } else if (study_.hunt) {
      PrintHunt(*study_.hunt);
    } else {
      PrintSweep();
    }
    if (!study_.notes.empty()) Heading("Notes");
    for (const std::string& note : study_.notes) Item(note);
    text_ += "\n" + Paragraph(style_, 0,
                              fmt::format("{} and {} simulated.", Counted(study_.runs, "run"),
                                          Counted(study_.deliveries, "delivery")),
                              Ink::kFaint);
    return std::move(text_);
  }

 private:
  void Heading(std::string_view title) { text_ += SectionTitle(title, style_); }
  void Say(std::string_view sentence, Ink ink = Ink::kPlain) { text_ += Paragraph(style_, 2, sentence, ink); }
  void Item(std::string_view sentence, Ink ink = Ink::kPlain) {
    text_ += Paragraph(style_, 4, sentence, ink, "  - ");
  }

  // Never wrapped, since it is for pasting.
  void Code(const std::string& lines) {
    const std::vector<std::string> split = absl::StrSplit(lines, '\n', absl::SkipEmpty());
    for (const std::string& line : split) text_ += "  " + Printable(line) + "\n";
  }

  void PrintReplay(const std::vector<Setting>& more, uint64_t seed) {
    if (study_.path.empty()) return;
    RunResult run{.path = study_.path, .settings = study_.settings, .seed = seed};
    std::erase_if(run.settings, [](const Setting& setting) { return setting.path == "seed"; });
    run.settings.insert(run.settings.end(), more.begin(), more.end());
    Code(ReplayCommand(run));
  }

  void PrintFindings(const std::vector<std::string>& findings) {
    if (!findings.empty()) Heading("Findings");
    for (const std::string& finding : findings) Item(finding);
  }

  void PrintChecks(const PlanResult& plan) {
    const std::string headroom =
        plan.headroom > 0 ? fmt::format(", at normal traffic and with {} more", AsPercent(plan.headroom))
                          : "";
    Heading(fmt::format("Expectations, on {}{}", Counted(study_.seeds.size(), "seed"), headroom));
    TextTable table("llll");
    for (const CheckSummary& check : plan.checks) {
      const bool held = check.failures == 0;
      const std::string remark =
          held ? (check.text == plan.binding ? "binds" : "")
               : fmt::format("failed {} of {}", check.failures, Counted(check.runs, "run"));
      table.AddRow({{held ? "ok" : "FAIL", held ? Ink::kGood : Ink::kBad},
                    {check.text},
                    {"worst: " + check.worst},
                    {remark, Ink::kWarning}});
    }
    text_ += table.Render(style_, 2);
  }

  void PrintRanges(const PlanResult& plan) {
    TextTable table("lrl");
    table.AddHeader({"Setting", "Value", "Safe range, the others held"});
    for (size_t i = 0; i < study_.axes.size(); ++i) {
      const StudyAxis& axis = study_.axes[i];
      const SafeRange& range = plan.ranges[i];
      std::string safe = axis.values[range.low];
      if (range.high > range.low) safe += " to " + axis.values[range.high];
      if (!range.has_effect) safe += " (no effect here)";
      table.AddRow({{axis.path}, {axis.values[study_.cells[plan.cell].place[i]], Ink::kBold}, {safe}});
    }
    text_ += "\n" + table.Render(style_, 2) + "\n";
    Say("Minimized, in order: " + absl::StrJoin(plan.minimize, ", ") + ".");
  }

  void PrintEdges(const PlanResult& plan) {
    Heading("Where it stops passing");
    const std::vector<std::string> titles = ShortAxisTitles(study_.axes);
    for (size_t i = 0; i < study_.axes.size(); ++i) {
      const SafeRange& range = plan.ranges[i];
      const auto print = [&](int place, const std::string& why) {
        if (why.empty() || place < 0 || place >= std::ssize(study_.axes[i].values)) return;
        Item(fmt::format("{} {}: {}", titles[i], study_.axes[i].values[place], why));
      };
      print(range.low - 1, range.below);
      print(range.high + 1, range.above);
    }
    if (plan.extra_traffic_limit.empty()) {
      Item(fmt::format("It stands {} more traffic, the most that was tried.", AsPercent(plan.extra_traffic)));
    } else {
      Item(fmt::format("It stands {} more traffic. Past that: {}", AsPercent(plan.extra_traffic),
                       plan.extra_traffic_limit),
           plan.extra_traffic > 0 ? Ink::kPlain : Ink::kWarning);
    }
  }

  void PrintConfirmations(const PlanResult& plan) {
    if (plan.confirmations.empty()) return;
    Heading("On fresh seeds");
    for (const Confirmation& one : plan.confirmations) {
      const std::string score =
          fmt::format("passed {} of {} from seed {}", one.passes, one.seeds, one.first_seed);
      if (!plan.feasible || &one != &plan.confirmations.back()) {
        Item(fmt::format("Rejected {}: it {}. {}", AsAssignments(one.settings), score, one.why));
      } else if (one.passes < one.seeds) {
        Item(fmt::format("These settings {}, so do not rely on them: {}", score, one.why), Ink::kBad);
      } else {
        Item(fmt::format("The answer {}. With 95% confidence, at least {} of all seeds pass.", score,
                         AsPercent(static_cast<int>(one.share_at_least * 100) / 100.0)));
      }
    }
  }

  void PrintAssumptions(const PlanResult& plan) {
    if (plan.pessimistic.empty()) return;
    Heading("Under pessimistic assumptions");
    for (const AssumptionTrial& trial : plan.pessimistic) {
      const std::string name = trial.settings.size() > 1 ? "all of these" : AsAssignments(trial.settings);
      if (trial.why.empty()) {
        Item("Holds with " + name);
      } else {
        Item(fmt::format("FAILS with {}: {}", name, trial.why), Ink::kWarning);
      }
    }
  }

  std::vector<TextTable::Cell> SettingCells(const StudyCell& cell) const {
    std::vector<TextTable::Cell> row;
    for (Setting& setting : study_.SettingsOf(cell)) row.push_back({std::move(setting.value)});
    return row;
  }

  void PrintTradeOffs(const PlanResult& plan) {
    Heading("Trade-offs among the settings that passed, as means over the seeds");
    std::vector<std::string> titles = ShortAxisTitles(study_.axes);
    for (size_t i = 0; i < kStandardMeasureCount; ++i) titles.push_back(study_.measures[i].name);
    TextTable table(std::string(titles.size(), 'r') + "l");
    table.AddHeader(titles);
    std::vector<size_t> shown = {plan.cell};
    for (const size_t cell : plan.front) {
      if (cell != plan.cell && shown.size() < kMaxTradeOffRows) shown.push_back(cell);
    }
    for (const size_t index : shown) {
      std::vector<TextTable::Cell> row = SettingCells(study_.cells[index]);
      for (size_t i = 0; i < kStandardMeasureCount; ++i) {
        row.push_back({EstimateText(study_.cells[index].estimates[i], study_.measures[i], false)});
      }
      if (index == plan.cell) row.push_back({"answer", Ink::kGood});
      table.AddRow(std::move(row));
    }
    text_ += table.Render(style_, 2);
  }

  void PrintAnswer(const PlanResult& plan) {
    PrintRanges(plan);
    PrintChecks(plan);
    PrintEdges(plan);
    PrintConfirmations(plan);
    PrintAssumptions(plan);
    PrintTradeOffs(plan);
    for (const Advice& advice : plan.advice) {
      Heading("For " + advice.title);
      Code(advice.text);
    }
  }

  void PrintNearestMiss(const PlanResult& plan) {
    const StudyCell& cell = study_.cells[plan.cell];
    Heading("The nearest miss");
    TextTable table("lr");
    for (const Setting& setting : study_.SettingsOf(cell))
      table.AddRow({{setting.path}, {setting.value, Ink::kBold}});
    text_ += table.Render(style_, 2) + "\n";
    Say(fmt::format("On seed {}: {}", cell.seed, cell.why));
    if (cell.traffic == 1) PrintReplay(study_.SettingsOf(cell), cell.seed);
    PrintChecks(plan);
    PrintFindings(plan.findings);
    PrintConfirmations(plan);
  }

  // What the expectations observe comes first, and then as many other measures as fit.
  std::vector<size_t> MeasuresByInterest() const {
    std::vector<size_t> order;
    order.reserve(study_.measures.size());
    for (size_t i = 0; i < study_.measures.size(); ++i)
      order.push_back((i + kStandardMeasureCount) % study_.measures.size());
    return order;
  }

  static std::string LetterOf(size_t column) { return {static_cast<char>('A' + column)}; }

  TextTable SweepTable(std::span<const size_t> measures, bool lettered) const {
    std::vector<std::string> titles = ShortAxisTitles(study_.axes);
    titles.emplace_back("passed");
    for (size_t i = 0; i < measures.size(); ++i) {
      titles.push_back(lettered ? LetterOf(i) : study_.measures[measures[i]].name);
    }
    TextTable table(std::string(titles.size(), 'r'));
    table.AddHeader(titles);
    for (const StudyCell& cell :
         std::span(study_.cells).first(std::min(study_.cells.size(), kMaxSweepRows))) {
      std::vector<TextTable::Cell> row = SettingCells(cell);
      row.push_back({cell.state == StudyCell::State::kRefused ? "refused"
                                                              : fmt::format("{}/{}", cell.passes, cell.runs),
                     cell.passes == cell.runs ? Ink::kGood : Ink::kBad});
      for (const size_t i : measures)
        row.push_back({EstimateText(cell.estimates[i], study_.measures[i], true)});
      table.AddRow(std::move(row));
    }
    return table;
  }

  // Measures have long names, so letters stand for them where that lets the table show enough of them.
  void PrintSweepTable() {
    constexpr size_t kMostColumns = 8;
    const std::vector<size_t> all = MeasuresByInterest();
    const auto count_fitting = [&](bool lettered) {
      size_t count = 1;
      while (count < std::min(all.size(), kMostColumns) &&
             SweepTable(std::span(all).first(count + 1), lettered).Width() + 2 <= style_.width) {
        ++count;
      }
      return count;
    };
    const auto judged =
        std::ranges::count_if(study_.measures, [](const StudyMeasure& one) { return one.limit.has_value(); });
    const bool lettered = std::cmp_less(count_fitting(false), std::max<int64_t>(judged, 2));
    const auto shown = std::span(all).first(count_fitting(lettered));
    text_ += "\n" + SweepTable(shown, lettered).Render(style_, 2) + "\n";
    for (size_t i = 0; lettered && i < shown.size(); ++i)
      Say(LetterOf(i) + ": " + study_.measures[shown[i]].name);
  }

  void PrintSweep() {
    PrintSweepTable();
    std::string key =
        study_.seeds.size() > 1
            ? fmt::format("Means over {} seeds, ± the 95% confidence interval.", study_.seeds.size())
            : "One seed gives no confidence interval.";
    if (study_.cells.size() > kMaxSweepRows)
      key += fmt::format(" These are the first {} points.", kMaxSweepRows);
    Say(key + " --csv, --json and --html have every point and measure.", Ink::kFaint);
    const auto failed = std::ranges::find(study_.cells, StudyCell::State::kFailed, &StudyCell::state);
    if (failed == study_.cells.end()) return;
    Heading("The first failure");
    Say(failed->why);
    PrintReplay(study_.SettingsOf(*failed), failed->seed);
  }

  void PrintHunt(const HuntResult& hunt) {
    if (hunt.found) {
      text_ += "\n";
      Say(fmt::format("{} (observed: {})", hunt.broken, hunt.observed), Ink::kBad);
      if (!hunt.shrunk.empty()) Heading("The fewest and mildest faults found to break it");
      for (const std::string& fault : hunt.shrunk) Code("- " + fault);
      if (hunt.drawn != hunt.shrunk) Heading(fmt::format("Shrunk from schedule {}", hunt.schedules));
      for (size_t i = 0; hunt.drawn != hunt.shrunk && i < hunt.drawn.size(); ++i) Code("- " + hunt.drawn[i]);
      PrintFindings(hunt.findings);
      Heading("To replay it");
      PrintReplay(study_.found.value_or(std::vector<Setting>()), study_.seeds.front());
      return;
    }
    text_ += "\n";
    Say(fmt::format("Drawn from: {}.", absl::StrJoin(hunt.fault_types, ", ")));
    if (hunt.discarded > 0) {
      Say(fmt::format("{} of them showed nothing: they touched nothing, or could not be run.",
                      DisplayCount(hunt.discarded)));
    }
  }

  const StudyResult& study_;
  const TextStyle& style_;
  std::string text_;
};

}  // namespace

std::string StudyText(const StudyResult& study, const TextStyle& style) {
  return StudyPrinter(study, style).Print();
}

}  // namespace pubsim
