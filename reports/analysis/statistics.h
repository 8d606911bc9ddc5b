// What a handful of seeds says about all seeds. Intervals are two-sided, at 95%.
#pragma once

#include <cstdint>
#include <span>

namespace pubsim {

struct Estimate {
  int64_t samples = 0;
  double mean = 0;
  double low = 0;  // With fewer than two samples there is no interval, and both ends are the mean.
  double high = 0;

  bool HasInterval() const { return samples > 1; }
  bool Excludes(double value) const { return HasInterval() && (value < low || value > high); }
};

// Student's t interval.
Estimate EstimateMean(std::span<const double> samples);
// Of after[i] - before[i], where both ran on the same seed.
Estimate EstimateDifference(std::span<const double> before, std::span<const double> after);
// With 95% confidence, the share of trials that succeed is at least this: the exact bound of Clopper and
// Pearson.
double ShareAtLeast(int64_t successes, int64_t trials);

}  // namespace pubsim
