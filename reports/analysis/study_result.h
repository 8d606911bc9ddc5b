// Everything that reports say about a plan, a sweep or a hunt, as plain data. It depends on the version and
// the scenario alone: not on the number of jobs, where they ran, or whether the study was resumed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/observe/metrics.h"
#include "reports/analysis/run_result.h"
#include "reports/analysis/statistics.h"
#include "reports/analysis/study_job.h"

namespace pubsim {

enum class StudyKind : uint8_t { kPlan, kSweep, kHunt };
std::string_view NameOf(StudyKind kind);  // "plan"

// A setting that is varied.
struct StudyAxis {
  std::string path;
  std::vector<std::string> values;  // As a scenario spells them. A plan sorts those that have a size.
  // Their sizes in seconds, bytes and so on, for a chart's scale. Empty unless every value has a finite one.
  std::vector<double> magnitudes;
};

// A number that every complete run yields.
struct StudyMeasure {
  std::string name;  // "p99(billing.end_to_end_latency)"
  Unit unit = Unit::kCount;
  bool per_second = false;
  std::optional<double> limit;  // The line that an expectation draws across its curve.
};

// Every study has these measures first. Those of `expect` and `minimize` follow.
inline constexpr size_t kReplicasMeasure = 0;    // Replicas up, on average, of all consumers: the cost.
inline constexpr size_t kDuplicatesMeasure = 1;  // Duplicate runs of all subscriptions.
// The longest recovery that a `within` expectation saw; without one, the peak of the oldest unacked age.
inline constexpr size_t kRecoveryMeasure = 2;
inline constexpr size_t kStandardMeasureCount = 3;

// A combination of settings that was run: a square of a heat map, and a point of each curve.
struct StudyCell {
  // Only a plan leaves a cell kUndecided: it passed what it was given, but a better one was found first.
  enum class State : uint8_t { kPassed, kFailed, kUndecided, kRefused };

  std::vector<int> place;  // For each axis, the place of its value.
  State state = State::kUndecided;
  int64_t runs = 0;
  int64_t passes = 0;
  std::string why;  // What failed first, with what was observed; or why the settings were refused.
  // The run to open for this cell is that of its settings on this seed: the first that failed, or else the
  // first. A plan's cell may have failed only with its headroom, and `traffic` is then above 1.
  uint64_t seed = 1;
  double traffic = 1;
  // For each measure, over the complete runs at normal traffic. It may have no samples.
  std::vector<Estimate> estimates;
};

// One expectation over several seeds.
struct CheckSummary {
  std::string text;
  int64_t runs = 0;
  int64_t failures = 0;
  std::string worst;  // What was observed on the worst seed, for people.
};

// How far one setting of a plan can move while the others stay.
struct SafeRange {
  int low = 0;  // Places on the axis. Both ends passed on every seed; values between them were sampled.
  int high = 0;
  std::string below;       // What fails just below `low`. Empty at the end of the axis.
  std::string above;       // The same, just above `high`.
  bool has_effect = true;  // False if every value tried gave the very same run.
};

// A plan's answer, tried on seeds that had no part in choosing it.
struct Confirmation {
  std::vector<Setting> settings;
  uint64_t first_seed = 0;
  int64_t seeds = 0;
  int64_t passes = 0;
  double share_at_least = 0;  // Of all seeds that pass, with 95% confidence.
  std::string why;            // The first failure, if any.
};

// A plan's answer under a worse reading of what Google does not document.
struct AssumptionTrial {
  std::vector<Setting> settings;
  std::string why;  // What fails; empty if it holds on every seed.
};

// A plan's answer in the words of the place where it is applied.
struct Advice {
  std::string title;  // "Terraform", "gcloud", "billers (java@1)"
  std::string text;   // Lines to paste.
};

struct PlanResult {
  bool feasible = false;
  // Whether every point of the grid that could beat the answer was ruled out by a run. Otherwise the answer
  // is only the best found, and the lack of one only means that none was found.
  bool exhaustive = false;
  double grid_points = 0;
  std::vector<std::string> minimize;
  double headroom = 0;

  size_t cell = 0;                    // In StudyResult::cells: the answer, or else the nearest miss.
  std::vector<CheckSummary> checks;   // Of that cell, headroom included.
  std::vector<std::string> findings;  // Of the nearest miss.

  // The rest is for a feasible plan.
  std::string binding;  // The expectation that stops it from being cheaper, or else the closest to failing.
  std::vector<SafeRange> ranges;  // One for each axis.
  // The last is the answer's. Those before it are of cheaper answers that failed theirs, whose failed seeds
  // then joined the search.
  std::vector<Confirmation> confirmations;
  double extra_traffic = 0;         // The most that passed on every seed: 0.35 for 35% more.
  std::string extra_traffic_limit;  // What fails just past that. Empty if the most that was tried passed.
  std::vector<AssumptionTrial> pessimistic;
  // Cells that passed on every seed and that no other such cell beats on all three standard measures.
  std::vector<size_t> front;
  std::vector<Advice> advice;
};

struct HuntResult {
  std::vector<std::string> fault_types;  // Those drawn from.
  int64_t schedules = 0;                 // Tried, up to and including the one that broke an expectation.
  int64_t discarded = 0;                 // Of those: refused by the loader, or touching nothing.
  bool found = false;
  std::string broken;    // The expectation.
  std::string observed;  // With the shrunk faults.
  // Entries of `faults`, each as one line of YAML. Both are empty if the scenario fails as it stands.
  std::vector<std::string> drawn;
  std::vector<std::string> shrunk;
  std::vector<std::string> findings;
  uint64_t fingerprint = 0;
};

struct StudyResult {
  StudyKind kind = StudyKind::kPlan;
  std::string scenario;  // Its name.
  std::string description;
  std::string path;               // As in RunResult.
  std::vector<Setting> settings;  // The same.
  // The scenario with `extends` and `settings` applied, and no defaults; and by path, the files that it or a
  // varied value names. With a cell's settings and seed, they replay that cell's run.
  std::string source;
  std::map<std::string, std::string> files;
  std::string version;
  std::vector<uint64_t> seeds;
  std::vector<std::string> notes;  // Sentences to show with the result.

  int64_t runs = 0;
  int64_t deliveries = 0;  // Simulated, in all of them.

  // Plans and sweeps. Cells are in rising order of `place`; a plan has only those that it tried.
  std::vector<StudyAxis> axes;
  std::vector<StudyMeasure> measures;
  std::vector<StudyCell> cells;

  std::vector<FinishedJob> points;  // A sweep's runs: for each cell in turn, each seed.
  std::optional<PlanResult> plan;
  std::optional<HuntResult> hunt;

  // What turns the scenario into the one found: a plan's answer, a sweep's first cell that passed on every
  // seed, or a hunt's faults.
  std::optional<std::vector<Setting>> found;

  std::vector<Setting> SettingsOf(const StudyCell& cell) const;
  // A plan has a confirmed answer; every run of a sweep passed; a hunt found nothing.
  bool Passed() const;
};

// A measure's value for people: "1.5s", "80.2/s".
std::string DisplayMeasure(double value, const StudyMeasure& measure);

// The last step of each axis's path, where those tell the axes apart.
std::vector<std::string> ShortAxisTitles(const std::vector<StudyAxis>& axes);

// The verdict in one line: "Plan found: the cheapest of 591 points".
std::string Headline(const StudyResult& study);

}  // namespace pubsim
