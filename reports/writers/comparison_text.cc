#include "reports/writers/comparison_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "reports/analysis/wording.h"
#include "reports/writers/run_text.h"
#include "scenarios/format/units.h"

namespace pubsim {
namespace {

using FigureChange = RunComparison::Difference;

constexpr size_t kMostChangesShown = 40;
constexpr double kLeastCostChange = 0.005;

std::string ChangedSettingsText(const RunComparison& comparison, const TextStyle& style) {
  if (comparison.settings.empty()) return "\nThe settings are the same.\n";
  std::string text = SectionTitle("Changed settings", style);
  for (size_t i = 0; i < std::min(comparison.settings.size(), kMostChangesShown); ++i) {
    const auto& [path, values] = comparison.settings[i];
    const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
    text += Paragraph(style, 4, fmt::format("{}: {} → {}", path, shown(values[0]), shown(values[1])),
                      Ink::kPlain, "  ");
  }
  return text + MoreLine(comparison.settings.size(), kMostChangesShown);
}

std::string TalliesText(const char* title, std::span<const RunComparison::Tally> tallies, size_t seeds,
                        bool more_is_better, const TextStyle& style) {
  if (tallies.empty()) return "";
  TextTable table("rrl");
  table.AddHeader({"A", "B"});
  for (const RunComparison::Tally& tally : tallies.first(std::min(tallies.size(), kMostChangesShown))) {
    const auto cell = [&](int count) -> TextTable::Cell {
      if (count < 0) return {"-"};
      const bool is_ideal = std::cmp_equal(count, more_is_better ? seeds : 0);
      return {fmt::format("{}/{}", count, seeds), is_ideal ? Ink::kGood : Ink::kBad};
    };
    table.AddRow({cell(tally.seeds[0]), cell(tally.seeds[1]), {tally.text}});
  }
  return SectionTitle(title, style) + table.Render(style, 2) + MoreLine(tallies.size(), kMostChangesShown);
}

std::vector<TextTable::Cell> RowOfChange(const FigureChange& row,
                                         const std::function<std::string(double)>& display) {
  const Estimate& change = row.change;
  const std::string amount = (change.mean < 0 ? "-" : "+") + display(std::abs(change.mean));
  const Ink ink = change.HasInterval() && !change.Excludes(0) ? Ink::kFaint : Ink::kPlain;
  return {{row.name, ink},
          {display(row.means[0]), ink},
          {display(row.means[1]), ink},
          {amount, ink},
          {change.high > change.mean ? "± " + display(change.high - change.mean) : "", ink}};
}

std::string DifferencesText(const RunComparison& comparison, const TextStyle& style) {
  TextTable table("lrrrl");
  table.AddHeader({"", "A", "B", "B - A"});
  size_t clear = 0;
  size_t unclear = 0;
  for (const FigureChange& row : comparison.differences) {
    if (row.change.HasInterval() && !row.change.Excludes(0)) {
      ++unclear;
    } else if (++clear <= kMostChangesShown) {
      table.AddRow(RowOfChange(row, [&row](double value) { return DisplayValue(value, row.unit); }));
    }
  }
  if (clear + unclear == 0 && comparison.cost.change.mean == 0) return "\nNo figure differs on any seed.\n";
  FigureChange cost = comparison.cost;
  cost.name = "cost a month";
  if (std::abs(cost.change.mean) >= kLeastCostChange) table.AddRow(RowOfChange(cost, DisplayDollars));
  const bool has_intervals = comparison.cost.change.HasInterval();
  std::string text = SectionTitle(has_intervals ? "Differences: means, with 95% confidence intervals"
                                                : "Differences on one seed, so without intervals",
                                  style) +
                     table.Render(style, 2) + MoreLine(clear, kMostChangesShown);
  if (unclear > 0)
    text +=
        Paragraph(style, 2, Counted(unclear, "other figure") + " differed by no more than chance explains.",
                  Ink::kFaint);
  return text;
}

}  // namespace

std::string ComparisonText(const RunComparison& comparison, const TextStyle& style) {
  const size_t seeds = comparison.seeds[0].size();
  std::string text;
  for (size_t side = 0; side < 2; ++side) {
    const int passes = comparison.passes[side];
    text += Paragraph(
        style, 3,
        fmt::format("{}: passed on {} of {}", comparison.labels[side], passes, Counted(seeds, "seed")),
        std::cmp_equal(passes, seeds) ? Ink::kGood : Ink::kBad,
        Paint(style, Ink::kBold, side == 0 ? "A" : "B") + "  ");
  }
  return text + NotesText(comparison.notes, style) + ChangedSettingsText(comparison, style) +
         TalliesText("Seeds on which each expectation held", comparison.expectations, seeds, true, style) +
         TalliesText("Seeds with each finding", comparison.findings, seeds, false, style) +
         DifferencesText(comparison, style);
}

}  // namespace pubsim
