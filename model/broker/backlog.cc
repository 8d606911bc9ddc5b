#include "model/broker/backlog.h"

namespace pubsim {

Transition TransitionOf(Step step, int subject, Place place, const Message& message) {
  return {.step = step,
          .subject = subject,
          .event = EventOf(message),
          .message = static_cast<int64_t>(place.position),
          .region = place.region,
          .key = KeyNumberOf(message),
          .bytes = message.size};
}

Backlog::Backlog(const Clock& clock, Meters& meters, Topic& topic, int regions)
    : clock_(clock), meters_(meters), parts_(regions), regions_(regions) {
  for (int region = 0; region < regions; ++region) parts_[region].log = &topic.log(region);
}

void Backlog::FindOldest() {
  const Place place = OldestPlace();
  SetOldest(place, size() == 0 ? kNever : (*this)[place].publish_time);
}

void Backlog::SetOldest(Place place, Time publish_time) {
  an_oldest_ = place;
  oldest_ = publish_time;
  meters_.gauge(Metric::kOldestUnackedAge).SetOrigin(clock_.now(), oldest_);
}

Place Backlog::OldestPlace() const {
  Place oldest;
  Time published = kNever;
  for (int region = 0; region < regions(); ++region) {
    const Place least{unsettled(region).Least(), region};
    if (least.position == NumberSet::kNone || (*this)[least].publish_time >= published) continue;
    oldest = least;
    published = (*this)[least].publish_time;
  }
  return oldest;
}

}  // namespace pubsim
