#include "model/clients/event_maker.h"

#include <algorithm>
#include <cmath>

#include "sim/math.h"

namespace pubsim {
namespace {

constexpr int64_t kHeadKeys = 1'024;
constexpr double kTailStart = kHeadKeys + 0.5;

bool IsHarmonic(double skew) { return std::abs(skew - 1) < 1e-6; }

}  // namespace

EventMaker::EventMaker(Stage& stage, int publisher)
    : settings_(stage.scenario.publishers[publisher]),
      first_event_(Message::FirstEventOf(publisher)),
      size_(stage.SamplerOf(settings_.size)),
      size_key_(stage.seed.For("size").For(settings_.name)),
      ordering_key_(stage.seed.For("ordering key").For(settings_.name)),
      payload_key_(stage.seed.For("payload").For(settings_.name)) {
  for (const config::Payload& payload : settings_.payloads)
    invalid_share_ += payload.valid ? 0 : payload.share;
  const auto& keys = settings_.ordering_keys;
  if (!keys || keys->skew == 0) return;
  for (int64_t rank = 1; rank <= std::min(keys->count, kHeadKeys); ++rank) {
    head_weights_.push_back(total_weight_ += math::Pow(static_cast<double>(rank), -keys->skew));
  }
  if (keys->count > kHeadKeys) total_weight_ += TailWeight(static_cast<double>(keys->count) + 0.5);
}

// Of the ranks from the end of the head up to this one.
double EventMaker::TailWeight(double rank) const {
  const double power = 1 - settings_.ordering_keys->skew;
  if (IsHarmonic(settings_.ordering_keys->skew)) return math::Log(rank / kTailStart);
  return (math::Pow(rank, power) - math::Pow(kTailStart, power)) / power;
}

uint32_t EventMaker::KeyOf(uint64_t index) const {
  const auto [count, skew] = *settings_.ordering_keys;
  if (skew == 0) return static_cast<uint32_t>(ToBelow(ordering_key_.Bits(index), count));
  const double weight = ordering_key_.Unit(index) * total_weight_;
  if (weight < head_weights_.back()) {
    return static_cast<uint32_t>(std::ranges::upper_bound(head_weights_, weight) - head_weights_.begin());
  }
  const double tail = weight - head_weights_.back();
  const double power = 1 - skew;
  const double rank =
      IsHarmonic(skew)
          ? kTailStart * math::Exp(tail)
          : math::Pow(std::max(1e-300, (tail * power) + math::Pow(kTailStart, power)), 1 / power);
  return static_cast<uint32_t>(std::min(rank - 0.5, static_cast<double>(count - 1)));
}

}  // namespace pubsim
