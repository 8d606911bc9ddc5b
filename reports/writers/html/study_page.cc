#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "absl/strings/str_join.h"
#include "reports/analysis/wording.h"
#include "reports/writers/html/pages.h"
#include "reports/writers/shell.h"
#include "reports/writers/study_text.h"

namespace pubsim::html {
namespace {

std::string JsonList(const auto& items, auto json_of) {
  return "[" +
         absl::StrJoin(items, ",", [&](std::string* json, const auto& item) { *json += json_of(item); }) +
         "]";
}

// Only the values that some cell uses, by their place: a plan's axis may have thousands of others.
std::string AxisJson(const StudyResult& study, size_t axis) {
  const auto& [path, values, magnitudes] = study.axes[axis];
  std::set<int> used;
  for (const StudyCell& cell : study.cells) used.insert(cell.place[axis]);
  std::vector<std::string> spelled, sets;
  for (const int place : used) {
    const std::array setting = {Setting{path, values[static_cast<size_t>(place)]}};
    spelled.push_back(fmt::format("\"{}\":{}", place, JsonString(setting[0].value)));
    sets.push_back(fmt::format("\"{}\":{}", place, JsonString(SetArguments(setting))));
  }
  return fmt::format(R"({{"path":{},"values":{{{}}},"sets":{{{}}}}})", JsonString(path),
                     absl::StrJoin(spelled, ","), absl::StrJoin(sets, ","));
}

std::string MeasureJson(const StudyMeasure& measure) {
  return fmt::format(R"({{"name":{},"unit":"{}","limit":{}}})", JsonString(measure.name),
                     PlotUnit(measure.unit, measure.per_second),
                     measure.limit ? fmt::format("{}", *measure.limit) : "null");
}

std::string EstimateJson(const Estimate& estimate) {
  if (estimate.samples == 0) return "null";
  return JsonList(std::array{estimate.low, estimate.mean, estimate.high}, [](double value) {
    std::string number;
    AppendPlotNumber(number, value);
    return number;
  });
}

// [place, state, runs, passes, seed, traffic], and then [why, estimates] if `in_full`.
std::string CellJson(const StudyCell& cell, bool in_full) {
  const std::string more =
      in_full ? fmt::format(",{},{}", JsonString(cell.why), JsonList(cell.estimates, EstimateJson)) : "";
  return fmt::format(R"([[{}],{},{},{},"{}",{}{}])", absl::StrJoin(cell.place, ","),
                     static_cast<int>(cell.state), cell.runs, cell.passes, cell.seed, cell.traffic, more);
}

// The command that a cell's seed and settings are added to.
std::string CellCommand(const StudyResult& study) {
  return fmt::format("pubsim run {}{}{}", FileArgument(study.path), study.settings.empty() ? "" : " ",
                     SetArguments(study.settings));
}

std::string StudyPlotData(const StudyResult& study, bool in_full) {
  std::vector<std::string> axes;
  axes.reserve(study.axes.size());
  for (size_t axis = 0; axis < study.axes.size(); ++axis) axes.push_back(AxisJson(study, axis));
  const bool has_answer = study.plan && study.plan->feasible;
  return fmt::format(
      R"({{"command":{},"answer":{},"axes":[{}],"measures":{},"cells":{}}})", JsonString(CellCommand(study)),
      has_answer ? std::to_string(study.plan->cell) : "null", absl::StrJoin(axes, ","),
      in_full ? JsonList(study.measures, MeasureJson) : "[]",
      JsonList(study.cells, [in_full](const StudyCell& cell) { return CellJson(cell, in_full); }));
}

Markup StudyPlots(const StudyResult& study, size_t bytes) {
  if (study.cells.empty() || study.axes.empty()) return {};
  if (const std::string json = StudyPlotData(study, true); json.size() <= bytes)
    return PlotsFrom("study-plots", json);
  const std::string json = StudyPlotData(study, false);
  const bool fits = json.size() <= bytes;
  return NoteLine(
             fmt::format("With {}, the {} would not fit in this file. --json and --db have every figure.",
                         Counted(study.cells.size(), "point"), fits ? "curves" : "plots")) +=
         fits ? PlotsFrom("study-plots", json) : Markup();
}

Markup StudyVerdict(const StudyResult& study) {
  Markup content =
      NoteLine(fmt::format("{} of {} · {} · {} simulated · pubsim {}", NameOf(study.kind), study.scenario,
                           Counted(study.runs, "run"), Counted(study.deliveries, "delivery"), study.version));
  if (study.found && !study.found->empty()) {
    Markup rows;
    for (const Setting& setting : *study.found) {
      rows += Tag("tr", {Cell(Tag("code", {setting.path})), Cell(Tag("strong", {setting.value}))});
    }
    content +=
        Table({study.kind == StudyKind::kSweep ? "The first point that passed" : "Setting", "Value"}, rows);
  }
  return VerdictCard(study.Passed(), Headline(study), study.description, content);
}

}  // namespace

Markup StudyPage(const StudyResult& study, size_t bytes) {
  Markup page = StudyVerdict(study);
  page += Card("What passed", StudyPlots(study, bytes * 85 / 100));
  const std::string text = StudyText(study, {.width = 120});
  const size_t room = bytes / 10;
  return page += Card("In full",
                      Tag("pre class=account",
                          {text.size() <= room ? text : text.substr(0, text.rfind('\n', room) + 1) + "..."}));
}

}  // namespace pubsim::html
