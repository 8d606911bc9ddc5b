#include "reports/analysis/statistics.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

namespace pubsim {
namespace {

constexpr double kErrorRate = 0.05;
// Long double differs from one processor to the next.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

// Boost.Math calls the C library, whose last bits vary by machine. Six places hide them.
double ToSixPlaces(double value) { return std::round(value * 1e6) / 1e6; }

}  // namespace

Estimate EstimateMean(std::span<const double> samples) {
  if (samples.empty()) return {};
  const auto count = static_cast<int64_t>(samples.size());
  // Summing would blur the last bits of samples that are all alike.
  if (std::ranges::count(samples, samples.front()) == count) {
    return {count, samples.front(), samples.front(), samples.front()};
  }
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  const boost::math::students_t_distribution<double, InDoubles> spread(static_cast<double>(count - 1));
  const double reach =
      ToSixPlaces(quantile(spread, 1 - (kErrorRate / 2))) * std::sqrt(squares / (count - 1) / count);
  return {count, mean, mean - reach, mean + reach};
}

Estimate EstimateDifference(std::span<const double> before, std::span<const double> after) {
  std::vector<double> differences(std::min(before.size(), after.size()));
  std::ranges::transform(after, before, differences.begin(), std::minus());
  return EstimateMean(differences);
}

double ShareAtLeast(int64_t successes, int64_t trials) {
  if (successes == 0) return 0;
  return ToSixPlaces(boost::math::ibeta_inv(
      static_cast<double>(successes), static_cast<double>(trials - successes + 1), kErrorRate, InDoubles()));
}

}  // namespace pubsim
