// What operators do to a subscription.
#include <algorithm>

#include "model/broker/storage.h"
#include "model/broker/subscription.h"

namespace pubsim {
namespace {

constexpr Duration kSnapshotLife = 7 * kDay;  // SEEK-4
constexpr int64_t kExportsPerResponse = 1'000;

}  // namespace

absl::Status Subscription::CheckActive() {
  if (state_ == State::kAbsent) return absl::NotFoundError("the subscription does not exist");
  return is_active() ? absl::OkStatus() : absl::FailedPreconditionError("the subscription is detached");
}

// It starts empty, and gets whatever is published from now on (ARCH-10, RET-8).
absl::Status Subscription::Create() {
  if (state_ != State::kAbsent) return absl::AlreadyExistsError("the subscription exists already");
  if (topic_.is_deleted()) return absl::NotFoundError("the topic has been deleted");
  state_ = State::kActive;
  book_.Open();
  retained_acks_ = SnapshotParts();
  for (int region = 0; region < backlog_.regions(); ++region)
    member_from_[region] = backlog_.log(region).end();
  Configure(*settings_);
  return absl::OkStatus();
}

absl::Status Subscription::Update(const config::Subscription& settings) {
  if (absl::Status status = CheckActive(); !status.ok()) return status;
  // Without a policy the service counts no attempts (DLQ-2, DLQ-4), and has no backoff to grow (RETRY-3).
  for (uint32_t slot = 0; slot < tickets_.extent(); ++slot) {
    if (settings.dead_letter_policy && !settings_->dead_letter_policy) tickets_[slot].counted_failures = 0;
    if (settings.retry_policy && !settings_->retry_policy) tickets_[slot].failures = 0;
  }
  if (!settings_->retain_acked_messages) retained_acks_ = SnapshotParts();
  aged_out_until_ = std::max(aged_out_until_, clock_.now() - Retention());
  Configure(settings);
  return absl::OkStatus();
}

void Subscription::Configure(const config::Subscription& settings) {
  for (int region = 0; region < backlog_.regions() && settings.retain_acked_messages; ++region) {
    backlog_.log(region).KeepFor(settings.message_retention_duration);
  }
  settings_ = &settings;
  TrackUnsent();
  if (settings.retain_acked_messages || stage_.scenario.duration > kDay) StartBilling();
  if (bill_ != nullptr) bill_->Configure(settings);
  ConfigureDelivery();
  WatchRetention();
  lost_and_found_.ReviewAll();
  last_active_ = expiry_due_ = clock_.now();
  CheckExpiry(expiry_due_);
}

void Subscription::StartBilling() {
  if (bill_ != nullptr) return;
  bill_ = std::make_unique<StorageBill>(stage_, meters_, backlog_, topic_.retention(),
                                        [this](Place place) { return PassesFilter(place); });
}

// Opens or shuts the outlet of a push or an export (PUSH-12, EXP-1).
void Subscription::ConfigureDelivery() {
  const Outlet::Kind kind = settings_->push_config ? Outlet::Kind::kPush : Outlet::Kind::kExport;
  const bool is_wanted = is_active() && !settings_->IsPull();
  if (push_outlet_ != kNoSlot && (!is_wanted || outlets_[push_outlet_].kind != kind)) {
    outlets_.Retire(std::exchange(push_outlet_, kNoSlot));
    meters_.Set(Metric::kPushWindow, 0);
    meters_.Set(Metric::kPushBackoff, 0);
  }
  if (!is_wanted) return;
  if (kind == Outlet::Kind::kExport) {
    if (exporter_ == nullptr) exporter_ = std::make_unique<Exporter>(stage_, *this, key_.For("export"));
    exporter_->Configure(*settings_);
  }
  if (push_outlet_ != kNoSlot) return;

  DisconnectClients(Code::kFailedPrecondition);
  pacer_ = std::make_unique<PushPacer>(stage_.assumptions, key_.For("push"));
  uint64_t refused = 0;  // LOC-3
  for (int region = 0; region < backlog_.regions(); ++region)
    refused |= static_cast<uint64_t>(topic_.RefusesCallsFrom(region)) << region;
  const int region = kind == Outlet::Kind::kPush ? endpoint_->Avoid(refused) : 0;
  push_outlet_ = outlets_.Add(kind, std::max(region, 0));
  Outlet& outlet = outlets_[push_outlet_];
  if (kind == Outlet::Kind::kPush) {
    outlet.is_open = region >= 0;
    outlet.max_messages = pacer_->window();
    meters_.Set(Metric::kPushWindow, pacer_->window());
  } else {
    outlet.is_open = true;
    outlet.per_response = kExportsPerResponse;
    outlet.deadline = kNever;
  }
  Offer(push_outlet_);
}

absl::Status Subscription::Delete() {
  if (state_ == State::kAbsent) return CheckActive();
  Remove(State::kAbsent, Code::kNotFound);
  return absl::OkStatus();
}

absl::Status Subscription::Detach() {
  if (absl::Status status = CheckActive(); !status.ok()) return status;
  Remove(State::kDetached, Code::kFailedPrecondition);
  return absl::OkStatus();
}

// RET-7 and RET-8.
void Subscription::Remove(State state, Code code) {
  if (is_active()) book_.Close();
  state_ = state;
  DisconnectClients(code);
  ConfigureDelivery();
  RevokeAll();
  while (backlog_.oldest() != kNever) Drop(backlog_.OldestPlace(), DropReason::kDeletion);
  lost_and_found_.ReviewAll();
  if (bill_ != nullptr) bill_->Clear();
}

// RET-5 and RET-6.
void Subscription::CheckExpiry(Time due) {
  if (due != expiry_due_ || state_ == State::kAbsent) return;
  if (meters_.level(Metric::kOpenStreams) > 0) last_active_ = due;
  expiry_due_ = last_active_ + settings_->expiration_ttl;
  if (expiry_due_ > due) {
    clock_.At<&Subscription::CheckExpiry>(expiry_due_, this, expiry_due_);
  } else {
    Remove(State::kAbsent, Code::kNotFound);
  }
}

// Takes back every ticket: ack ids become void, and attempts and backoffs start again (SEEK-6, SEEK-8).
void Subscription::RevokeAll() {
  std::vector<std::pair<Place, uint32_t>> issued;
  for (uint32_t slot = 0; slot < tickets_.extent(); ++slot) {
    if (tickets_[slot].state != Ticket::State::kFree) issued.emplace_back(tickets_[slot].place(), slot);
  }
  std::ranges::sort(issued);
  for (const auto& [place, slot] : issued) {
    const uint32_t key = tickets_[slot].key;
    if (tickets_[slot].deliveries > 0) tickets_.MarkSentBefore(place);
    Retire(slot);
    if (key != kNoSlot) keys_.Review(key);
  }
  tickets_.Rewind();
  unreachable_.clear();
  DropOldAcks(kNever);
}

// The backlog, and all that is still to come.
std::vector<Snapshot::Part> Subscription::SnapshotParts() const {
  std::vector<Snapshot::Part> parts(backlog_.regions());
  for (int region = 0; region < backlog_.regions(); ++region) {
    const NumberSet& unsettled = backlog_.unsettled(region);
    Snapshot::Part& part = parts[region];
    for (uint64_t at = unsettled.Least(); at != NumberSet::kNone; at = unsettled.NextFrom(at + 1))
      part.unacked.Insert(at);
    part.end = backlog_.log(region).end();
    part.start = std::min(part.end, unsettled.Least());
  }
  return parts;
}

absl::Status Subscription::TakeSnapshot(const std::string& name) {
  if (absl::Status status = CheckActive(); !status.ok()) return status;
  for (const Topic& topic : topics_) {
    if (topic.FindSnapshot(name) != nullptr) return absl::AlreadyExistsError("the snapshot exists already");
  }
  Snapshot snapshot{.name = name, .expires = std::min(backlog_.oldest(), clock_.now()) + kSnapshotLife};
  if (snapshot.expires < clock_.now() + kHour) {
    return absl::FailedPreconditionError(
        "the backlog is so old that the snapshot would last under an hour (SEEK-4)");
  }
  snapshot.regions = SnapshotParts();
  StartBilling();
  bill_->SnapshotTaken(snapshot.expires);
  topic_.AddSnapshot(std::move(snapshot));
  return absl::OkStatus();
}

absl::Status Subscription::Seek(const config::Action& action, ActionRecord& record) {
  if (absl::Status status = CheckActive(); !status.ok()) return status;
  if (!action.time && topic_.FindSnapshot(action.snapshot) == nullptr) {
    return absl::NotFoundError("this subscription's topic has no such snapshot, or it has expired");
  }
  meters_.Count(Metric::kSeeks);
  health_.Fail(Metric::kHealthSeekRequests);
  record.GoOn();
  Task* task = tasks_.emplace_back(std::make_unique<Task>(Task{&action, &record})).get();
  if (stage_.assumptions.seek_lag == 0) {
    ApplySeek(task);
  } else {
    clock_.After<&Subscription::ApplySeek>(stage_.assumptions.seek_lag, this, task);  // SEEK-5
  }
  return absl::OkStatus();
}

// Whether a message is unacked after the seek (SEEK-1 to SEEK-3, SEEK-6).
bool Subscription::SeekWants(const config::Action& action, const Snapshot* snapshot, Place place) {
  const StoredMessage& stored = backlog_[place];
  const bool is_in_range = snapshot != nullptr ? snapshot->regions[place.region].Covers(place.position)
                                               : stored.publish_time >= std::min(*action.time, action.at + 1);
  if (!is_in_range || backlog_.Contains(place)) return is_in_range;
  const bool is_retained =
      snapshot != nullptr ||
      clock_.now() < std::max(stored.publish_time + topic_.retention(), RetainedUntil(place));
  return is_retained && stored.message.zones != 0 && PassesFilter(place);
}

void Subscription::ApplySeek(Task* task) {
  task->record->End();
  const config::Action& action = *task->action;
  const Snapshot* snapshot = action.time ? nullptr : topic_.FindSnapshot(action.snapshot);
  if (!is_active() || (!action.time && snapshot == nullptr)) return;
  if (stage_.observer.is_watched()) stage_.observer.Tell({.step = Step::kSeek, .subject = index_});
  RevokeAll();
  luck_key_ = luck_key_.For("seek");
  // Replays come first, so that an event which loses one copy and regains another is never counted lost.
  for (const bool replaying : {true, false}) {
    for (int region = 0; region < backlog_.regions(); ++region) {
      backlog_.log(region).ForEach(0, [&](TopicLog::Position position, const StoredMessage&) {
        const Place place{position, region};
        if (backlog_.Contains(place) == replaying || SeekWants(action, snapshot, place) != replaying) return;
        ++task->record->impact.affected;
        if (replaying) {
          if (position >= member_from_[region]) tickets_.NoteReplayed(place);
          Replay(place, ReplayReason::kSeek);
        } else {
          tickets_.NoteUnsent(place);
          Settle(place, backlog_[place].message, Step::kPurged);
        }
      });
    }
  }
  // What a snapshot has kept past the retention would be dropped again at once.
  if (snapshot != nullptr && NextDrop() <= clock_.now()) ages_from_ = clock_.now();
  TrackUnsent();
  Wake();
}

// An operator's script that pulls each message, publishes it again and acks it. It stops once nothing is left
// from before it began, so that what fails again does not go round for ever.
absl::Status Subscription::Redrive(const config::Action& action, ActionRecord& record) {
  if (absl::Status status = CheckActive(); !status.ok()) return status;
  if (!settings_->IsPull()) return absl::FailedPreconditionError("only a pull subscription can be redriven");
  record.GoOn();
  RedriveNext(tasks_.emplace_back(std::make_unique<Task>(Task{&action, &record})).get());
  return absl::OkStatus();
}

void Subscription::RedriveNext(Task* task) {
  const Place next = OldestReady();
  const int region = next.region;
  if (backlog_.oldest() > task->action->at) {
    task->record->End();
    return;
  }
  if (region < 0) {  // The rest are backing off, leased or out of reach.
    clock_.After<&Subscription::RedriveNext>(kSecond, this, task);
    return;
  }
  const uint32_t slot = outlets_.Add(Outlet::Kind::kRedrive, region);
  outlets_[slot].deadline = kNever;
  Response response;
  const int64_t bytes = Fill(response, slot, next);
  if (!response.deliveries.empty()) CountSent(outlets_[slot], response, bytes);
  bool is_stored = true;
  for (const Delivery& delivery : response.deliveries) {
    is_stored = Republish(delivery, topics_[stage_.topic_named(task->action->topic)], region);
    task->record->impact.affected += static_cast<int64_t>(is_stored);
  }
  outlets_.Retire(slot);

  const Duration pace = task->action->rate ? FromSeconds(1 / *task->action->rate) : 0;
  clock_.After<&Subscription::RedriveNext>(is_stored ? pace : std::max(pace, kSecond), this, task);
}

// False if the topic refused it.
bool Subscription::Republish(const Delivery& delivery, Topic& topic, int region) {
  const Message& message = delivery.message;
  if (!storage_.WriteAtOnce(message.Republished(), topic, region, {})) {
    book_.Abandoned(message);
    Fail(delivery.ack_id.slot(), Step::kNacked);
    return false;
  }
  for (Subscription* subscription : topic.subscriptions()) subscription->book_.Redriven(message);
  if (topic.NewestKeptUntil(topic.StorageRegion(region)) > clock_.now()) {
    book_.HandedOver(message);
  } else {
    book_.Abandoned(message);  // PUB-3
  }
  Acknowledge(delivery.ack_id, clock_.now());
  return true;
}

}  // namespace pubsim
