#include "model/observe/meters.h"

namespace pubsim {

void Gauge::CatchUp(Time now) {
  if (quiet_width_ != 0 || now == since_) return;
  const Stretch stretch{since_, now, value(), rising_};
  extent_.Reach(stretch);
  if (probes_ != nullptr) Notify(probes_, stretch);
  if (rising_) {
    const Duration length = now - since_;
    extent_.double_area += Int128{length} * length;
    offset_ += length;
    moment_ += Int128{length} * now;
  }
  since_ = now;
}

// After the value has changed.
void Gauge::Watch(Time now, int64_t change) {
  const int64_t next = value();
  offset_ -= change;
  CatchUp(now);
  since_ = now;
  const bool is_quiet = probes_ == nullptr && extent_.min <= next && next <= extent_.max;
  base_ = is_quiet ? extent_.min : 0;
  offset_ = next - base_;
  quiet_width_ = is_quiet ? extent_.max - extent_.min + 1 : 0;
}

// An age is never quiet, since it moves by itself.
void Gauge::SetOrigin(Time now, Time origin) {
  CatchUp(now);
  rising_ = origin != kNever;
  const int64_t age = rising_ ? now - origin : 0;
  moment_ += Int128{age - value()} * now;
  offset_ = age - base_;
}

Extent Gauge::Cut(Time now) {
  CatchUp(now);
  const Int128 double_area = 2 * ((Int128{value()} * now) - moment_);
  Extent extent = std::exchange(extent_, {.double_area = -double_area});
  extent.double_area += double_area;
  quiet_width_ = 0;
  since_ = now;
  return extent;
}

std::pair<Extent, int64_t> Gauge::Peek(Time now) const {
  Gauge copy = *this;
  copy.probes_ = nullptr;
  const Extent extent = copy.Cut(now);
  return {extent, copy.value()};
}

}  // namespace pubsim
