#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "model/broker/topic_log.h"
#include "model/stage.h"
#include "model/topology/topology.h"
#include "sim/number_set.h"

namespace pubsim {

class Subscription;

// SEEK-3.
struct Snapshot {
  struct Part {
    bool Covers(TopicLog::Position position) const { return position >= end || unacked.Contains(position); }
    NumberSet unacked;
    TopicLog::Position end = 0;
    TopicLog::Position start = 0;  // Of what it covers.
  };
  std::string name;
  Time expires = 0;
  std::vector<Part> regions;
};

// A topic: its log in each region, its snapshots, and the fan-out to its subscriptions.
class Topic {
 public:
  // Where messages were written.
  struct Destination {
    int region = 0;
    int forwarder = -1;
    uint8_t zones = 0;
  };

  Topic(Stage& stage, const Topology& topology, int index);

  int index() const { return index_; }
  Meters& meters() { return meters_; }
  TopicLog& log(int region) { return regions_[region].log; }
  Duration retention() const { return retention_; }
  const std::vector<Subscription*>& subscriptions() const { return subscriptions_; }
  Disturbances& poison() { return poison_; }

  // ARCH-11 and LOC-2: where a publish from this region is stored, and in which of the zones there (ARCH-8).
  int StorageRegion(int from) const { return regions_[from].storage_region; }
  uint8_t Zones(int region) const { return regions_[region].zones; }
  // LOC-3.
  bool RefusesCallsFrom(int region) const { return enforces_in_transit_ && StorageRegion(region) != region; }

  void Attach(Subscription* subscription) { subscriptions_.push_back(subscription); }
  bool is_deleted() const { return is_deleted_; }
  void Delete() { is_deleted_ = true; }
  // For the message just stored in this region (PUB-3). With kNever, a subscription answers for it.
  Time NewestKeptUntil(int region);

  // Takes the messages of one request, once they have reached the quorum.
  void Store(std::span<const Message> messages, Destination destination, const DeadLetterSource& source = {});

  const Snapshot* FindSnapshot(const std::string& name) const;
  void AddSnapshot(Snapshot snapshot);
  // Until when topic retention or a snapshot would let a seek bring this message back.
  Time KeptUntil(int region, TopicLog::Position position);

 private:
  struct InRegion {
    TopicLog log;
    int storage_region = 0;
    uint8_t zones = 0;
  };

  [[gnu::noinline]] uint8_t PoisonMark(const Message& message);
  void ExpireSnapshots();

  Stage& stage_;
  Meters& meters_;
  int index_;
  Duration retention_;
  bool enforces_in_transit_;
  bool is_deleted_ = false;
  std::vector<InRegion> regions_;
  std::vector<Subscription*> subscriptions_;
  std::vector<LogFollower> retention_followers_;
  std::vector<Snapshot> snapshots_;
  Disturbances poison_;
  absl::flat_hash_map<uint64_t, uint8_t> poisoned_events_;  // So that a retry's copy is poison too.
};

}  // namespace pubsim
