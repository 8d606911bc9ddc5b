#include "model/broker/quota_meter.h"

#include <utility>

namespace pubsim {

QuotaMeter::QuotaMeter(config::Quota quota, int region, double limit, bool enforced, Duration burst)
    : enforced_(enforced), rate_(limit, burst), use_{.quota = quota, .region = region, .limit = limit} {}

void QuotaMeter::StartMinute(Time now) {
  use_ = Report();
  used_ = 0;
  minute_end_ = now - (now % kMinute) + kMinute;
}

void QuotaMeter::Refuse(Time now) {
  ++use_.refused;
  if (!use_.exceeded_at) use_.exceeded_at = now;
}

void QuotaMeter::JoinLine(Clock& clock, std::function<void()> on_turn) {
  if (line_.empty()) clock.At<&QuotaMeter::GiveTurn>(std::max(paid_at_, clock.now()), this, &clock);
  line_.PushBack(std::move(on_turn));
}

void QuotaMeter::GiveTurn(Clock* clock) {
  if (paid_at_ <= clock->now()) line_.PopFront()();
  // A turn is used at the end of its instant.
  if (HasLine()) clock->At<&QuotaMeter::GiveTurn>(std::max(paid_at_, clock->now() + 1), this, clock);
}

bool QuotaMeter::TryOpen(Time now) {
  const bool over = static_cast<double>(open_ + 1) > use_.limit;
  if (over && enforced_) {
    Refuse(now);
    return false;
  }
  if (over && !use_.exceeded_at) use_.exceeded_at = now;
  use_.peak = std::max(use_.peak, static_cast<double>(++open_));
  return true;
}

QuotaUse QuotaMeter::Report() const {
  QuotaUse use = use_;
  const double per_second = static_cast<double>(used_) / ToSeconds(kMinute);
  use.peak = std::max(use.peak, per_second);
  if (per_second > use.limit && !use.exceeded_at && !enforced_) use.exceeded_at = minute_end_ - kMinute;
  return use;
}

}  // namespace pubsim
