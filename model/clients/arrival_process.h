// When a publisher's events happen.
#pragma once

#include <cstdint>

#include "model/config/publisher.h"
#include "sim/random.h"
#include "sim/sampler.h"
#include "sim/time.h"

namespace pubsim {

// The rate at a time, in events a second.
double RateAt(const config::LoadShape& shape, Time time);

// Follows a load shape from `start`. Poisson arrivals spend one unit-mean exponential draw of expected events
// for each event, and even arrivals exactly one, without drift, the first falling at the first moment with a
// rate above 0. So a changed rate stretches the same pattern, and an empty hour costs nothing.
class ArrivalProcess {
 public:
  ArrivalProcess(const config::LoadShape& shape, config::Arrivals arrivals, Time start, RandomKey key);

  // When the next event is due, or kNever.
  Time next() const { return next_; }
  double factor() const { return factor_; }
  // That event has happened: moves on to the one after it.
  void Advance() {
    origin_ = next_;
    const uint64_t gap = DrawGap();
    owed_ = static_cast<double>(static_cast<int64_t>(gap)) / kOneEvent;
    if (interval_ != 0) [[likely]] {
      exact_next_ += gaps_ == nullptr ? interval_ : (interval_ >> kGapBits) * gap;
      next_ = static_cast<Time>(exact_next_ >> kFractionBits);
      if (next_ < piece_.end) [[likely]] {
        return;
      }
    }
    AdvanceSlowly();
  }
  // Multiplies the shape by this factor (0 or more) from `now`, which is no later than next().
  void SetFactor(Time now, double factor);

 private:
  static constexpr int kGapBits = 32;  // A gap is in expected events, with this many binary places.
  static constexpr uint64_t kOneEvent = uint64_t{1} << kGapBits;
  static constexpr int kFractionBits = 64;  // Binary places of an exact time.

  // A stretch over which the rate is a straight line.
  struct Piece {
    Time begin = 0;
    Time end = 0;
    double rate = 0;   // Events a second at `begin`.
    double slope = 0;  // Its change in a second.
    double EventsUntil(Time time) const;
    bool Holds(double events) const;
  };

  uint64_t DrawGap() { return gaps_ == nullptr ? kOneEvent : static_cast<uint64_t>((*gaps_)(draws_.Bits())); }
  Piece PieceFrom(Time time) const;
  void AdvanceSlowly();
  // Sets next() to the moment when this many more events are expected, counting from `from`.
  void Spend(Time from, double events);
  void PlaceInPiece(double events);

  Time next_ = kNever;
  Uint128 exact_next_ = 0;  // Half a nanosecond ahead, so that cutting it rounds.
  Uint128 interval_ = 0;    // The exact time for one event, while the rate is steady; otherwise 0.
  const Sampler* gaps_;     // Null for even arrivals.
  RandomStream draws_;
  Piece piece_;                // The one that next() lies in.
  double spent_in_piece_ = 0;  // Expected events from its beginning to next(), while the rate is not steady.
  Time origin_;                // The last event or change of factor.
  double owed_;                // Expected events from then to next().
  double factor_ = 1;
  config::LoadShape shape_;
};

}  // namespace pubsim
