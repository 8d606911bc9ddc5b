#include "model/protocol/network.h"

#include <algorithm>

namespace pubsim {

int64_t Network::Footprint() const {
  return publishes.Footprint(&PublishCall::messages) + responses.Footprint(&Response::deliveries) +
         answers.Footprint(&LeaseCall::entries);
}

PublishCall* Network::Orphan(PublishCall* call) {
  PublishCall* orphan = publishes.Take();
  *orphan = *call;
  orphan->caller = nullptr;
  orphan->deadline = 3 * kNever;
  call->code = Code::kDeadlineExceeded;
  clock_.At<&Publishing::OnPublished>(call->deadline, call->caller, call);
  return orphan;
}

void Network::Reply(PublishCall* call, Code code, Duration extra) {
  if (call->caller == nullptr) {
    publishes.Return(call);
    return;
  }
  const Time arrival = clock_.now() + extra + call->link->Trip(config::Call::kPublishReply, call->luck);
  call->code = arrival < call->deadline ? code : Code::kDeadlineExceeded;
  clock_.At<&Publishing::OnPublished>(std::min(arrival, call->deadline), call->caller, call);
}

void Network::Send(LeaseCall* call, SubscriptionService* service) {
  // A nack is a modack of 0 (LEASE-4).
  const bool is_modack = call->kind == LeaseCall::Kind::kModack || call->kind == LeaseCall::Kind::kNack;
  const Duration trip = call->link->Trip(is_modack ? config::Call::kModack : config::Call::kAck, call->luck);
  if (trip >= kLostTrip) [[unlikely]] {
    call->code = Code::kDeadlineExceeded;
    clock_.After<&Answerer::OnAnswered>(kCallTimeout, call->caller, call);
    return;
  }
  service->Foresee(*call);
  clock_.After<&SubscriptionService::Answer>(trip + (call->to_another_region ? between_regions_ : 0), service,
                                             call);
}

void Network::Reply(LeaseCall* call) {
  if (!call->wants_reply && call->code == Code::kOk) {
    answers.Return(call);
    return;
  }
  const Duration trip = call->link->QuietTrip(call->luck) + (call->to_another_region ? between_regions_ : 0);
  clock_.After<&Answerer::OnAnswered>(trip, call->caller, call);
}

Link::Link(const Network& network, RandomKey key, int region) : network_(network), region_(region) {
  for (size_t i = 0; i < keys_.size(); ++i) keys_[i] = key.For("link").For(i);
}

Duration Link::Disturb(config::Call call, uint64_t luck, Duration trip) const {
  const Time now = network_.clock_.now();
  for (Disturbance* disturbance : faults_) {
    const config::Fault& fault = *disturbance->fault;
    if (!fault.calls.empty() && std::ranges::count(fault.calls, call) == 0) continue;
    ++disturbance->affected;
    const RandomKey key = disturbance->key.For(static_cast<uint64_t>(call)).For(luck);
    const double strength = disturbance->Strength(now);
    if (key.Chance(0, fault.loss * strength)) return kLostTrip;
    trip = std::min(kLostTrip, trip + ToDuration(fault.delay.Quantile(key.Unit(1)) * strength));
  }
  return trip;
}

}  // namespace pubsim
