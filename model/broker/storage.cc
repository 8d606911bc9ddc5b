#include "model/broker/storage.h"

#include <algorithm>
#include <array>
#include <bit>

#include "model/broker/subscription.h"

namespace pubsim {
namespace {

bool HasAtLeast(uint64_t zones, int count) {
  for (; count > 1; --count) zones &= zones - 1;
  return zones != 0;
}

bool TakesZonesDown(const config::Fault& fault) {
  return fault.type == config::FaultType::kZoneLoss || fault.type == config::FaultType::kRegionLoss;
}

}  // namespace

Storage::Storage(Stage& stage, std::vector<Region>& regions, std::deque<Topic>& topics)
    : stage_(stage),
      regions_(regions),
      topics_(topics),
      write_time_(stage.SamplerOf(stage.scenario.cluster.latency.storage)),
      key_(stage.seed.For("storage")),
      quorum_(static_cast<int>(stage.scenario.cluster.write_quorum)),
      zones_can_fail_(std::ranges::any_of(stage.scenario.faults, TakesZonesDown)) {}

std::optional<Duration> Storage::BeginWrite(PublishCall& call, const Topic& topic) {
  Region& region = regions_[call.route.region];
  const uint64_t zones = topic.Zones(region.index()) & region.up(Region::Part::kZone);
  if (!HasAtLeast(zones, quorum_)) return std::nullopt;

  std::array<Duration, config::kMaxZonesPerRegion> took{};
  std::array<Duration, config::kMaxZonesPerRegion> sorted{};
  int writes = 0;
  for (uint64_t rest = zones; rest != 0; rest &= rest - 1, ++writes) {
    const int zone = std::countr_zero(rest);
    Duration time = write_time_(key_.Bits(call.luck + zone));
    if (const Disturbances& slow = region.slow_storage(zone); !slow.empty()) [[unlikely]] {
      time = Scaled(time, slow.Factor(stage_.clock.now(), [](const Disturbance&) { return true; }));
    }
    took[zone] = time;
    for (int i = 0; i < writes; ++i) {
      const Duration sooner = std::min(sorted[i], time);
      time = std::max(sorted[i], time);
      sorted[i] = sooner;
    }
    sorted[writes] = time;
  }
  const Duration to_quorum = sorted[quorum_ - 1];
  uint64_t in_quorum = 0;
  for (uint64_t rest = zones; rest != 0; rest &= rest - 1) {
    const int zone = std::countr_zero(rest);
    in_quorum |= static_cast<uint64_t>(took[zone] <= to_quorum) << zone;
  }
  call.route.quorum_zones = static_cast<uint8_t>(in_quorum);
  call.route.following_zones = static_cast<uint8_t>(zones & ~in_quorum);
  call.route.all_written = stage_.clock.now() + sorted[writes - 1];
  return to_quorum;
}

bool Storage::FinishWrite(const PublishCall& call, Topic& topic) {
  const Region& region = regions_[call.route.region];
  uint8_t written = call.route.quorum_zones;
  uint8_t following = call.route.following_zones;
  for (int zone = 0; zones_can_fail_ && zone < region.count(Region::Part::kZone); ++zone) {
    if (!region.WentDownSince(Region::Part::kZone, zone, call.route.arrived)) continue;
    written &= ~(1U << zone);
    following &= ~(1U << zone);
  }
  if (!HasAtLeast(written, quorum_)) return false;

  TopicLog& log = topic.log(region.index());
  const TopicLog::Position first = log.end();
  topic.Store(call.messages, {region.index(), call.route.forwarder, written});
  if (following == 0) return true;
  log.ForEach(first, [&](TopicLog::Position, StoredMessage& stored) { stored.message.zones |= following; });
  if (zones_can_fail_) {
    while (!following_.empty() && following_.front().done <= stage_.clock.now()) following_.PopFront();
    following_.PushBack({call.route.all_written, &topic, first, log.end(), region.index(), following});
  }
  return true;
}

bool Storage::WriteAtOnce(const Message& message, Topic& topic, int from_region,
                          const DeadLetterSource& source) {
  const int region = topic.StorageRegion(from_region);
  const uint64_t zones = topic.Zones(region) & regions_[region].up(Region::Part::kZone);
  if (topic.is_deleted() || !HasAtLeast(zones, quorum_)) return false;
  if (region != from_region) topic.meters().Count(Metric::kForwardedBytes, message.size);
  topic.Store({&message, 1}, {.region = region, .zones = static_cast<uint8_t>(zones)}, source);
  return true;
}

void Storage::LoseZones(int region, uint64_t zones, bool destroyed) {
  // A copy that was still being written has to wait for the catch-up, from whichever zone survives.
  for (uint64_t i = following_.first_number(); i != following_.end_number(); ++i) {
    FollowingWrite& write = following_[i];
    if (write.region != region || write.done <= stage_.clock.now()) continue;
    TopicLog& log = write.topic->log(region);
    for (TopicLog::Position at = log.NextKept(write.first); at < write.end; at = log.NextKept(at + 1)) {
      log[at].message.zones &= ~write.zones;
    }
    write.done = 0;
  }
  ScheduleCatchUp(region);
  if (!destroyed) return;
  for (uint64_t rest = zones; rest != 0 && stage_.observer.is_watched(); rest &= rest - 1) {
    stage_.observer.Tell({.step = Step::kZoneDestroyed, .region = region, .actor = std::countr_zero(rest)});
  }
  for (Topic& topic : topics_) Destroy(topic, region, zones);
}

void Storage::Destroy(Topic& topic, int region, uint64_t zones) {
  topic.log(region).ForEach(0, [&](TopicLog::Position position, StoredMessage& stored) {
    const bool had_copy = stored.message.zones != 0;
    stored.message.zones &= ~zones;
    if (!had_copy || stored.message.zones != 0) return;
    for (Subscription* subscription : topic.subscriptions()) subscription->LoseLastCopy({position, region});
  });
  for (Subscription* subscription : topic.subscriptions()) subscription->OnCopiesDestroyed();
}

void Storage::ScheduleCatchUp(int region) {
  stage_.clock.After<&Storage::CatchUp>(stage_.assumptions.zone_catch_up, this, int64_t{region});
}

// Each zone that has been up for long enough copies what it lacks from the others.
void Storage::CatchUp(int64_t region) {
  const int index = static_cast<int>(region);
  const uint64_t up = regions_[index].up(Region::Part::kZone);
  const uint64_t steady = regions_[index].ZonesUpSince(stage_.clock.now() - stage_.assumptions.zone_catch_up);
  for (Topic& topic : topics_) {
    topic.log(index).ForEach(0, [&](TopicLog::Position, StoredMessage& stored) {
      if ((stored.message.zones & up) != 0) stored.message.zones |= steady & topic.Zones(index);
    });
  }
}

}  // namespace pubsim
