#include "model/observe/series_recorder.h"

#include <algorithm>
#include <utility>

namespace pubsim {
namespace {

// A meter's figures over `length`, from what it holds now and what it held before.
Summary Summarize(const Meters& meters, const MetricInfo& info, Time now, Duration length,
                  const Extent* earlier_extent, const Histogram* earlier_histogram) {
  const auto in_unit = [&](auto raw) { return InUnit(info.unit, static_cast<double>(raw)); };
  if (info.kind == MetricKind::kCounter) return {.total = in_unit(meters.total(info.metric))};
  if (info.kind == MetricKind::kGauge) {
    if (length == 0) return {};
    auto [extent, last] = meters.gauge(info.metric).Peek(now);
    if (earlier_extent != nullptr) extent.Merge(*earlier_extent);
    return {.min = in_unit(extent.min),
            .max = in_unit(extent.max),
            .mean = in_unit(extent.Mean(length)),
            .last = in_unit(last)};
  }
  const Histogram* histogram = &meters.spread(info.metric).histogram;
  Histogram whole;
  if (earlier_histogram != nullptr) {
    whole = *earlier_histogram;
    whole.Merge(*histogram);
    histogram = &whole;
  }
  return {.total = static_cast<double>(histogram->count()),
          .max = in_unit(histogram->max()),
          .mean = in_unit(histogram->Mean()),
          .p50 = in_unit(histogram->Percentile(0.5)),
          .p90 = in_unit(histogram->Percentile(0.9)),
          .p99 = in_unit(histogram->Percentile(0.99))};
}

// Calls `visit` with each column that a kind of metric fills, and the member of Summary that goes in it.
template <class Visit>
void ForEachColumn(MetricKind kind, Series& series, Visit visit) {
  if (kind != MetricKind::kGauge) visit(series.total, &Summary::total);
  if (kind == MetricKind::kCounter) return;
  visit(series.max, &Summary::max);
  visit(series.mean, &Summary::mean);
  if (kind == MetricKind::kGauge) {
    visit(series.min, &Summary::min);
    visit(series.last, &Summary::last);
  } else {
    visit(series.p50, &Summary::p50);
    visit(series.p90, &Summary::p90);
    visit(series.p99, &Summary::p99);
  }
}

bool HasPoints(const Series& series) { return !series.total.empty() || !series.max.empty(); }

}  // namespace

SeriesRecorder::SeriesRecorder(SubjectKind kind, const RunOptions& options) : kind_(kind), options_(options) {
  for (const MetricInfo& info : MetricsOf(kind)) {
    if (IsWanted(info.metric)) tracks_.push_back({.series = {.metric = info.metric}});
  }
}

bool SeriesRecorder::IsWanted(Metric metric) const {
  return options_.series_step > 0 &&
         (options_.series_metrics.empty() || std::ranges::count(options_.series_metrics, metric) > 0);
}

void SeriesRecorder::AddPoint(const Meters& meters, Time now, int64_t earlier_total, Series& series) const {
  const MetricInfo& info = InfoOf(series.metric);
  Summary point = Summarize(meters, info, now, now - last_cut_, nullptr, nullptr);
  point.total -= static_cast<double>(earlier_total);
  if (!HasPoints(series) && point.total == 0 && point.max == 0) return;
  ForEachColumn(info.kind, series, [&](std::vector<double>& column, double Summary::* member) {
    column.resize(points_);
    column.push_back(point.*member);
  });
  if (info.kind != MetricKind::kDistribution || options_.histogram_bounds.empty()) return;
  series.at_most.resize(points_, std::vector<int64_t>(options_.histogram_bounds.size()));
  std::vector<int64_t>& counts = series.at_most.emplace_back();
  for (const double bound : options_.histogram_bounds) {
    counts.push_back(meters.spread(series.metric).histogram.CountAtMost(FromSeconds(bound)));
  }
}

void SeriesRecorder::Cut(Meters& meters, Time now) {
  for (Track& track : tracks_) {
    const Metric metric = track.series.metric;
    AddPoint(meters, now, track.total, track.series);
    switch (InfoOf(metric).kind) {
      case MetricKind::kCounter:
        track.total = meters.total(metric);
        break;
      case MetricKind::kGauge:
        track.extent.Merge(meters.gauge(metric).Cut(now));
        break;
      case MetricKind::kDistribution:
        track.histogram.Merge(meters.spread(metric).histogram);
        meters.spread(metric).histogram.Clear();
        break;
    }
  }
  ++points_;
  last_cut_ = now;
}

Summary SeriesRecorder::SummarizeRun(const Meters& meters, Metric metric, Time now) const {
  const auto track =
      std::ranges::lower_bound(tracks_, metric, {}, [](const Track& one) { return one.series.metric; });
  const bool was_cut = track != tracks_.end() && track->series.metric == metric;
  return Summarize(meters, InfoOf(metric), now, now, was_cut ? &track->extent : nullptr,
                   was_cut ? &track->histogram : nullptr);
}

void SeriesRecorder::Report(const Meters& meters, Time now, SubjectMeasurements& subject) const {
  subject.summaries.reserve(MetricsOf(kind_).size());
  for (const MetricInfo& info : MetricsOf(kind_))
    subject.summaries.push_back(SummarizeRun(meters, info.metric, now));
  for (const Track& track : tracks_) {
    Series series = track.series;
    if (now > last_cut_) AddPoint(meters, now, track.total, series);
    if (HasPoints(series)) subject.series.push_back(std::move(series));
  }
}

}  // namespace pubsim
