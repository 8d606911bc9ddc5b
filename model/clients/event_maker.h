#pragma once

#include <cstdint>
#include <vector>

#include "model/protocol/message.h"
#include "model/stage.h"

namespace pubsim {

// What a publisher's events are like: their size, their ordering key and whether their body is valid. Each
// depends on the event's index alone.
class EventMaker {
 public:
  EventMaker(Stage& stage, int publisher);

  Message Make(uint64_t index, Time now) const {
    const int64_t size = std::min(size_(size_key_.Bits(index)), Message::kLargestSize);
    return {.label = (first_event_ + index) << Message::kCopyBits,
            .created = now,
            .size = static_cast<uint32_t>(size),
            .key = settings_.ordering_keys ? KeyOf(index) : kNoKey};
  }

  // PUB-1 and SCH-2.
  bool IsValid(const Message& message) const {
    return (message.size > 0 || !settings_.attributes.empty()) &&
           (invalid_share_ == 0 || !payload_key_.Chance(message.index(), invalid_share_));
  }

 private:
  [[gnu::noinline]] uint32_t KeyOf(uint64_t index) const;
  double TailWeight(double rank) const;

  const config::Publisher& settings_;
  uint64_t first_event_;
  const Sampler& size_;
  RandomKey size_key_;
  RandomKey ordering_key_;
  RandomKey payload_key_;
  double invalid_share_ = 0;
  // Zipf weights: summed key by key for the hottest, and as an integral for the rest.
  std::vector<double> head_weights_;
  double total_weight_ = 0;
};

}  // namespace pubsim
