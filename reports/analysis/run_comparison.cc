#include "reports/analysis/run_comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "model/config/name_index.h"
#include "reports/analysis/figures.h"
#include "scenarios/format/path.h"
#include "scenarios/format/yaml.h"

namespace pubsim {
namespace {

using RunSides = std::array<std::span<const RunResult>, 2>;

void DiffSettings(const Value& first, const Value& second, Path& path, RunComparison& comparison) {
  if (first == second) return;
  const auto descend = [&](std::string step, const Value& left, const Value& right) {
    path.push_back(std::move(step));
    DiffSettings(left, right, path, comparison);
    path.pop_back();
  };
  if (first.IsMap() && second.IsMap()) {
    for (const Value::Entry& entry : first.entries()) descend(entry.key, entry.value, second[entry.key]);
    for (const Value::Entry& entry : second.entries()) {
      if (first.Find(entry.key) == nullptr) descend(entry.key, Value(), entry.value);
    }
  } else if (path.size() == 1 && (first.IsList() || second.IsList())) {  // Faults and actions.
    const auto item = [](const Value& list, size_t i) {
      return i < list.items().size() ? list.items()[i] : Value();
    };
    for (size_t i = 0; i < std::max(first.items().size(), second.items().size()); ++i) {
      descend(std::to_string(i), item(first, i), item(second, i));
    }
  } else {
    const auto text = [](const Value& value) { return value.IsNull() ? "" : WriteInlineYaml(value); };
    comparison.settings.push_back({FormatPath(path), {text(first), text(second)}});
  }
}

void CompareSettings(const RunSides& sides, RunComparison& comparison) {
  std::array<Value, 2> trees;
  for (size_t side = 0; side < 2; ++side) {
    trees[side] = ParseYaml(sides[side].front().resolved, "stored scenario").value_or(Value());
    if (!trees[side].IsMap()) return;
    for (const char* key : {"name", "description", "seed", "expect", "plan", "sweep", "hunt"})
      trees[side].Remove(key);
  }
  Path path;
  DiffSettings(trees[0], trees[1], path, comparison);
}

// Counts by text, in the order first seen.
class TallySheet {
 public:
  TallySheet(std::vector<RunComparison::Tally>& tallies, int absent) : tallies_(tallies), absent_(absent) {}

  // An expectation that is written twice counts once.
  void Count(const std::string& text, size_t side, const RunResult& run, bool counts) {
    Entry& entry = entries_.try_emplace(text, Entry{tallies_.size()}).first->second;
    if (entry.place == tallies_.size()) tallies_.push_back({text, {absent_, absent_}});
    if (std::exchange(entry.last_run, &run) == &run) return;
    int& seeds = tallies_[entry.place].seeds[side];
    seeds = std::max(seeds, 0) + (counts ? 1 : 0);
  }

 private:
  struct Entry {
    size_t place = 0;
    const RunResult* last_run = nullptr;
  };
  std::vector<RunComparison::Tally>& tallies_;
  int absent_;
  absl::flat_hash_map<std::string, Entry> entries_;
};

RunComparison::Difference DifferenceOf(std::string name, Unit unit,
                                       const std::array<std::vector<double>, 2>& samples) {
  return {std::move(name),
          unit,
          {EstimateMean(samples[0]).mean, EstimateMean(samples[1]).mean},
          EstimateDifference(samples[0], samples[1])};
}

void CompareSubject(const RunSides& sides, SubjectKind kind, std::array<size_t, 2> places,
                    RunComparison& comparison) {
  std::array<std::vector<double>, 2> samples;
  for (const Figure& figure : FiguresOf(kind)) {
    for (std::vector<double>& side : samples) side.clear();
    for (size_t seed = 0; seed < sides[0].size(); ++seed) {
      const std::optional<double> first = figure.In(sides[0][seed].measurements.Of(kind)[places[0]]);
      const std::optional<double> second = figure.In(sides[1][seed].measurements.Of(kind)[places[1]]);
      if (!first || !second) continue;
      samples[0].push_back(*first);
      samples[1].push_back(*second);
    }
    if (samples[0] == samples[1]) continue;
    std::string name = fmt::format("{}.{}", QuoteName(sides[0][0].measurements.Of(kind)[places[0]].name),
                                   InfoOf(figure.metric).name);
    if (!figure.statistic.empty()) name = fmt::format("{}({})", figure.statistic, name);
    comparison.differences.push_back(DifferenceOf(std::move(name), InfoOf(figure.metric).unit, samples));
  }
}

}  // namespace

RunComparison CompareRuns(std::span<const RunResult> first, std::span<const RunResult> second) {
  const RunSides sides = {first, second};
  RunComparison comparison;
  CompareSettings(sides, comparison);
  TallySheet expectations(comparison.expectations, -1);
  TallySheet findings(comparison.findings, 0);
  std::array<std::vector<double>, 2> costs;
  for (size_t side = 0; side < 2; ++side) {
    comparison.labels[side] = sides[side].front().scenario;
    for (const RunResult& run : sides[side]) {
      comparison.seeds[side].push_back(run.seed);
      comparison.passes[side] += run.Passed() ? 1 : 0;
      costs[side].push_back(run.cost.total);
      for (const Verdict& verdict : run.verdicts) expectations.Count(verdict.text, side, run, verdict.passed);
      for (const Finding& finding : run.findings)
        findings.Count(finding.code + " on " + finding.subject, side, run, true);
    }
  }
  comparison.cost = DifferenceOf("cost", Unit::kCount, costs);
  for (int number = 0; number < kSubjectKindCount; ++number) {
    const auto kind = static_cast<SubjectKind>(number);
    const std::vector<SubjectMeasurements>& subjects = first.front().measurements.Of(kind);
    const config::NameIndex in_second(second.front().measurements.Of(kind));
    for (size_t i = 0; i < subjects.size(); ++i) {
      const int other = in_second(subjects[i].name);
      if (other >= 0) CompareSubject(sides, kind, {i, static_cast<size_t>(other)}, comparison);
    }
  }
  return comparison;
}

}  // namespace pubsim
