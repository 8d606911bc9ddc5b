// What the loss of a router, a forwarder or a zone does to a subscription (ARCH-16, ARCH-17).
#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "model/broker/subscription.h"

namespace pubsim {

// The region and the number of the forwarder that holds a message's latest lease.
std::pair<int, int> Subscription::ForwarderOf(const Ticket& ticket) {
  const Outlet& outlet = outlets_[ticket.outlet];
  if (outlet.IsClient()) return {outlet.region, outlet.assignment.forwarder};
  const int forwarders = regions_[ticket.region].count(Region::Part::kForwarder);
  return {ticket.region, static_cast<int>(ToBelow(key_.Bits(ticket.position), forwarders))};
}

void Subscription::OnLosses(int region, const Region::Losses& losses) {
  // Exactly-once state survives a forwarder.
  if (losses.forwarders != 0 && !IsExactlyOnce()) {
    for (uint32_t slot = 0; slot < tickets_.extent(); ++slot) {
      if (tickets_[slot].state != Ticket::State::kLeased) continue;
      const auto [held_in, forwarder] = ForwarderOf(tickets_[slot]);
      if (held_in != region || !HasBit(losses.forwarders, forwarder)) continue;
      EndLease(slot, Step::kRevoked);
      Requeue(slot);
    }
    ForgetAcks(region, losses.forwarders);
  }
  for (uint32_t slot = 0; slot < outlets_.extent(); ++slot) {
    const Outlet& outlet = outlets_[slot];
    if (!outlet.is_open || !outlet.IsClient() || outlet.region != region) continue;
    if (HasBit(losses.forwarders, outlet.assignment.forwarder)) {
      Disconnect(slot, Code::kUnavailable, stage_.assumptions.reassignment);
    } else if (HasBit(losses.routers, outlet.router)) {
      Disconnect(slot, Code::kUnavailable);
    }
  }
}

void Subscription::OnRecovery() {
  for (const uint32_t slot : std::exchange(unreachable_, {})) {
    if (tickets_[slot].state == Ticket::State::kUnreachable) Requeue(slot);
  }
  Wake();
}

void Subscription::LoseLastCopy(Place place) {
  if (backlog_.Contains(place)) Drop(place, DropReason::kStorageLoss);
}

void Subscription::RememberAck(const Ticket& ticket) {
  DropOldAcks(clock_.now() - stage_.assumptions.forgotten_acks);
  const auto [region, forwarder] = ForwarderOf(ticket);
  backlog_.log(ticket.region).Hold(ticket.position);
  recent_acks_.PushBack({clock_.now(), ticket.place(), ticket.deliveries, region, forwarder});
}

void Subscription::DropOldAcks(Time before) {
  while (!recent_acks_.empty() && recent_acks_.front().time <= before) {
    const Place place = recent_acks_.PopFront().place;
    backlog_.log(place.region).Release(place.position);
  }
}

void Subscription::ForgetAcks(int region, uint64_t forwarders) {
  DropOldAcks(clock_.now() - stage_.assumptions.forgotten_acks);
  absl::flat_hash_set<std::pair<uint64_t, int>> cascading;  // ORD-4: the later acks of these keys go too.
  for (uint64_t i = recent_acks_.first_number(); i != recent_acks_.end_number(); ++i) {
    const RecentAck ack = recent_acks_[i];
    const Message& message = backlog_[ack.place].message;
    const std::pair key(message.topic_wide_key(), ack.place.region);
    const bool is_forgotten = ack.forwarder_region == region && HasBit(forwarders, ack.forwarder);
    if (!(is_forgotten || cascading.contains(key)) || message.zones == 0) continue;
    if (HoldsKeysBack() && message.has_key()) cascading.insert(key);
    if (backlog_.Contains(ack.place)) continue;
    Replay(ack.place, is_forgotten ? ReplayReason::kForgottenAck : ReplayReason::kCascade);
    Track(ack.place, ack.deliveries);
  }
}

}  // namespace pubsim
