#pragma once

#include <cstdint>

#include "model/broker/backlog.h"
#include "model/protocol/calls.h"
#include "sim/slab.h"
#include "sim/time.h"

namespace pubsim {

// The delivery state of one unsettled message. A message gets a ticket when it is first sent or, with
// ordering, as it arrives. Its slot is part of each of its ack ids, so an ack needs no look-up.
struct alignas(32) Ticket {  // So that it lies in two cache lines.
  enum class State : uint8_t {
    kFree,
    kReady,
    kLeased,
    kBackingOff,   // RETRY-3
    kUnreachable,  // Every copy is in a zone that is down.
    kBehindKey,    // ORD-6; and any ticket, for the moment between two of the other states.
    kAckHeld,      // ORD-5
  };

  Ticket() = default;
  Ticket(Place at, const Message& stored, uint64_t next_serial, bool was_sent_before)
      : message(stored),
        position(at.position),
        first_serial(next_serial),
        deliveries(was_sent_before ? 1 : 0),
        region(static_cast<uint8_t>(at.region)),
        state(State::kBehindKey) {}

  Place place() const { return {position, region}; }
  void CountFailure() { counted_failures += static_cast<uint16_t>(counted_failures < UINT16_MAX); }

  Message message{};  // A copy, which saves a trip to the log; but only the log's `zones` are kept up.
  TopicLog::Position position = 0;
  Time sent = 0;
  Time deadline = 0;
  uint64_t serial = 0;        // Of its latest lease.
  uint64_t first_serial = 0;  // Ack ids from here on are this message's.
  uint32_t outlet = 0;
  uint32_t key = kNoSlot;
  uint32_t next_in_key = kNoSlot;
  uint32_t deliveries = 0;
  uint32_t failures = 0;
  uint16_t counted_failures = 0;  // DLQ-2
  uint8_t region = 0;
  State state = State::kFree;
};

}  // namespace pubsim
