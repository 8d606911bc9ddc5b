#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>

#include "model/config/cluster.h"
#include "model/observe/measurements.h"
#include "sim/clock.h"
#include "sim/ring.h"
#include "sim/time.h"

namespace pubsim {

// A token bucket that one request may overdraw, kept as the time at which its debt is paid off.
class RateLimit {
 public:
  constexpr RateLimit(double per_second, Duration burst) : pace_(kSecond / per_second), burst_(burst) {}

  Time Spend(Time paid_at, Time now, int64_t amount) const {
    return std::max(paid_at, now - burst_) + ToDuration(static_cast<double>(amount) * pace_);
  }
  static constexpr Time kFull = -kNever;

 private:
  double pace_;
  Duration burst_;
};

// QUOTA-10.
constexpr int64_t QuotaBytes(int64_t bytes) { return bytes <= 1'000 ? 1'000 : (bytes + 999) / 1'000 * 1'000; }

// One quota in one region. Use is always measured; it is limited only if the scenario enforces quotas.
class QuotaMeter {
 public:
  QuotaMeter(config::Quota quota, int region, double limit, bool enforced, Duration burst);

  void Use(Time now, int64_t amount) {
    if (now >= minute_end_) [[unlikely]] {
      StartMinute(now);
    }
    used_ += amount;
    if (enforced_) paid_at_ = std::min(kNever, rate_.Spend(paid_at_, now, amount));
  }
  // When a call may next go ahead. One that has to wait counts as refused.
  Time AvailableAt(Time now) {
    if (paid_at_ > now) [[unlikely]] {
      Refuse(now);
    }
    return paid_at_;
  }
  bool TryUse(Time now, int64_t amount) {
    if (AvailableAt(now) > now) return false;
    Use(now, amount);
    return true;
  }

  // Those who wait rather than fail stand in line, or the first to wake would always win. Each is called
  // once, when it is first and the quota has room.
  bool HasLine() const { return !line_.empty(); }
  void JoinLine(Clock& clock, std::function<void()> on_turn);

  // For the one quota that limits a number at once (QUOTA-6).
  bool TryOpen(Time now);
  void Close() { --open_; }

  QuotaUse Report() const;

 private:
  [[gnu::noinline]] void StartMinute(Time now);
  [[gnu::noinline]] void Refuse(Time now);
  void GiveTurn(Clock* clock);

  int64_t used_ = 0;
  Time minute_end_ = 0;
  Time paid_at_ = RateLimit::kFull;
  bool enforced_;
  RateLimit rate_;
  int64_t open_ = 0;
  QuotaUse use_;
  Ring<std::function<void()>> line_;
};

}  // namespace pubsim
