// Chooses a run's plots, and writes their numbers for assets/run_plots.js.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>
#include <vector>

#include "reports/analysis/wording.h"
#include "reports/writers/highlights.h"
#include "reports/writers/html/pages.h"
#include "scenarios/format/units.h"

namespace pubsim::html {
namespace {

constexpr size_t kMostPlotsShownAtFirst = 8;
constexpr size_t kMostSubjectsInAPlot = 2'000;
constexpr size_t kMostThresholdsInAPlot = 50;

enum class Reading : uint8_t { kRate, kRunningTotal, kMax, kMin, kMean, kP50, kP90, kP99 };

struct Plot {
  Metric metric = Metric::kBacklog;
  Reading reading = Reading::kMax;
  Time since = 0;  // For a running total.
  bool shown = false;
  std::vector<const Verdict*> verdicts;
};

Reading UsualReading(Metric metric) {
  if (InfoOf(metric).kind == MetricKind::kCounter) return Reading::kRate;
  if (InfoOf(metric).kind == MetricKind::kDistribution) return Reading::kP99;
  return InfoOf(metric).name.starts_with("health_") ? Reading::kMin : Reading::kMax;
}

// The reading that is in the threshold's unit, and that crosses it when the expectation breaks.
Reading ReadingFor(const Verdict& verdict) {
  const Threshold& threshold = *verdict.threshold;
  const bool floor = threshold.condition.comparison >= Comparison::kGreaterOrEqual;
  switch (threshold.statistic) {
    case Statistic::kSum:
      return Reading::kRunningTotal;
    case Statistic::kRate:
      return Reading::kRate;
    case Statistic::kMax:
      return Reading::kMax;
    case Statistic::kMin:
      return Reading::kMin;
    case Statistic::kMean:
      return Reading::kMean;
    case Statistic::kPercentile:
      if (verdict.text.starts_with("p50(")) return Reading::kP50;
      return verdict.text.starts_with("p90(") ? Reading::kP90 : Reading::kP99;
    case Statistic::kLast:
    case Statistic::kRecovery:
      break;
  }
  return floor ? Reading::kMin : Reading::kMax;
}

bool EverMoved(const SubjectMeasurements& subject, Metric metric) {
  return subject[metric].total > 0 || subject[metric].max > 0;
}

// A metric that moved and has no series was not recorded, and must not be drawn as 0.
bool WasRecorded(const Measurements& measurements, Metric metric) {
  return std::ranges::all_of(measurements.Of(InfoOf(metric).subject), [metric](const auto& subject) {
    return !EverMoved(subject, metric) || subject.SeriesOf(metric) != nullptr;
  });
}

// The three that tell most, then those of the expectations, and then a menu of all that moved.
std::vector<Plot> ChoosePlots(const RunResult& run) {
  const Measurements& measurements = run.measurements;
  std::vector<Plot> plots;
  const auto plot_of = [&](Metric metric, Reading reading, Time since = 0) -> Plot& {
    for (Plot& plot : plots) {
      if (plot.metric == metric && plot.reading == reading && plot.since == since) return plot;
    }
    return plots.emplace_back(Plot{metric, reading, since});
  };
  for (const Metric metric : {Metric::kBacklog, Metric::kOldestUnackedAge, Metric::kExpiredAckDeadlines}) {
    plot_of(metric, UsualReading(metric)).shown = true;
  }
  for (const size_t place : VerdictsByConcern(run)) {
    const Verdict& verdict = run.verdicts[place];
    if (!verdict.threshold || plots.size() >= 4 * kMostPlotsShownAtFirst) continue;
    const Reading reading = ReadingFor(verdict);
    Plot& plot = plot_of(verdict.threshold->metric, reading,
                         reading == Reading::kRunningTotal ? verdict.threshold->window.from : 0);
    if (plot.verdicts.size() < kMostThresholdsInAPlot) plot.verdicts.push_back(&verdict);
    // A total that held is one figure in the table above, and its plot adds little.
    plot.shown |=
        plots.size() <= kMostPlotsShownAtFirst && (!verdict.passed || reading != Reading::kRunningTotal);
  }
  for (const MetricInfo& info : kMetrics) {
    const auto moved = [&](const SubjectMeasurements& subject) { return EverMoved(subject, info.metric); };
    if (std::ranges::none_of(measurements.Of(info.subject), moved)) continue;
    plot_of(info.metric, UsualReading(info.metric));
    if (info.kind == MetricKind::kDistribution) plot_of(info.metric, Reading::kP50);
  }
  std::erase_if(plots, [&](const Plot& plot) {
    return measurements.Of(InfoOf(plot.metric).subject).empty() || !WasRecorded(measurements, plot.metric);
  });
  return plots;
}

struct ReadingInfo {
  std::string_view title;  // After the metric's name.
  std::string_view note;   // Before the length of a step.
  std::vector<double> Series::* column;
};

const ReadingInfo& Described(Reading reading) {
  static constexpr std::array<ReadingInfo, 8> kReadings = {{{"", "a second, over each", &Series::total},
                                                            {", running total", "after each", &Series::total},
                                                            {"", "the highest in each", &Series::max},
                                                            {", lowest", "in each", &Series::min},
                                                            {", mean", "over each", &Series::mean},
                                                            {", p50", "of each", &Series::p50},
                                                            {", p90", "of each", &Series::p90},
                                                            {", p99", "of each", &Series::p99}}};
  return kReadings[static_cast<size_t>(reading)];
}

void EndList(std::string& json, char bracket) {
  if (json.back() == ',') json.pop_back();
  json += bracket;
}

// `0` stands for a line that was 0 throughout, or that had no samples.
void AppendLine(std::string& json, const Plot& plot, const Series* series, const Measurements& measurements) {
  if (series == nullptr) {
    json += "0,";
    return;
  }
  const bool sampled = InfoOf(plot.metric).kind == MetricKind::kDistribution;
  const std::vector<double>& points = series->*Described(plot.reading).column;
  json += '[';
  double total = 0;
  for (size_t point = 0; point < points.size(); ++point) {
    const Time from = static_cast<Time>(point) * measurements.series_step;
    const Time to = std::min(from + measurements.series_step, measurements.now);
    double value = points[point];
    if (plot.reading == Reading::kRate) value /= ToSeconds(to - from);
    if (plot.reading == Reading::kRunningTotal) value = to > plot.since ? total += value : NAN;
    AppendPlotNumber(json, sampled && series->total[point] == 0 ? NAN : value);
    json += ',';
  }
  EndList(json, ']');
  json += ',';
}

// `order` holds the subjects that have lines, and the data names one by its place there.
void AppendThresholds(std::string& json, const Plot& plot, std::span<const size_t> order) {
  json += "\"thresholds\":[";
  for (const Verdict* verdict : plot.verdicts) {
    const Threshold& line = *verdict->threshold;
    const auto found = std::ranges::find(order, static_cast<size_t>(line.subject));
    if (found == order.end()) continue;
    json +=
        fmt::format(R"({{"subject":{},"value":{},"from":{},"to":{},"text":{},"passed":{},"broke_at":{}}},)",
                    found - order.begin(), line.condition.value, ToSeconds(line.window.from),
                    ToSeconds(line.window.to), JsonString(verdict->text), verdict->passed,
                    verdict->broke_at ? fmt::format("{}", ToSeconds(*verdict->broke_at)) : "null");
  }
  EndList(json, ']');
}

// Gives how many subjects, from the start of `order`, had room. One always has.
size_t AppendPlot(std::string& json, const Plot& plot, const Measurements& measurements,
                  std::span<const size_t> order, size_t bytes) {
  const MetricInfo& info = InfoOf(plot.metric);
  const size_t limit = json.size() + bytes;
  json += "{\"lines\":[";
  size_t count = 0;
  do {
    AppendLine(json, plot, measurements.Of(info.subject)[order[count]].SeriesOf(plot.metric), measurements);
  } while (++count < std::min(order.size(), kMostSubjectsInAPlot) && json.size() < limit);
  EndList(json, ']');
  std::string note =
      fmt::format("{} {}", Described(plot.reading).note, DisplayDuration(measurements.series_step));
  if (count < order.size()) {
    note += fmt::format("; this file has the {} of most concern, of {}", DisplayCount(count),
                        DisplayCount(order.size()));
  }
  const std::string since = plot.since > 0 ? " from " + DisplayDuration(plot.since) : "";
  json += fmt::format(
      R"(,"title":"{}{}{}","note":"{}","meaning":{},"kind":"{}","unit":"{}","shown":{},"absent":{},)",
      info.name, Described(plot.reading).title, since, note, JsonString(info.meaning), NameOf(info.subject),
      PlotUnit(info.unit, plot.reading == Reading::kRate), plot.shown,
      info.kind == MetricKind::kDistribution ? "null" : "0");
  AppendThresholds(json, plot, order.first(count));
  json += "},";
  return count;
}

// A fault that repeats more often than a plot has pixels is drawn as one band.
void AppendDisturbances(std::string& json, std::span<const Disturbance> disturbances,
                        std::span<const Impact> impacts, Time end, size_t bytes) {
  const size_t limit = json.size() + bytes;
  for (size_t place = 0; place < disturbances.size() && json.size() < limit; ++place) {
    const std::vector<Span>& spans = impacts[place].spans;
    json += fmt::format(R"({{"name":{},"spans":[)", JsonString(disturbances[place].name));
    for (size_t first = 0, last = 0; first < spans.size(); first = ++last) {
      while (spans.size() > 500 && last + 1 < spans.size() &&
             spans[last + 1].from - spans[last].to < end / 500) {
        ++last;
      }
      json += fmt::format("[{},{}],", ToSeconds(spans[first].from), ToSeconds(std::min(end, spans[last].to)));
    }
    EndList(json, ']');
    json += "},";
  }
}

}  // namespace

void AppendPlotNumber(std::string& json, double value) {
  if (!std::isfinite(value)) {
    json += "null";
    return;
  }
  std::array<char, 32> digits;
  char* const last = digits.data() + digits.size();
  const bool whole = std::abs(value) < 1e15 && (std::abs(value) >= 1'000 || value == std::floor(value));
  json.append(digits.data(),
              whole ? std::to_chars(digits.data(), last, std::llround(value)).ptr
                    : std::to_chars(digits.data(), last, value, std::chars_format::general, 4).ptr);
}

std::string PlotUnit(Unit unit, bool per_second) {
  return fmt::format("{}{}", NameOf(unit), per_second ? "/s" : "");
}

std::string RunPlotData(const RunResult& run, size_t bytes) {
  const Measurements& measurements = run.measurements;
  std::string json =
      fmt::format(R"({{"step":{},"end":{},"points":{},"disturbances":[)", ToSeconds(measurements.series_step),
                  ToSeconds(measurements.now),
                  (measurements.now + measurements.series_step - 1) / measurements.series_step);
  AppendDisturbances(json, run.faults, measurements.faults, measurements.now, bytes / 20);
  AppendDisturbances(json, run.actions, measurements.actions, measurements.now, bytes / 20);
  EndList(json, ']');

  std::array<std::vector<size_t>, kSubjectKindCount> orders;
  std::array<size_t, kSubjectKindCount> named = {};
  for (size_t kind = 0; kind < orders.size(); ++kind) {
    orders[kind] = SubjectsByConcern(run, static_cast<SubjectKind>(kind));
  }
  // Plots on show come first and share two thirds of the room. The menu gets what is left.
  std::vector<Plot> plots = ChoosePlots(run);
  const auto in_menu = std::ranges::stable_partition(plots, &Plot::shown).size();
  json += ",\"plots\":[";
  for (size_t place = 0; place < plots.size() && (plots[place].shown || json.size() < bytes); ++place) {
    const size_t share = plots[place].shown ? bytes * 2 / 3 / (plots.size() - in_menu)
                                            : (bytes - json.size()) / (plots.size() - place);
    const auto kind = static_cast<size_t>(InfoOf(plots[place].metric).subject);
    named[kind] = std::max(named[kind], AppendPlot(json, plots[place], measurements, orders[kind], share));
  }
  EndList(json, ']');

  json += ",\"subjects\":{";
  for (size_t kind = 0; kind < orders.size(); ++kind) {
    json += fmt::format("\"{}\":[", NameOf(static_cast<SubjectKind>(kind)));
    for (const size_t place : std::span(orders[kind]).first(named[kind])) {
      json += JsonString(measurements.subjects[kind][place].name) + ",";
    }
    EndList(json, ']');
    json += ',';
  }
  EndList(json, '}');
  return json + "}";
}

}  // namespace pubsim::html
