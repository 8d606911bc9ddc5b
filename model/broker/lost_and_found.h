#pragma once

#include <cstdint>
#include <functional>

#include "model/broker/backlog.h"
#include "model/observe/event_book.h"
#include "sim/clock.h"
#include "sim/slab.h"

namespace pubsim {

// Messages that a subscription settled before their event had succeeded. Each keeps its event from counting
// as lost for as long as it can be brought back, which settings and faults may change.
class LostAndFound {
 public:
  struct Item {
    Place place;
    StoredMessage stored{};
    Metric loss = Metric::kLostDropped;
    Time kept_elsewhere_until = 0;  // As a dead letter.
    Time due = -1;                  // When it is next looked at; -1 in a free slot.
  };
  using ReachableUntil = std::function<Time(const Item&)>;

  LostAndFound(Clock& clock, EventBook& book, ReachableUntil reachable_until);

  void Add(const Item& item);
  // After anything that changes what can be brought back.
  void ReviewAll();
  int64_t footprint() const { return items_.footprint(); }

 private:
  void Review(uint32_t slot);
  void OnDue(uint64_t slot);

  Clock& clock_;
  EventBook& book_;
  ReachableUntil reachable_until_;
  Slab<Item> items_;
};

}  // namespace pubsim
