#pragma once

#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "sim/ring.h"

namespace pubsim {

// Where each event stands in one subscription, and how many things hold it, in four bits an event. A
// publisher's oldest events are dropped once they have all succeeded, so a healthy run stays the same size.
class EventStates {
 public:
  enum class State : uint8_t { kUnseen, kLost, kSucceeded, kHeld };

  EventStates() = default;
  EventStates(const EventStates&) = delete;
  EventStates& operator=(const EventStates&) = delete;
  ~EventStates() = default;

  bool IsHeld(uint64_t event) { return DigitOf(event).value() >= kHeldOnce; }

  // Adds a hold, unless the event has succeeded. Returns the state before.
  State Hold(uint64_t event) {
    const Digit digit = DigitOf(event);
    const uint64_t before = digit.value();
    if (before >= kHeldOnce) {
      before < kMostHeld ? digit.Add(1) : HoldBeyondDigit(event);
      return State::kHeld;
    }
    if (before != kSucceeded) digit.Add(kHeldOnce - before);
    return static_cast<State>(before);
  }

  // Of an event that has been held. False if it has succeeded before.
  bool Succeed(uint64_t event) {
    const Digit digit = DigitOf(event);
    if (digit.value() == kSucceeded) return false;
    if (digit.value() == kMostHeld) further_holds_.erase(event);
    digit.Add(kSucceeded - digit.value());
    return true;
  }

  // Of an event that is held. True if that was the last hold, and it is now lost.
  bool Release(uint64_t event);
  // Of an event that is lost.
  void Forget(uint64_t event) { DigitOf(event).Add(-kLost); }

  // Whether this event and all before it from its publisher have succeeded. It may learn of that late.
  bool IsFarBehind(uint64_t event) { return &DigitOf(event).word == &all_succeeded_; }

 private:
  // A digit is a State, and from kHeld on it counts the holds.
  static constexpr auto kLost = static_cast<uint64_t>(State::kLost);
  static constexpr auto kSucceeded = static_cast<uint64_t>(State::kSucceeded);
  static constexpr auto kHeldOnce = static_cast<uint64_t>(State::kHeld);
  static constexpr uint64_t kMostHeld = 15;
  static constexpr uint64_t kEventsPerWord = 16;
  using Words = Ring<uint64_t>;  // One publisher's, numbered by event / kEventsPerWord.

  struct Digit {
    uint64_t value() const { return (word >> shift) & kMostHeld; }
    void Add(uint64_t change) const { word += change << shift; }
    uint64_t& word;
    uint64_t shift;
  };

  Digit DigitOf(uint64_t event) {
    const uint64_t number = event / kEventsPerWord;
    return {latest_->Spans(number) ? (*latest_)[number] : FindWord(event), event % kEventsPerWord * 4};
  }
  [[gnu::noinline, gnu::cold]] uint64_t& FindWord(uint64_t event);
  [[gnu::noinline, gnu::cold]] void HoldBeyondDigit(uint64_t event) { ++further_holds_[event]; }

  Words* latest_ = &first_words_;  // Those of the publisher that was last asked about.
  Words first_words_;              // Most subscriptions have one publisher.
  int first_publisher_ = -1;
  absl::node_hash_map<int, Words> other_words_;
  absl::flat_hash_map<uint64_t, int64_t> further_holds_;
  uint64_t all_succeeded_ = kSucceeded * 0x1111'1111'1111'1111;  // Stands in for each dropped word.
};

}  // namespace pubsim
