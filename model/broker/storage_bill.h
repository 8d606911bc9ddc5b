#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "model/broker/backlog.h"
#include "model/broker/topic_log.h"
#include "model/stage.h"

namespace pubsim {

// Keeps a subscription's `stored_bytes` (COST-5): backlog older than a day, and settled messages that
// retention or a snapshot keeps. If the topic retains them for at least as long, they are billed there
// instead.
class StorageBill {
 public:
  using IsMember = std::function<bool(Place)>;
  StorageBill(Stage& stage, Meters& meters, const Backlog& backlog, Duration topic_retention,
              IsMember is_member);

  void Configure(const config::Subscription& settings);
  // After the change to the backlog. `change` is 1 or -1.
  [[gnu::noinline]] void BacklogChanged(Place place, int change, bool is_new);
  void SnapshotTaken(Time expires);
  void Clear();

 private:
  void Update();

  Stage& stage_;
  Meters& meters_;
  const Backlog& backlog_;
  Duration topic_retention_;
  IsMember is_member_;
  bool retains_acked_ = false;
  std::deque<LogFollower> turning_old_;  // By region.
  std::deque<LogFollower> expiring_;
  std::vector<TopicLog::Position> retained_from_;
  int64_t old_bytes_ = 0;
  int64_t retained_bytes_ = 0;  // These two include the backlog.
  int64_t snapshot_bytes_ = 0;
  Time snapshot_expires_ = 0;
};

}  // namespace pubsim
