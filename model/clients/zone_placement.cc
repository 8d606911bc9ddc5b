#include "model/clients/zone_placement.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace pubsim {

ZonePlacement::ZonePlacement(Stage& stage, const config::Placement& settings, std::function<void()> changed)
    : clock_(stage.clock),
      reschedule_after_(settings.reschedule_after),
      changed_(std::move(changed)),
      region_(stage.region_named(settings.region)) {
  const std::vector<std::string>& zones = stage.scenario.cluster.regions[region_].zones;
  lost_at_.resize(zones.size());
  for (const std::string& zone : settings.zones) {
    listed_.push_back(static_cast<int>(std::ranges::find(zones, zone) - zones.begin()));
  }
}

void ZonePlacement::Grow(int64_t replicas) {
  while (!listed_.empty() && std::ssize(zone_of_) < replicas) zone_of_.push_back(ZoneFor(zone_of_.size()));
}

// A listed zone that is up, or else any that is up, or else a listed one.
int ZonePlacement::ZoneFor(size_t replica) const {
  const auto is_up = [&](int zone) { return ((zones_up_ >> zone) & 1) != 0; };
  std::vector<int> choices;
  std::ranges::copy_if(listed_, std::back_inserter(choices), is_up);
  for (int zone = 0, found = static_cast<int>(choices.size()); found == 0 && zone < std::ssize(lost_at_);
       ++zone) {
    if (is_up(zone)) choices.push_back(zone);
  }
  return choices.empty() ? listed_[replica % listed_.size()] : choices[replica % choices.size()];
}

void ZonePlacement::SetZonesUp(uint64_t zones) {
  if (listed_.empty()) return;
  for (size_t zone = 0; zone < lost_at_.size(); ++zone) {
    if ((((zones_up_ & ~zones) >> zone) & 1) != 0) lost_at_[zone] = clock_.now();
  }
  zones_up_ = zones;
  changed_();
  if (zones != 0) Reschedule();  // Some may have had nowhere to go.
  clock_.After<&ZonePlacement::Reschedule>(reschedule_after_, this);
}

void ZonePlacement::Reschedule() {
  size_t moved = 0;
  for (size_t replica = 0; replica < zone_of_.size(); ++replica) {
    const bool has_waited = lost_at_[zone_of_[replica]] + reschedule_after_ <= clock_.now();
    if (IsDown(static_cast<int64_t>(replica)) && has_waited) zone_of_[replica] = ZoneFor(moved++);
  }
  if (moved > 0) changed_();
}

}  // namespace pubsim
