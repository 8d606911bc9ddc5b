#pragma once

#include <algorithm>
#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "model/clients/library_profile.h"
#include "model/config/consumer.h"
#include "sim/time.h"

namespace pubsim {

inline constexpr Duration kShortestLease = 10 * kSecond;
inline constexpr Duration kLongestLease = 600 * kSecond;

// The extension that a client asks for, learnt from how long its messages have taken (CLI-11 to CLI-17).
class LeasePeriod {
 public:
  LeasePeriod() = default;
  // `untaught` is what a client that has learnt nothing asks for.
  LeasePeriod(const SubscriberProfile& profile, const config::Lease& settings, Duration untaught);

  Duration Get() {
    if (is_stale_ && !profile_->learns_at_sweeps) Learn();
    return period_;
  }
  Duration GetAtSweep();

  // From a message's receipt to its answer.
  void Sample(Duration took) {
    // A real handler of 45 s takes a hair longer, so rounding up makes it 46 (OBS-3).
    const Duration bounded = std::clamp(took + 1, kShortestLease, kLongestLease);
    const auto seconds =
        static_cast<int32_t>((profile_->rounds_samples_down ? bounded : bounded + kSecond - 1) / kSecond);
    ++samples_;
    is_stale_ = true;
    for (Bucket& bucket : buckets_) {
      if (bucket.seconds != seconds) continue;
      ++bucket.count;
      return;
    }
    AddBucket(seconds);
  }

  // CLI-26.
  void SetExactlyOnce(bool exactly_once);

 private:
  struct Bucket {
    int32_t seconds;
    int64_t count;
  };

  [[gnu::noinline]] void AddBucket(int32_t seconds);
  [[gnu::noinline]] void Learn();
  void Bound();

  const SubscriberProfile* profile_ = nullptr;
  Duration period_ = 0;
  int64_t samples_ = 0;
  bool is_stale_ = false;
  bool exactly_once_ = false;
  absl::InlinedVector<Bucket, 1> buckets_;  // In the order in which they are walked, backwards.
  const config::Lease* settings_ = nullptr;
  Duration learnt_ = 0;
  int64_t samples_when_learnt_ = 0;
};

}  // namespace pubsim
