// Turns random bits into a draw from a distribution, at the cost of one table look-up.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/distribution.h"

namespace pubsim {

class Sampler {
 public:
  Sampler() : Sampler(Distribution{}) {}
  explicit Sampler(Distribution distribution);

  // Rises with `bits`, and is no more than kNever.
  int64_t operator()(uint64_t bits) const {
    if (knots_.empty()) return distribution_.first;
    const uint64_t cell = bits >> (64 - kCellBits);
    const Knot& knot = knots_[cell];
    if (knot.rise < 0) [[unlikely]] {
      return Exactly(bits);
    }
    const auto within = static_cast<double>(static_cast<uint32_t>(bits >> (32 - kCellBits)));
    return static_cast<int64_t>(knot.value + (knot.rise * within));
  }

 private:
  // The quantile function is cut into cells, and a straight line stands for each. A cell where the line would
  // be off by over one part in 10,000 (the tails, and corners) is marked by a negative rise, and worked out.
  static constexpr int kCellBits = 9;
  struct Knot {
    float value;
    float rise;
  };

  [[gnu::noinline]] int64_t Exactly(uint64_t bits) const;

  Distribution distribution_;
  std::vector<Knot> knots_;
};

}  // namespace pubsim
