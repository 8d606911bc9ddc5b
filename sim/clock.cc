#include "sim/clock.h"

#include <algorithm>
#include <cstring>

#include "sim/prefetch.h"

namespace pubsim {

Clock::Event* Clock::Grow() {
  outgrows_cache_ = events_.size() > 4'000;
  free_.emplace_back();
  free_end_ = free_.data();
  return &events_.emplace_back();
}

void Clock::PlaceFar(Event* event) {
  far_[event->time >> kBitsBelow[2] << kBitsBelow[2]].emplace_back(event->time, event);
}

void Clock::InsertInOrder(Event*& last, Event* event, Time behind) {
  Event* before = last;
  if (last->time <= behind) {
    last = event;
  } else {
    while (before->next->time <= behind) before = before->next;
  }
  event->next = std::exchange(before->next, event);
}

// With both wheels empty, starts the next turn that has events.
bool Clock::BringNearer(Time limit) {
  if (far_.empty() || far_.begin()->first >= limit) return false;
  const auto turn = far_.extract(far_.begin());
  cursor_ = turn.key();
  for (const auto& [time, event] : turn.mapped()) later_.Stack(SlotOf(time, 1), event);
  return true;
}

// With the lowest wheel empty, brings events a step nearer. False if none is left before the limit.
bool Clock::Cascade(Time limit) {
  const uint64_t from = SlotOf(cursor_, 1);
  const auto* found = static_cast<const bool*>(std::memchr(&later_.occupied[from], 1, kLaterSlots - from));
  if (found == nullptr) return BringNearer(limit);
  const auto slot = static_cast<uint64_t>(found - later_.occupied.data());
  const Time start = (cursor_ >> kBitsBelow[2] << kBitsBelow[2]) + static_cast<Time>(slot << kBitsBelow[1]);
  if (start >= limit) return false;
  cursor_ = start;
  later_.occupied[slot] = false;
  for (Event* event = std::exchange(later_.slots[slot], nullptr); event != nullptr;) {
    Event* older = event->next;

    PlaceNear(event, event->time - 1);  // The newest come first, so each goes ahead of its instant.
    event = older;
  }
  Prefetch<2>(ahead_ = later_.slots[(slot + 1) % kLaterSlots]);
  return true;
}

// For one later event as each fires, since a processor drops requests that come in a burst.
void Clock::FetchAhead() {
  if (outgrows_cache_) Prefetch<11>(ahead_->target);
  Prefetch<2>(ahead_->data);
  ahead_ = ahead_->next;
  Prefetch<2>(ahead_);
}

// A closer that is added meanwhile waits for the events that have been scheduled for now.
void Clock::CloseInstant() {
  const size_t count = closers_.size();
  for (size_t i = 0; i < count; ++i) closers_[i].second(closers_[i].first);
  if (closers_.size() == count) [[likely]] {
    closers_.clear();
  } else {
    closers_.erase(closers_.begin(), closers_.begin() + static_cast<ptrdiff_t>(count));
  }
}

int64_t Clock::RunUntil(Time limit, int64_t max_events) {
  while (max_events > 0) {
    if (near_.occupied_words == 0) [[unlikely]] {
      if (!closers_.empty()) {
        CloseInstant();
      } else if (!Cascade(limit)) {
        break;
      }
      continue;
    }
    const uint64_t slot = near_.First();
    Event* last = near_.slots[slot];
    Event* event = last->next;
    if (!closers_.empty() && event->time != now_) {
      CloseInstant();
      continue;
    }
    if (event->time >= limit) break;
    if (event == last) [[likely]] {
      near_.VacateFirst(slot);
    } else {
      last->next = event->next;
    }
    now_ = event->time;
    --max_events;
    if (ahead_ != nullptr) FetchAhead();
    *free_end_++ = event;
    event->fire(event->target, event->argument);
  }
  if (max_events > 0) now_ = std::max(now_, limit);
  return max_events;
}

}  // namespace pubsim
