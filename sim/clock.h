// The virtual clock and its queue of events. Events fire in order of time, and those of one instant in the
// order in which they were scheduled.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <type_traits>
#include <utility>
#include <vector>

#include "sim/time.h"

namespace pubsim {

// An event is a method, its object, and at most one argument of eight bytes. It cannot be cancelled: a method
// that may be called in vain checks for itself.
class Clock {
 public:
  // Events at or after the horizon are discarded, so scheduling one for kNever costs nothing.
  explicit Clock(Time horizon) : horizon_(horizon) {}
  Clock(const Clock&) = delete;
  Clock& operator=(const Clock&) = delete;
  ~Clock() = default;

  Time now() const { return now_; }
  int64_t footprint() const { return static_cast<int64_t>(events_.size() * sizeof(Event)); }

  // `time` is now or later.
  template <auto Method, class Target, class... Argument>
  void At(Time time, Target* target, Argument... argument) {
    if (time < horizon_) Place(NewEvent<Method>(time, target, argument...));
  }
  template <auto Method, class Target, class... Argument>
  void After(Duration delay, Target* target, Argument... argument) {
    At<Method>(now_ + delay, target, argument...);
  }
  // The same, naming memory that the event will need, so that it is in the cache by then.
  template <auto Method, class Target, class Argument>
  void AtTouching(const void* data, Time time, Target* target, Argument argument) {
    if (time >= horizon_) return;
    Event* event = NewEvent<Method>(time, target, argument);
    event->data = data;
    Place(event);
  }
  // Once no other event of this instant is left.
  template <auto Method, class Target>
  void AtEndOfInstant(Target* target) {
    closers_.emplace_back(target, [](void* object) { (static_cast<Target*>(object)->*Method)(); });
  }

  // Fires the events before `limit`, and moves the clock there. It stops short after `max_events`, and
  // returns how many of those are left.
  int64_t RunUntil(Time limit, int64_t max_events);

 private:
  struct Event {
    Event* next;
    Time time;
    void (*fire)(void* target, uint64_t argument);
    void* target;
    uint64_t argument;
    const void* data;  // What it will touch first, besides its target.
  };
  // Two timing wheels. An event sits in the wheel of the highest digit in which its time differs
  // from the cursor's, and moves down when the cursor enters its slot. A slot of the lowest wheel is a sorted
  // circle, held by its last event. One of the second is a stack, so that adding to it touches no other
  // event. Past those, a second or more away, events wait in arrays.
  static constexpr std::array kBitsBelow = {8, 18, 30};
  static constexpr uint64_t kNearSlots = 1 << (kBitsBelow[1] - kBitsBelow[0]);
  static constexpr uint64_t kLaterSlots = 1 << (kBitsBelow[2] - kBitsBelow[1]);
  struct NearWheel {
    uint64_t First() const {
      const uint64_t word = static_cast<unsigned>(__builtin_ctzll(occupied_words));
      return (word * 64) + static_cast<unsigned>(__builtin_ctzll(occupied[word]));
    }
    void Occupy(uint64_t slot) {
      occupied[slot / 64] |= uint64_t{1} << (slot % 64);
      occupied_words |= uint64_t{1} << (slot / 64);
    }
    void VacateFirst(uint64_t slot) {
      slots[slot] = nullptr;
      uint64_t& word = occupied[slot / 64];
      word &= word - 1;
      occupied_words &= occupied_words - static_cast<uint64_t>(word == 0);
    }
    uint64_t occupied_words = 0;
    std::array<uint64_t, kNearSlots / 64> occupied{};
    std::array<Event*, kNearSlots> slots{};
  };
  struct LaterWheel {
    void Stack(uint64_t slot, Event* event) {
      occupied[slot] = true;
      event->next = std::exchange(slots[slot], event);
    }
    std::array<bool, kLaterSlots> occupied{};
    std::array<Event*, kLaterSlots> slots{};
  };

  static constexpr uint64_t SlotOf(Time time, int wheel) {
    return (time & ((Time{1} << kBitsBelow[wheel + 1]) - 1)) >> kBitsBelow[wheel];
  }
  template <auto Method, class Target, class... Argument>
  Event* NewEvent(Time time, Target* target, Argument... argument) {
    static_assert(sizeof...(Argument) <= 1);
    Event* event = free_end_ != free_.data() ? *--free_end_ : Grow();
    event->time = time;
    event->fire = [](void* object, [[maybe_unused]] uint64_t word) {
      (static_cast<Target*>(object)->*Method)(std::bit_cast<Argument>(word)...);
    };
    event->target = target;
    event->data = target;
    if constexpr ((std::is_pointer_v<Argument> || ...)) event->data = (argument, ...);
    event->argument = (uint64_t{0} + ... + std::bit_cast<uint64_t>(argument));
    return event;
  }

  // The second wheel spans a second, and takes most events.
  void Place(Event* event) {
    const Time differing = event->time ^ cursor_;
    if (differing >= Time{1} << kBitsBelow[2]) [[unlikely]] {
      PlaceFar(event);
    } else if (differing >= Time{1} << kBitsBelow[1]) [[likely]] {
      later_.Stack(SlotOf(event->time, 1), event);
    } else {
      PlaceNear(event, event->time);
    }
  }
  // It goes behind the events up to this time.
  void PlaceNear(Event* event, Time behind) {
    const uint64_t slot = SlotOf(event->time, 0);
    Event*& last = near_.slots[slot];
    if (last != nullptr) [[unlikely]] {
      InsertInOrder(last, event, behind);
    } else {
      near_.Occupy(slot);
      last = event->next = event;
    }
  }

  [[gnu::noinline]] Event* Grow();
  [[gnu::noinline]] void PlaceFar(Event* event);
  [[gnu::noinline]] static void InsertInOrder(Event*& last, Event* event, Time behind);
  bool Cascade(Time limit);
  [[gnu::noinline]] bool BringNearer(Time limit);

  void CloseInstant();
  void FetchAhead();

  Time now_ = 0;
  Time cursor_ = 0;
  Time horizon_;
  // A stack with room for every event. Unlike a linked one, it can be emptied without reading any of them.
  std::vector<Event*> free_;
  Event** free_end_ = free_.data();
  std::vector<std::pair<void*, void (*)(void*)>> closers_;
  const Event* ahead_ = nullptr;  // In the next stack: the first whose memory has not been asked for.
  bool outgrows_cache_ = false;   // So many events wait that their targets will have left the cache.
  NearWheel near_;
  LaterWheel later_;
  std::deque<Event> events_;
  // By the turn of the second wheel in which they fall, each with its time.
  std::map<Time, std::vector<std::pair<Time, Event*>>> far_;
};

}  // namespace pubsim
