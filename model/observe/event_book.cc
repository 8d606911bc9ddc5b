#include "model/observe/event_book.h"

#include <algorithm>

#include "model/observe/observer.h"

namespace pubsim {

EventBook::EventBook(Observer& observer, int subscription, int topic)
    : clock_(observer.clock()),
      meters_(observer.meters(SubjectKind::kSubscription, subscription)),
      topic_of_publisher_(observer.topic_of_publisher()),
      subscription_(subscription),
      topic_(topic),
      observer_(observer) {
  if (const auto& filter = observer.scenario().subscriptions[subscription].filter) filter_ = &filter->root;
}

void EventBook::Open() { open_since_ = clock_.now(); }

void EventBook::Close() {
  earlier_spans_.push_back({open_since_, clock_.now()});
  open_since_ = kNever;
}

bool EventBook::PassesFilter(const Message& message) const {
  return observer_.attributes().Match(*filter_, message, topic_);
}

bool EventBook::WasCountedAtCreation(const Message& message) const {
  return topic_of_publisher_[message.publisher()] == topic_ &&
         (message.created >= open_since_ || WasOpenEarlier(message.created)) &&
         (filter_ == nullptr || PassesFilter(message));
}

bool EventBook::WasOpenEarlier(Time time) const {
  return std::ranges::any_of(earlier_spans_, [&](const Span& span) { return span.Contains(time); });
}

void EventBook::Entered(const Message& message) {
  const EventStates::State before = states_.Hold(message.event());
  if (before == EventStates::State::kUnseen) [[likely]] {
    if (!WasCountedAtCreation(message)) meters_.Move(Metric::kUnfinished, 1);
  } else if (before == EventStates::State::kLost) {
    FindAgain();
  }
}

// Reasons are not kept for each lost event; a copy follows its loss closely, so the latest is taken.
void EventBook::FindAgain() {
  for (const Metric loss : {last_loss_, Metric::kLostDropped, Metric::kLostPurged, Metric::kLostAcked,
                            Metric::kLostDeadLettered}) {
    if (meters_.total(loss) == 0) continue;
    meters_.Count(loss, -1);
    break;
  }
  meters_.Count(Metric::kLost, -1);
}

void EventBook::OutOfReach(const Message& message, Metric loss) {
  if (!IsUnfinished(message)) return;
  doubts_[message.event()] = loss;
  Release(message);
}

void EventBook::Redriven(const Message& message) {
  const auto parked = parked_.find(message.event());
  if (parked == parked_.end()) return;
  if (--parked->second == 0) parked_.erase(parked);
  OutOfReach(message, Metric::kLostDeadLettered);
}

void EventBook::HandedOver(const Message& message) {
  // An event that is counted from its creation cannot be counted afresh when it comes again.
  if (WasCountedAtCreation(message)) {
    Succeeded(message, true);
  } else if (IsUnfinished(message)) {
    handed_over_.insert(message.event());
    Release(message);
  }
}

// Of an unfinished event.
void EventBook::Release(const Message& message) {
  const uint64_t event = message.event();
  if (!states_.Release(event)) return;
  const Metric loss = doubts_.extract(event).mapped();
  if (handed_over_.erase(event) > 0) {
    states_.Forget(event);
    meters_.Move(Metric::kUnfinished, -1);
    return;
  }
  last_loss_ = loss;
  meters_.Count(Metric::kLost);
  meters_.Count(last_loss_);
  Note(ExampleKind::kFirstLost, message);
  if (observer_.is_watched()) {
    observer_.Tell({.step = Step::kLost, .subject = subscription_, .event = EventOf(message)});
  }
}

void EventBook::Succeeded(const Message& message, bool idempotent) {
  if (!states_.Succeed(message.event())) [[unlikely]] {
    CountDuplicate(message, idempotent);
    return;
  }
  if (!doubts_.empty()) [[unlikely]] {
    doubts_.erase(message.event());
  }
  const Duration latency = clock_.now() - message.created;
  meters_.Count(Metric::kSucceeded);
  meters_.Move(Metric::kUnfinished, -1);
  meters_.Sample(Metric::kEndToEndLatency, latency);
  if (latency > slowest_) [[unlikely]] {
    Note(ExampleKind::kSlowest, message, slowest_ = latency);
  }
  if (message.has_key()) CheckOrder(message);
}

void EventBook::CountDuplicate(const Message& message, bool idempotent) {
  meters_.Count(Metric::kDuplicateRuns);
  if (!idempotent) meters_.Count(Metric::kDuplicateEffects);
  Note(ExampleKind::kFirstDuplicate, message);
}

void EventBook::ExpectInOrder(const Message& message) { ++keys_[message.topic_wide_key()].awaited; }

// An event is known to be out of order only when an earlier one of its key succeeds after it.
void EventBook::CheckOrder(const Message& message) {
  const auto key = keys_.try_emplace(message.topic_wide_key()).first;
  auto& finished = key->second.finished;
  for (; !finished.empty() && finished.back() > message.event(); finished.pop_back()) {
    meters_.Count(Metric::kOutOfOrder);
  }
  // Events that come by way of another subscription, or of a seek, cannot be awaited.
  if (WasCountedAtCreation(message) && --key->second.awaited == 0) {
    keys_.erase(key);
    return;
  }
  finished.push_back(message.event());
  if (--finishes_until_trim_ > 0) return;

  // Nothing is left to succeed after the events that are far behind.
  finishes_until_trim_ = 4'096;
  absl::erase_if(keys_, [&](auto& entry) {
    auto& events = entry.second.finished;
    events.erase(events.begin(), std::ranges::partition_point(
                                     events, [&](uint64_t event) { return states_.IsFarBehind(event); }));
    finishes_until_trim_ += 1 + static_cast<int64_t>(events.size());
    return events.empty() && entry.second.awaited == 0;
  });
}

int64_t EventBook::Footprint() const {
  const auto bytes = []<class Table>(const Table& table) {
    return table.capacity() * sizeof(typename Table::value_type);
  };
  return static_cast<int64_t>(bytes(keys_) + bytes(doubts_) + bytes(handed_over_) + bytes(parked_));
}

std::vector<Example> EventBook::Examples() const {
  std::vector<Example> examples;
  for (const std::optional<Example>& example : examples_) {
    if (example) examples.push_back(*example);
  }
  return examples;
}

}  // namespace pubsim
