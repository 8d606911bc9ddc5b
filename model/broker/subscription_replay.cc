// How operators bring messages back: snapshots, seeks and redrives.
#include <algorithm>

#include "model/broker/storage.h"
#include "model/broker/subscription.h"

namespace pubsim {
namespace {

constexpr Duration kSnapshotLife = 7 * kDay;  // SEEK-4

}  // namespace

// The backlog, and all that is still to come.
std::vector<Snapshot::Part> Subscription::SnapshotParts() const {
  std::vector<Snapshot::Part> parts(backlog_.regions());
  for (int region = 0; region < backlog_.regions(); ++region) {
    const NumberSet& unsettled = backlog_.unsettled(region);
    Snapshot::Part& part = parts[region];
    unsettled.ForEach([&](TopicLog::Position at) { part.unacked.Insert(at); });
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
  // Or what a snapshot has kept would be dropped again before anyone could handle it (SEEK-8).
  if (snapshot != nullptr) ages_from_ = clock_.now();
  TrackBacklog();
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
