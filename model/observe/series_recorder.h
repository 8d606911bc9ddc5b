#pragma once

#include <cstddef>
#include <vector>

#include "model/observe/measurements.h"
#include "model/observe/meters.h"
#include "model/observe/run_options.h"

namespace pubsim {

// Cuts one subject's meters into the points of their series, and puts the whole run together again.
class SeriesRecorder {
 public:
  SeriesRecorder(SubjectKind kind, const RunOptions& options);

  // Ends a point at `now`.
  void Cut(Meters& meters, Time now);
  Summary SummarizeRun(const Meters& meters, Metric metric, Time now) const;
  // Fills in the summaries and the series, with what has happened since the last cut as one more point.
  void Report(const Meters& meters, Time now, SubjectMeasurements& subject) const;

 private:
  // One metric that has a series, with what its meter held before the last cut.
  struct Track {
    Series series;  // Left empty for as long as the metric is 0.
    int64_t total = 0;
    Extent extent;
    Histogram histogram;
  };

  bool IsWanted(Metric metric) const;
  void AddPoint(const Meters& meters, Time now, int64_t earlier_total, Series& series) const;

  SubjectKind kind_;
  const RunOptions& options_;
  std::vector<Track> tracks_;  // In the catalogue's order.
  size_t points_ = 0;
  Time last_cut_ = 0;
};

}  // namespace pubsim
