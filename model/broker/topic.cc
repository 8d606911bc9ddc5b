#include "model/broker/topic.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "model/broker/region.h"
#include "model/broker/subscription.h"

namespace pubsim {
namespace {

// ARCH-8: three zones, unless the quorum needs more.
uint8_t ChooseZones(int64_t available, int64_t quorum, RandomKey key) {
  uint64_t zones = (uint64_t{1} << available) - 1;
  while (std::popcount(zones) > std::max<int64_t>(3, quorum))
    zones ^= uint64_t{1} << PickBit(zones, key.Bits(zones));
  return static_cast<uint8_t>(zones);
}

}  // namespace

Topic::Topic(Stage& stage, const Topology& topology, int index)
    : stage_(stage),
      meters_(stage.observer.meters(SubjectKind::kTopic, index)),
      index_(index),
      regions_(stage.scenario.cluster.regions.size()) {
  const config::Topic& settings = stage.scenario.topics[index];
  const config::Cluster& cluster = stage.scenario.cluster;
  retention_ = settings.message_retention_duration.value_or(0);
  enforces_in_transit_ =
      settings.message_storage_policy && settings.message_storage_policy->enforce_in_transit;
  for (int i = 0; i < std::ssize(regions_); ++i) {
    InRegion& region = regions_[i];
    region.storage_region = topology.NearestAllowedRegion(index, i);
    region.zones = ChooseZones(std::ssize(cluster.regions[i].zones), cluster.write_quorum,
                               stage.seed.For("zones").For(settings.name));
    if (retention_ == 0) continue;
    region.log.KeepAtLeastFor(retention_);
    retention_followers_.emplace_back(stage.clock, region.log, retention_,
                                      [this](TopicLog::Position, const StoredMessage& stored) {
                                        meters_.Move(Metric::kRetainedBytes, -int64_t{stored.message.size});
                                      });
  }
}

Time Topic::NewestKeptUntil(int region) {
  const Place newest{log(region).end() - 1, region};
  const auto has_it = [&](const Subscription* subscription) { return subscription->HasInBacklog(newest); };
  return std::ranges::any_of(subscriptions_, has_it) ? kNever : stage_.clock.now() + retention_;
}

uint8_t Topic::PoisonMark(const Message& message) {
  const auto marked = poisoned_events_.find(message.event());
  uint8_t mark = marked == poisoned_events_.end() || message.poison != 0 ? message.poison : marked->second;
  for (Disturbance* poison : poison_) {
    const config::Fault& fault = *poison->fault;
    if (stage_.poison.Has(mark, fault)) continue;
    if (!fault.count) {
      if (!poison->Picks(stage_.clock.now(), message.event())) continue;
    } else if (poison->left > 0 && stage_.poison.FailingRuns(mark, fault.consumer) == 0) {
      // A count is of further messages, so it passes over what is poison already.
      --poison->left;
      ++poison->affected;
    } else {
      continue;
    }
    poisoned_events_[message.event()] = mark = stage_.poison.Add(mark, fault);
  }
  return mark;
}

void Topic::Store(std::span<const Message> messages, Destination destination,
                  const DeadLetterSource& source) {
  TopicLog& stored_in = log(destination.region);
  int64_t bytes = 0;
  for (Message message : messages) {
    message.zones = destination.zones;
    if (!poison_.empty() || !poisoned_events_.empty()) [[unlikely]] {
      message.poison = PoisonMark(message);
    }
    const Place place{stored_in.Append(message, stage_.clock.now(), source), destination.region};
    bytes += message.size;
    stage_.observer.Fold(Step::kStored, index_, message);
    if (stage_.observer.is_watched()) [[unlikely]] {
      Transition transition = TransitionOf(Step::kStored, index_, place, message);
      transition.actor = destination.forwarder;
      transition.value = destination.zones;
      stage_.observer.Tell(transition);
    }
    bool is_kept = retention_ > 0;
    const StoredMessage& stored = stored_in[place.position];
    for (Subscription* subscription : subscriptions_) is_kept |= subscription->Enqueue(place, stored);
    if (!is_kept) meters_.Count(Metric::kDiscarded);
  }
  meters_.Count(Metric::kPublished, std::ssize(messages));
  meters_.Count(Metric::kPublishRequests);
  meters_.Count(Metric::kPublishedBytes, BillableRequestBytes(std::ssize(messages), bytes));
  if (retention_ > 0) {
    meters_.Move(Metric::kRetainedBytes, bytes);
    retention_followers_[destination.region].Follow();
  }
}

const Snapshot* Topic::FindSnapshot(const std::string& name) const {
  const auto found = std::ranges::find(snapshots_, name, &Snapshot::name);
  return found == snapshots_.end() || found->expires <= stage_.clock.now() ? nullptr : &*found;
}

void Topic::AddSnapshot(Snapshot snapshot) {
  stage_.clock.At<&Topic::ExpireSnapshots>(snapshot.expires, this);
  snapshots_.push_back(std::move(snapshot));
  ExpireSnapshots();
}

void Topic::ExpireSnapshots() {
  std::erase_if(snapshots_, [&](const Snapshot& snapshot) { return snapshot.expires <= stage_.clock.now(); });
  for (size_t region = 0; region < regions_.size(); ++region) {
    TopicLog::Position start = NumberSet::kNone;
    for (const Snapshot& snapshot : snapshots_) start = std::min(start, snapshot.regions[region].start);
    regions_[region].log.KeepFrom(start);
  }
}

Time Topic::KeptUntil(int region, TopicLog::Position position) {
  Time until = log(region)[position].publish_time + retention_;
  for (const Snapshot& snapshot : snapshots_) {
    if (snapshot.regions[region].Covers(position)) until = std::max(until, snapshot.expires);
  }
  return until;
}

}  // namespace pubsim
