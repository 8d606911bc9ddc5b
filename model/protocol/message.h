// What a message carries wherever it goes. Bodies are never simulated, and attributes are worked out from the
// event when a filter asks (attributes.h).
#pragma once

#include <cstdint>

#include "sim/time.h"

namespace pubsim {

inline constexpr uint32_t kNoKey = ~uint32_t{0};

// It is packed, because a backlog may hold a hundred million.
struct Message {
  static constexpr int kIndexBits = 36;
  static constexpr int64_t kLargestSize = (1 << 24) - 1;  // Past the service's limit, so still refused.

  static constexpr int kCopyBits = 4;

  // An event is numbered by its publisher and, below that, its index.
  static constexpr int PublisherOf(uint64_t event) { return static_cast<int>(event >> kIndexBits); }
  static constexpr uint64_t FirstEventOf(int publisher) {
    return static_cast<uint64_t>(publisher) << kIndexBits;
  }

  uint64_t event() const { return luck() >> kCopyBits; }
  int publisher() const { return PublisherOf(event()); }
  uint64_t index() const { return event() - FirstEventOf(publisher()); }
  bool has_key() const { return key != kNoKey; }
  // Each publisher has ordering keys of its own.
  uint64_t topic_wide_key() const { return (static_cast<uint64_t>(publisher()) << 32) | key; }
  // The subject of random draws about this message.
  uint64_t luck() const { return label; }

  // The same event, published again: by a retry, a pipeline, a redrive or dead-lettering. Two that
  // are made from one message need different steps, or they would fare alike.
  Message Republished(uint64_t step = 1) const {
    Message again = *this;
    again.label = (event() << kCopyBits) | ((luck() + step) % (1U << kCopyBits));
    return again;
  }

  uint64_t poison : 8;  // 0, or a mark from poison.h.
  uint64_t label : 56;  // Its event, and below that a number that makes the copies of one fare differently.
  Time created;
  uint32_t size : 24;
  uint32_t zones : 8;  // For the service: a bit for each zone with a copy.
  uint32_t key;
};

// COST-3: a timestamp and an id are billed with each message, and a request is billed as 1,000 bytes at
// least.
constexpr int64_t BillableBytes(int64_t messages, int64_t bytes) { return bytes + (36 * messages); }
constexpr int64_t BillableRequestBytes(int64_t messages, int64_t bytes) {
  return BillableBytes(messages, bytes) < 1'000 ? 1'000 : BillableBytes(messages, bytes);
}

}  // namespace pubsim
