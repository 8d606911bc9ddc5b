// A message whose lease has failed goes out again, at once or after a backoff, or is dead-lettered.
#include "model/broker/storage.h"
#include "model/broker/subscription.h"
#include "sim/backoff.h"

namespace pubsim {
namespace {

constexpr uint32_t kFailuresBeforeLoop = 1'000;

}  // namespace

void Subscription::Fail(uint32_t slot, Step how, bool counts) {
  meters_.Count(how == Step::kNacked ? Metric::kNacks : Metric::kExpiredAckDeadlines);
  health_.Fail(how == Step::kNacked ? Metric::kHealthNackRequests : Metric::kHealthExpiredAckDeadlines);
  EndLease(slot, how);
  const bool is_instant = tickets_[slot].sent == clock_.now() && outlets_[tickets_[slot].outlet].IsClient();
  if (counts && DeadLetter(slot)) {
    instant_turns_ += static_cast<int64_t>(is_instant);
    return;
  }

  Ticket& ticket = tickets_[slot];
  const std::optional<config::RetryPolicy>& policy = settings_->retry_policy;
  const uint32_t earlier_failures = ticket.failures++;
  if (is_instant && earlier_failures > kFailuresBeforeLoop && (!policy || policy->maximum_backoff == 0))
    ++instant_turns_;
  if (!policy) {  // RETRY-1
    Requeue(slot);
    return;
  }
  // RETRY-3 and RETRY-7.
  const Backoff backoff{policy->minimum_backoff > 0 ? policy->minimum_backoff : stage_.assumptions.retry_base,
                        stage_.assumptions.retry_growth, policy->maximum_backoff};
  ticket.state = Ticket::State::kBackingOff;
  clock_.After<&Subscription::OnBackoffOver>(backoff.Step(earlier_failures), this,
                                             AckId{slot, ticket.serial});
  if (ticket.key != kNoSlot) ReviewKey(ticket.key);
}

// Counts the failure, and forwards the message after its last attempt (DLQ-2, DLQ-5, DLQ-9). True if that
// settled it.
bool Subscription::DeadLetter(uint32_t slot) {
  const std::optional<config::DeadLetterPolicy>& policy = settings_->dead_letter_policy;
  // DLQ-4 and DLQ-10.
  const bool may_ack = !policy || !Lacks(config::Permission::kDeadLetterSubscriber);
  if (policy && (Lacks(config::Permission::kDeadLetterPublisher) ||
                 (!may_ack && !stage_.assumptions.dead_letter_without_ack))) {
    return false;
  }
  tickets_[slot].CountFailure();
  const Ticket ticket = tickets_[slot];
  if (!policy || ticket.counted_failures < policy->max_delivery_attempts) return false;

  const StoredMessage stored = backlog_[ticket.place()];
  const bool is_forwarded = storage_.WriteAtOnce(
      stored.message.Republished(), topics_[stage_.topic_named(policy->dead_letter_topic)], ticket.region,
      {index_, ticket.counted_failures, stored.publish_time});
  if (!is_forwarded || !may_ack) return false;
  book_.Note(ExampleKind::kFirstDeadLetter, stored.message);
  if (!stage_.poison.IsPoisonTo(stored.message.poison, *settings_)) {
    meters_.Count(Metric::kHealthyDeadLettered);
    book_.Note(ExampleKind::kFirstHealthyDeadLetter, stored.message);
  }
  Close(slot, Step::kDeadLettered, ticket.counted_failures);
  return true;
}

void Subscription::OnBackoffOver(AckId ack_id) {
  const Ticket& ticket = tickets_[ack_id.slot()];
  if (ticket.state == Ticket::State::kBackingOff && ticket.serial == ack_id.serial()) Requeue(ack_id.slot());
}

// Lets a message without a lease go out again, in its key's turn.
void Subscription::Requeue(uint32_t slot) {
  Ticket& ticket = tickets_[slot];
  if (ticket.key == kNoSlot) {
    tickets_.MakeReady(slot);
  } else {
    ticket.state = Ticket::State::kBehindKey;
    keys_.Review(ticket.key);
  }
  Wake();
}

}  // namespace pubsim
