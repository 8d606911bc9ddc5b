#include "model/clients/push_url.h"

#include <algorithm>

namespace pubsim {

PushUrl::PushUrl(Stage& stage, int subscription, SubscriptionService& service)
    : stage_(stage),
      subscription_(subscription),
      service_(service),
      link_(stage.network, stage.seed.For("url").For(stage.scenario.subscriptions[subscription].name), 0) {}

void PushUrl::Add(Consumer* fleet) {
  fleets_.push_back(fleet);
  fleet->ServeAt(this);
}

int PushUrl::Avoid(uint64_t regions) {
  const auto is_avoided = [&](int region) { return ((regions >> region) & 1) != 0; };
  has_left_out_ |=
      std::erase_if(fleets_, [&](Consumer* fleet) { return is_avoided(fleet->link().region()); }) > 0;
  if (!fleets_.empty()) return fleets_.front()->link().region();
  return has_left_out_ || is_avoided(0) ? -1 : 0;
}

Consumer* PushUrl::Choose(uint64_t luck) const {
  if (fleets_.size() == 1) return fleets_.front();
  // A fleet that has scaled to zero still gets a request now and then, which wakes it.
  const auto weight = [](const Consumer* fleet) {
    return fleet->is_on_duty() ? std::max<int64_t>(1, 1'000 * fleet->wanted_replicas()) : 0;
  };
  int64_t total = 0;
  for (const Consumer* fleet : fleets_) total += weight(fleet);
  auto draw = static_cast<int64_t>(ToBelow(luck, total));
  for (Consumer* fleet : fleets_) {
    draw -= weight(fleet);
    if (draw < 0) return fleet;
  }
  return nullptr;
}

bool PushUrl::Post(Response* request, int from_region) {
  const Delivery& delivery = request->deliveries.front();
  Consumer* fleet = Choose(delivery.luck);
  if (fleet == nullptr) {
    Reject(request, kServiceUnavailable, link_);
    return false;
  }
  const Duration trip = fleet->link().Trip(config::Call::kDelivery, delivery.luck);
  if (trip >= kLostTrip) {
    stage_.observer.book(subscription_).Abandoned(delivery.message);
    stage_.network.responses.Return(request);
    return false;
  }
  request->ordered = request->exactly_once = false;
  request->from_another_region = fleet->link().region() != from_region;
  stage_.clock.After<&Consumer::OnRequest>(
      trip + (request->from_another_region ? stage_.network.between_regions() : 0), fleet, request);
  return request->from_another_region;
}

void PushUrl::Reject(Response* request, int status, Link& link) {
  const Delivery& delivery = request->deliveries.front();
  stage_.observer.book(subscription_).Abandoned(delivery.message);
  LeaseCall* reply = stage_.network.answers.Take();
  *reply = {.entries = {{delivery.ack_id, request->sent, 0}},
            .kind = LeaseCall::Kind::kPushReply,
            .to_another_region = request->from_another_region,
            .handler_ran = false,
            .http_status = status,
            .luck = delivery.luck,
            .link = &link,
            .caller = this};
  stage_.network.responses.Return(request);
  stage_.network.Send(reply, &service_);
}

// A rejection that was lost on its way.
void PushUrl::OnAnswered(LeaseCall* call) { stage_.network.answers.Return(call); }

}  // namespace pubsim
