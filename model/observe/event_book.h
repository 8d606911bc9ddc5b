#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "model/config/resources.h"
#include "model/observe/event_states.h"
#include "model/observe/measurements.h"
#include "model/observe/meters.h"
#include "model/protocol/message.h"

namespace pubsim {

class Observer;

inline EventId EventOf(const Message& message) {
  return {message.publisher(), static_cast<int64_t>(message.index())};
}

// As a Transition gives it.
inline int64_t KeyNumberOf(const Message& message) {
  return message.has_key() ? static_cast<int64_t>(message.topic_wide_key()) : -1;
}

// What became of each event in one subscription: what neither the service nor a client can know alone.
//
// An event is held by each unsettled message, by each delivery that a client may still run, and by retention
// that a seek could use. It is lost when the last of these lets go before it has succeeded. If another copy
// turns up after all (a publisher's retry), it is taken off `lost` again.
class EventBook {
 public:
  EventBook(Observer& observer, int subscription, int topic);

  // Between these two, new events of the topic count as unfinished from their creation.
  void Open();
  void Close();
  void Created(const Message& message) {
    if (open_since_ != kNever && (filter_ == nullptr || PassesFilter(message))) {
      meters_.Move(Metric::kUnfinished, 1);
      if (message.has_key()) ExpectInOrder(message);
    }
  }

  // From the service.
  void Entered(const Message& message);
  void Sent(const Message& message) { states_.Hold(message.event()); }
  bool IsUnfinished(const Message& message) { return states_.IsHeld(message.event()); }
  // Once for each message that Entered, when it is settled and cannot be brought back. `loss` is the kLost...
  // metric that its event would count under.
  void OutOfReach(const Message& message, Metric loss);
  // In place of OutOfReach, for a dead letter that another subscription has: that holds its event until a
  // redrive brings it back to this topic.
  void Parked(const Message& message) { ++parked_[message.event()]; }
  void Redriven(const Message& message);
  // In place of Succeeded, for a redrive: the event leaves without having succeeded, and may come again.
  void HandedOver(const Message& message);
  bool WasHandedOver(const Message& message) const { return handed_over_.contains(message.event()); }

  // From a client: one of these two for each delivery that was Sent.
  void Succeeded(const Message& message, bool idempotent);
  void Abandoned(const Message& message) {
    if (IsUnfinished(message)) Release(message);
  }

  // Keeps the first of each kind or, where `value` is given, the one with the greatest.
  void Note(ExampleKind kind, const Message& message, int64_t value = 0) {
    std::optional<Example>& example = examples_[static_cast<size_t>(kind)];
    if (!example || value > example->value) example = Example{kind, EventOf(message), clock_.now(), value};
  }
  std::vector<Example> Examples() const;
  int64_t Footprint() const;

 private:
  struct KeyRecord {
    int64_t awaited = 0;                        // Events counted at their creation that have not succeeded.
    absl::InlinedVector<uint64_t, 2> finished;  // Not yet known to have done so out of order.
  };
  [[gnu::noinline]] bool PassesFilter(const Message& message) const;
  bool WasCountedAtCreation(const Message& message) const;
  [[gnu::noinline]] bool WasOpenEarlier(Time time) const;
  [[gnu::noinline]] void FindAgain();
  [[gnu::noinline]] void Release(const Message& message);
  [[gnu::noinline]] void CountDuplicate(const Message& message, bool idempotent);
  [[gnu::noinline]] void ExpectInOrder(const Message& message);
  [[gnu::noinline]] void CheckOrder(const Message& message);

  Clock& clock_;
  Meters& meters_;
  const config::FilterTerm* filter_ = nullptr;
  const std::vector<int>& topic_of_publisher_;
  int subscription_;
  int topic_;
  Time open_since_ = kNever;
  Duration slowest_ = -1;
  // Why an event that something still holds would be lost.
  absl::flat_hash_map<uint64_t, Metric> doubts_;
  EventStates states_;

  Observer& observer_;
  std::vector<Span> earlier_spans_;
  absl::flat_hash_map<uint64_t, KeyRecord> keys_;  // Only those that could still be out of order.
  int64_t finishes_until_trim_ = 0;
  absl::flat_hash_set<uint64_t> handed_over_;
  absl::flat_hash_map<uint64_t, int> parked_;
  Metric last_loss_ = Metric::kLostDropped;
  std::array<std::optional<Example>, kExampleKindCount> examples_;
};

}  // namespace pubsim
