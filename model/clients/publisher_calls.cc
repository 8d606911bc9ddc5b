// A publisher's messages are batched, sent, and sent again until they are confirmed or given up.
#include <algorithm>
#include <bit>
#include <utility>

#include "model/clients/publisher.h"

namespace pubsim {
namespace {

// CLI-45.
constexpr bool IsWorthRetrying(Code code) {
  return code == Code::kUnavailable || code == Code::kDeadlineExceeded || code == Code::kResourceExhausted;
}

}  // namespace

uint32_t Publisher::LaneOfKey(int process, uint32_t key) {
  const auto [entry, is_new] = lane_of_key_.try_emplace(key);
  if (is_new) {
    entry->second = lanes_.Add();
    lanes_[entry->second].key = key;
  }
  lanes_[entry->second].process = process;
  return entry->second;
}

// CLI-41, CLI-42 and CLI-49.
void Publisher::Add(int process, const Message& message) {
  const uint32_t slot = LaneFor(process, message);
  Lane& lane = lanes_[slot];
  if (lane.is_paused) [[unlikely]] {
    GiveUp(message);  // CLI-50
    return;
  }
  const bool grows = profile_.grows_behind_busy_key && IsBusy(lane);
  const int64_t max_bytes = grows ? profile_.most_bytes : batch_bytes_;
  if (lane.open != nullptr &&
      (lane.open->bytes + message.size > max_bytes || lane.open->notes.owner != process)) {
    Seal(slot);
  }
  if (lane.open == nullptr) lane.open = NewBatch(slot, message);
  PublishCall& batch = *lane.open;
  batch.messages.push_back(message);
  batch.bytes += message.size;
  batch.fits_schema &=
      maker_.IsValid(message) && invalid_messages_.Pick(clock_.now(), message.event()) == nullptr;
  ++processes_[process].messages;
  processes_[process].bytes += message.size;
  if (std::ssize(batch.messages) >= (grows ? profile_.most_messages : batch_messages_) ||
      batch.bytes >= max_bytes) {
    Seal(slot);
  } else if (batch.messages.size() == 1) {
    clock_.After<&Publisher::OnBatchDue>(settings_.batching.max_latency, this, LaneToken{slot, lane.batches});
  }
}

PublishCall* Publisher::NewBatch(uint32_t slot, const Message& first) {
  const int process = lanes_[slot].process;
  PublishCall* call = stage_.network.publishes.Take();
  call->messages.clear();
  call->bytes = 0;
  call->fits_schema = true;
  call->topic = topic_;
  call->luck = key_.Bits(first.index());
  call->link = &link_;
  call->assignment = &processes_[process].assignment;
  call->caller = this;
  call->notes = {.token = std::bit_cast<uint64_t>(LaneToken{slot, processes_[process].incarnation}),
                 .owner = process};
  return call;
}

void Publisher::OnBatchDue(LaneToken batch) {
  Lane& lane = lanes_[batch.lane];
  if (lane.batches != batch.number) return;
  lane.is_overdue = true;
  if (!profile_.timer_skips_busy_key || !IsBusy(lane)) Seal(batch.lane);
}

void Publisher::Seal(uint32_t slot) {
  Lane& lane = lanes_[slot];
  PublishCall* call = std::exchange(lane.open, nullptr);
  ++lane.batches;
  lane.is_overdue = false;
  if (IsBusy(lane)) {
    lane.sealed.PushBack(call);
  } else {
    Launch(lane, call);
  }
}

void Publisher::Launch(Lane& lane, PublishCall* call) {
  ++lane.in_flight;
  call->notes.first_sent = clock_.now();
  Attempt(call);
}

// CLI-48. A plain publisher counts from the event.
Time Publisher::LastStart(const PublishCall& call) const {
  return (profile_.is_library ? call.notes.first_sent : call.messages.front().created) +
         settings_.retry.total_timeout;
}

bool Publisher::IsOrphaned(const PublishCall& call) const {
  return std::bit_cast<LaneToken>(call.notes.token).number != processes_[call.notes.owner].incarnation;
}

void Publisher::Attempt(PublishCall* call) {
  const Time now = clock_.now();
  if (now > LastStart(*call) || IsOrphaned(*call)) [[unlikely]] {
    call->code = Code::kCancelled;
    clock_.After<&Publisher::Conclude>(0, this, call);
    return;
  }
  const config::PublishRetry& retry = settings_.retry;
  Duration timeout = retry.attempt_timeout;
  if (const int earlier = call->notes.attempt++; earlier > 0) [[unlikely]] {
    timeout = Backoff{timeout, retry.attempt_timeout_multiplier, std::max(timeout, 60 * kSecond)}.Step(
        earlier);  // CLI-47
    for (Message& message : call->messages) message = message.Republished();
    meters_.Count(Metric::kPublishRetries, std::ssize(call->messages));
  }
  call->deadline = profile_.is_library ? std::min(now + timeout, LastStart(*call)) : now + timeout;
  for (size_t i = 0; stage_.observer.is_watched() && i < call->messages.size(); ++i) {
    Tell(Step::kPublishSent, call->messages[i], call->notes.attempt);
  }
  Duration trip = link_.Trip(config::Call::kPublish, call->luck);
  if (settings_.bandwidth) {
    // What has timed out in the queue is sent all the same.
    Time& free_at = processes_[call->notes.owner].wire_free_at;
    free_at = std::min(kNever, std::max(free_at, now) +
                                   FromSeconds(static_cast<double>(call->bytes) / *settings_.bandwidth));
    trip = std::min(kLostTrip, trip + (free_at - now));
  }
  stage_.network.Relay<&PublishService::Publish>(call, trip, &service_);
}

void Publisher::OnPublished(PublishCall* call) {
  if (IsOrphaned(*call)) call->code = Code::kCancelled;
  for (size_t i = 0; stage_.observer.is_watched() && i < call->messages.size(); ++i) {
    Tell(call->code == Code::kOk ? Step::kPublishOk : Step::kPublishError, call->messages[i],
         call->notes.attempt, call->code);
  }
  if (IsWorthRetrying(call->code)) [[unlikely]] {
    if (call->code == Code::kResourceExhausted)
      meters_.Count(Metric::kPublishThrottled, std::ssize(call->messages));
    // CLI-46.
    const config::PublishRetry& retry = settings_.retry;
    const RetryWaits waits{{retry.initial_backoff, retry.backoff_multiplier, retry.max_backoff}, 1};
    const Time next_try = clock_.now() + waits.Wait(call->notes.attempt - 1, key_.Unit(call->luck));
    call->luck = Mix(call->luck + 1);
    if (next_try < LastStart(*call)) {
      clock_.At<&Publisher::Attempt>(next_try, this, call);
      return;
    }
    if (profile_.gives_up != PublisherProfile::GivesUp::kAtOnce && clock_.now() < LastStart(*call)) {
      const bool sleeps_on = profile_.gives_up == PublisherProfile::GivesUp::kAfterBackoff;
      clock_.At<&Publisher::Conclude>(sleeps_on ? next_try : LastStart(*call), this, call);
      return;
    }
  }
  Conclude(call);
}

void Publisher::Conclude(PublishCall* call) {
  const uint32_t slot = std::bit_cast<LaneToken>(call->notes.token).lane;
  const int process = call->notes.owner;
  Lane& lane = lanes_[slot];
  const bool pauses_key =
      call->code != Code::kOk && lane.key != kNoKey && profile_.is_library && !IsOrphaned(*call);
  Release(call);
  --lane.in_flight;
  if (pauses_key) {  // CLI-50
    lane.is_paused = true;
    FailQueued(lane);
  } else if (!lane.sealed.empty()) {
    Launch(lane, lane.sealed.PopFront());
  } else if (lane.is_overdue) {
    Seal(slot);
  }
  CloseIfIdle(slot);
  if (!processes_[process].blocked.empty()) Unblock(process);
}

// Counts a call's messages as confirmed or given up, by its code.
void Publisher::Release(PublishCall* call) {
  Process& process = processes_[call->notes.owner];
  process.messages -= std::ssize(call->messages);
  process.bytes -= call->bytes;
  if (call->code == Code::kOk) {
    meters_.Move(Metric::kPublishPending, -std::ssize(call->messages));
    for (const Message& message : call->messages)
      meters_.Sample(Metric::kPublishLatency, clock_.now() - message.created);
  } else {
    for (const Message& message : call->messages) GiveUp(message);
  }
  stage_.network.publishes.Return(call);
}

void Publisher::FailQueued(Lane& lane) {
  if (lane.open != nullptr) lane.sealed.PushBack(std::exchange(lane.open, nullptr));
  ++lane.batches;
  lane.is_overdue = false;
  while (!lane.sealed.empty()) {
    lane.sealed.front()->code = Code::kCancelled;
    Release(lane.sealed.PopFront());
  }
}

void Publisher::CloseIfIdle(uint32_t slot) {
  Lane& lane = lanes_[slot];
  if (lane.key == kNoKey || lane.in_flight > 0 || lane.open != nullptr || lane.is_paused) return;
  lane_of_key_.erase(std::exchange(lane.key, kNoKey));
  lanes_.Remove(slot);
}

}  // namespace pubsim
