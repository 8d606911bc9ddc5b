// Everything that reports say about one run, as plain data. It needs no scenario beside it, so a stored run
// of any version can be shown.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/observe/measurements.h"
#include "sim/time.h"

namespace pubsim {

// What `--set PATH=VALUE` changes. The value is YAML.
struct Setting {
  std::string path;
  std::string value;
  bool operator==(const Setting&) const = default;
};

// The line that an expectation draws across a plot.
struct Threshold {
  Metric metric = Metric::kEnqueued;
  int subject = 0;  // Its place in Measurements.
  Statistic statistic = Statistic::kSum;
  Condition condition;
  Span window;
};

struct Verdict {
  std::string text;  // The expectation as written.
  bool passed = false;
  // In the metric's unit; for `within`, the seconds taken; for `finding`, how many there were. None for an
  // empty distribution, a ratio of nothing, or a gauge that did not recover.
  std::optional<double> observed;
  std::string observed_text;  // For people: "6m12s", "no samples".
  std::optional<Time> broke_at;
  std::optional<Threshold> threshold;  // None for ratios and findings.
  std::vector<std::string> leans_on;   // Keys of RunResult::assumptions.
};

// One figure behind a finding.
struct Evidence {
  std::string label;
  double value = 0;
  Unit unit = Unit::kCount;
};

struct Finding {
  std::string code;
  SubjectKind kind = SubjectKind::kSubscription;
  std::string subject;
  std::string message;  // What went wrong and why, with the main figures.
  std::string advice;   // What to change, in words.
  std::vector<Evidence> evidence;
  std::optional<Time> moment;   // When it began, if that is known.
  std::string example;          // A message that shows it, as PUBLISHER:INDEX; or empty.
  std::vector<Setting> remedy;  // To be applied together.
  // By path, the sentence of `advice` that speaks of each setting, so that it goes with its value. Not
  // stored.
  std::map<std::string, std::string> advice_on;
};

// Something that a reader must know before trusting the verdict.
struct Note {
  std::string code;  // "placeholders", "no_client_placed", "action_refused", ...
  std::string message;
};

// Behaviour that Google does not document, and that this run exercised.
struct AssumptionInUse {
  std::string key;    // Under `assumptions`.
  std::string value;  // As a scenario spells it.
  std::string rule;   // "LEASE-10"
  std::string meaning;
};

// A fault or an action. What it did is the Impact at the same place in Measurements.
struct Disturbance {
  std::string name;  // Its type, if it was given none.
  std::string type;
  std::string target;  // What it acts on, for people: "billers", "us-central1-a".
};

// In US dollars a month, if the run's traffic and storage went on.
struct Cost {
  struct Line {
    std::string item;     // "publish", "delivery", "redelivery", "storage", ...
    std::string subject;  // A topic or a subscription; empty for the free tier.
    double bytes = 0;     // A month; for storage, held on average.
    double dollars = 0;
  };
  std::vector<Line> lines;
  double total = 0;
};

// A file that a scenario was loaded from.
struct SourceFile {
  std::string path;
  std::string contents;
};

struct RunResult {
  std::string scenario;  // Its name.
  std::string description;
  std::string path;               // As the user gave it; empty if it came from no file.
  std::vector<Setting> settings;  // What was changed on top of the file.
  // With RunRequest::keep_sources. The text holds every setting and needs no other file, so with `seed` it
  // replays the run.
  std::string resolved;
  std::vector<SourceFile> sources;
  uint64_t seed = 1;
  std::string version;
  Duration duration = 0;  // `measurements.now` is less if the run is still going, or was stopped early.

  Measurements measurements;  // Without probes, which became verdicts and findings.
  std::vector<Disturbance> faults;
  std::vector<Disturbance> actions;
  // One for each expectation, in order; then a failed one for each fault that touched nothing.
  std::vector<Verdict> verdicts;
  std::vector<Finding> findings;
  std::vector<Note> notes;
  std::vector<AssumptionInUse> assumptions;
  Cost cost;
  std::vector<std::optional<double>> measured;  // One for each of RunRequest::measures.

  bool Passed() const { return std::ranges::all_of(verdicts, &Verdict::passed); }
};

}  // namespace pubsim
