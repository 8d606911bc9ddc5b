// How a message enters a subscription, and how it leaves.
#include "model/broker/subscription.h"

#include <algorithm>

namespace pubsim {
namespace {

bool TakesForwardersDown(const config::Fault& fault) {
  return fault.type == config::FaultType::kZoneLoss || fault.type == config::FaultType::kRegionLoss ||
         fault.type == config::FaultType::kForwarderCrash;
}

// The counter of each way to be settled, and the one for an event that is lost that way.
constexpr std::pair<Metric, Metric> MetricsOfSettling(Step how) {
  if (how == Step::kAcked) return {Metric::kAcked, Metric::kLostAcked};
  if (how == Step::kDeadLettered) return {Metric::kDeadLettered, Metric::kLostDeadLettered};
  if (how == Step::kPurged) return {Metric::kPurged, Metric::kLostPurged};
  return {Metric::kDropped, Metric::kLostDropped};
}

}  // namespace

Subscription::Subscription(Stage& stage, std::vector<Region>& regions, std::deque<Topic>& topics,
                           Storage& storage, int index)
    : stage_(stage),
      clock_(stage.clock),
      meters_(stage.observer.meters(SubjectKind::kSubscription, index)),
      book_(stage.observer.book(index)),
      regions_(regions),
      settings_(&stage.scenario.subscriptions[index]),
      index_(index),
      forwarders_can_fail_(std::ranges::any_of(stage.scenario.faults, TakesForwardersDown)),
      quotas_are_enforced_(stage.scenario.cluster.quotas.enforced),
      key_(stage.seed.For("subscription").For(settings_->name)),
      luck_key_(key_.For("deliveries")),
      topic_(topics[stage.topic_named(settings_->topic)]),
      backlog_(clock_, meters_, topic_, static_cast<int>(regions.size())),
      tickets_(backlog_, stage.assumptions.redelivery),
      outlets_(backlog_.regions()),
      health_(clock_, meters_, stage.assumptions.health_starved_share),
      keys_(tickets_, meters_, stage.assumptions.cascade_counts_as_attempt),
      lost_and_found_(clock_, book_, [this](const LostAndFound::Item& item) { return ReachableUntil(item); }),
      topics_(topics),
      storage_(storage),
      member_from_(regions.size()) {
  topic_.Attach(this);
}

bool Subscription::Enqueue(Place place, const StoredMessage& stored) {
  if (!is_active()) return false;
  const bool passes = !settings_->filter || PassesFilter(place);
  if (stage_.observer.is_watched()) [[unlikely]] {
    stage_.observer.Tell(
        TransitionOf(passes ? Step::kEnqueued : Step::kFiltered, index_, place, stored.message));
  }
  if (!passes) {  // FILT-5
    meters_.Count(Metric::kFiltered);
    meters_.Count(Metric::kFilteredBytes, BillableBytes(1, stored.message.size));
    return true;
  }
  meters_.Count(Metric::kEnqueued);
  Admit(place, stored, true);
  if (HoldsKeysBack()) Track(place, 0);
  return true;
}

void Subscription::Admit(Place place, const StoredMessage& stored, bool is_new) {
  backlog_.Add(place, stored);
  book_.Entered(stored.message);
  if (stored.publish_time == backlog_.oldest()) WatchRetention();
  if (bill_ != nullptr) bill_->BacklogChanged(place, 1, is_new);
  Wake();
}

// Gives a message its ticket at once, instead of when the cursor gets to it.
void Subscription::Track(Place place, uint32_t deliveries) {
  const Message& message = backlog_[place].message;
  const uint32_t slot = tickets_.Issue(place, message);
  tickets_[slot].deliveries += deliveries;
  if (HoldsKeysBack() && message.has_key()) {
    book_.Note(ExampleKind::kDeepestKey, message, keys_.Join(slot, message.topic_wide_key()));
  }
  Requeue(slot);
}

// After RevokeAll.
void Subscription::TrackBacklog() {
  if (!HoldsKeysBack()) return;
  for (int region = 0; region < backlog_.regions(); ++region)
    backlog_.unsettled(region).ForEach([&](TopicLog::Position at) { Track({at, region}, 0); });
}

void Subscription::Replay(Place place, ReplayReason reason) {
  const StoredMessage& stored = backlog_[place];
  meters_.Count(Metric::kReplayed);
  if (stage_.observer.is_watched()) {
    Transition replayed = TransitionOf(Step::kReplayed, index_, place, stored.message);
    replayed.value = static_cast<int64_t>(reason);
    stage_.observer.Tell(replayed);
  }
  Admit(place, stored, false);
}

// Of a message without a ticket. `detail` is a DropReason, or a dead letter's delivery count.
void Subscription::Settle(Place place, const Message& message, Step how, int64_t detail) {
  const auto [counter, loss] = MetricsOfSettling(how);
  backlog_.Remove(place, message);
  meters_.Count(counter);
  stage_.observer.Fold(how, index_, message);
  if (stage_.observer.is_watched()) [[unlikely]] {
    Transition settled = TransitionOf(how, index_, place, message);
    settled.attempt = how == Step::kDeadLettered ? static_cast<int>(detail) : 0;
    settled.value = how == Step::kDropped ? detail : 0;
    stage_.observer.Tell(settled);
  }
  if (book_.IsUnfinished(message)) [[unlikely]] {
    KeepUnfinished(place, loss);
  }
  if (bill_ != nullptr) bill_->BacklogChanged(place, -1, false);
}

// Settles a message that has a ticket.
void Subscription::Close(uint32_t slot, Step how, int64_t detail) {
  const Place place = tickets_[slot].place();
  const uint32_t key = tickets_[slot].key;
  Retire(slot);
  Settle(place, backlog_[place].message, how, detail);
  if (key != kNoSlot) ReviewKey(key);
}

void Subscription::Retire(uint32_t slot) {
  if (tickets_[slot].state == Ticket::State::kLeased) EndLease(slot, Step::kRevoked);
  if (tickets_[slot].key != kNoSlot) keys_.Leave(slot);
  tickets_.Retire(slot);
}

// ORD-5: acks that were held for an earlier message take effect once it is gone.
void Subscription::ReviewKey(uint32_t key) {
  for (uint32_t front = keys_.Front(key);
       front != kNoSlot && tickets_[front].state == Ticket::State::kAckHeld; front = keys_.Front(key)) {
    SettleAck(front);
  }
  keys_.Review(key);
  Wake();
}

void Subscription::Drop(Place place, DropReason reason) {
  constexpr std::array kCounters = {Metric::kDroppedByRetention, Metric::kDroppedByDeletion,
                                    Metric::kDroppedByStorageLoss};
  meters_.Count(kCounters[static_cast<size_t>(reason)]);
  const uint32_t slot = tickets_.TicketOf(place);
  if (slot == kNoSlot || tickets_[slot].deliveries == 0) tickets_.NoteUnsent(place);
  if (slot != kNoSlot) {
    Close(slot, Step::kDropped, static_cast<int64_t>(reason));
  } else {
    Settle(place, backlog_[place].message, Step::kDropped, static_cast<int64_t>(reason));
  }
  Wake();  // Nothing may be left that lacks a subscriber (HEALTH-5).
}

void Subscription::KeepUnfinished(Place place, Metric loss) {
  const StoredMessage stored = backlog_[place];
  Time elsewhere = 0;
  if (loss == Metric::kLostDeadLettered) {  // DLQ-7
    Topic& dead_letters = topics_[stage_.topic_named(settings_->dead_letter_policy->dead_letter_topic)];
    elsewhere = dead_letters.NewestKeptUntil(dead_letters.StorageRegion(place.region));
  }
  if (book_.WasHandedOver(stored.message)) {
    book_.OutOfReach(stored.message, loss);
  } else if (elsewhere == kNever) {
    book_.Parked(stored.message);
  } else {
    lost_and_found_.Add({place, stored, loss, elsewhere});
  }
}

// Until when a seek could bring a settled message back (SEEK-2, SEEK-3).
Time Subscription::ReachableUntil(const LostAndFound::Item& item) {
  const auto [position, region] = item.place;
  if (backlog_.log(region).NextKept(position) != position || backlog_[item.place].message.zones == 0) {
    return item.kept_elsewhere_until;
  }
  return std::max({item.kept_elsewhere_until, topic_.KeptUntil(region, position), RetainedUntil(item.place)});
}

// Until when the subscription's own retention keeps a settled message (RET-2).
Time Subscription::RetainedUntil(Place place) const {
  const Time published = backlog_[place].publish_time;
  const bool is_retained = is_active() && settings_->retain_acked_messages && published > aged_out_until_ &&
                           retained_acks_[place.region].Covers(place.position);
  return is_retained ? published + Retention() : 0;
}

bool Subscription::PassesFilter(Place place) const {
  return !settings_->filter ||
         stage_.observer.attributes().Match(settings_->filter->root, backlog_[place].message, topic_.index(),
                                            backlog_.log(place.region).SourceOf(place.position));
}

// RET-4.
Duration Subscription::Retention() const {
  return std::max(settings_->message_retention_duration, topic_.retention());
}

void Subscription::WatchRetention() {
  const Time due = std::max(clock_.now(), NextDrop());
  if (due >= retention_due_) return;
  retention_due_ = due;
  clock_.At<&Subscription::EnforceRetention>(due, this, due);
}

// RET-1 and RET-9.
void Subscription::EnforceRetention(Time due) {
  if (due != retention_due_) return;
  while (NextDrop() <= due) Drop(backlog_.OldestPlace(), DropReason::kRetention);
  retention_due_ = kNever;
  WatchRetention();
}

bool Subscription::Lacks(config::Permission permission) const {
  bool lacks = settings_->Lacks(permission);
  for (Disturbance* missing : missing_permissions_) {
    if (missing->fault->permission != permission) continue;
    ++missing->affected;
    lacks = true;
  }
  return lacks;
}

std::optional<std::string> Subscription::AttributeOf(AckId ack_id, std::string_view key) const {
  const Ticket* ticket = tickets_.Find(ack_id);
  if (ticket == nullptr) return std::nullopt;
  return stage_.observer.attributes().Find(key, backlog_[ticket->place()].message, topic_.index(),
                                           backlog_.log(ticket->region).SourceOf(ticket->position));
}

std::optional<Example> Subscription::OldestUnacked() const {
  if (backlog_.oldest() == kNever) return std::nullopt;
  return Example{ExampleKind::kOldestUnacked, EventOf(backlog_[backlog_.OldestPlace()].message),
                 backlog_.oldest()};
}

void Subscription::Tell(Step step, const Ticket& ticket, int64_t value) {
  Transition transition = TransitionOf(step, index_, ticket.place(), ticket.message);
  transition.lease = static_cast<int64_t>(ticket.serial);
  transition.stream = outlets_[ticket.outlet].number;
  transition.attempt = 1 + ticket.counted_failures;
  transition.value = value;
  stage_.observer.Tell(transition);
}

}  // namespace pubsim
