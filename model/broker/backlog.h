#pragma once

#include <cstdint>
#include <vector>

#include "model/broker/topic.h"
#include "model/broker/topic_log.h"
#include "model/observe/meters.h"
#include "model/observe/transition.h"
#include "sim/number_set.h"

namespace pubsim {

// Where a message is in its topic.
struct Place {
  TopicLog::Position position = 0;
  int region = 0;
  auto operator<=>(const Place&) const = default;
};

Transition TransitionOf(Step step, int subject, Place place, const Message& message);

// Which of a topic's messages one subscription has not settled, at a bit each.
class Backlog {
 public:
  Backlog(const Clock& clock, Meters& meters, Topic& topic, int regions);

  int64_t size() const { return meters_.level(Metric::kBacklog); }
  int regions() const { return regions_; }
  TopicLog& log(int region) const { return *parts_[region].log; }
  StoredMessage& operator[](Place place) const { return log(place.region)[place.position]; }
  const NumberSet& unsettled(int region) const { return parts_[region].unsettled; }
  bool Contains(Place place) const { return unsettled(place.region).Contains(place.position); }

  // When the oldest was published, or kNever; and where it is, if there is one.
  Time oldest() const { return oldest_; }
  [[gnu::noinline]] Place OldestPlace() const;

  void Add(Place place, const StoredMessage& stored) {
    // One hold on the log does for a whole block of the set.
    if (parts_[place.region].unsettled.Insert(place.position)) log(place.region).Hold(place.position);
    meters_.Move(Metric::kBacklog, 1);
    meters_.Move(Metric::kBacklogBytes, stored.message.size);
    if (stored.publish_time < oldest_) SetOldest(place, stored.publish_time);
  }

  void Remove(Place place, const Message& message) {
    if (parts_[place.region].unsettled.Erase(place.position)) log(place.region).Release(place.position);
    meters_.Move(Metric::kBacklog, -1);
    meters_.Move(Metric::kBacklogBytes, -int64_t{message.size});
    if (place == an_oldest_) FindOldest();
  }

 private:
  struct Part {
    TopicLog* log = nullptr;
    NumberSet unsettled;
  };

  [[gnu::noinline]] void FindOldest();
  [[gnu::noinline]] void SetOldest(Place place, Time publish_time);

  const Clock& clock_;
  Meters& meters_;
  std::vector<Part> parts_;
  Time oldest_ = kNever;
  Place an_oldest_;  // Others may have been published in the same instant.
  int regions_;
};

}  // namespace pubsim
