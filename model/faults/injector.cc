// Faults come into force, and are lifted.
#include "model/faults/injector.h"

#include <algorithm>
#include <bit>

namespace pubsim {
namespace {

// A fault's draws depend on what it is and when, not on its place in the list.
RandomKey KeyOfFault(RandomKey seed, const config::Fault& fault) {
  return seed.For("fault")
      .For(static_cast<uint64_t>(fault.type))
      .For(fault.at)
      .For(fault.name)
      .For(fault.topic + fault.subscription + fault.publisher + fault.consumer + fault.dependency);
}

Impact Until(Time now, Impact impact) {
  for (Span& span : impact.spans) span.to = std::min(span.to, now);
  return impact;
}

}  // namespace

Injector::Injector(Stage& stage, Broker& broker, ClientSide& clients)
    : stage_(stage),
      broker_(broker),
      clients_(clients),
      publisher_named_(stage.scenario.publishers),
      consumer_named_(stage.scenario.consumers) {
  for (int i = 0; i < std::ssize(stage.scenario.actions); ++i) actions_.emplace_back(stage.observer, i);
  for (const config::Fault& fault : stage.scenario.faults) {
    injections_.push_back({.disturbance = {.fault = &fault, .key = KeyOfFault(stage.seed, fault)}});
  }
}

void Injector::Start() {
  const std::vector<config::Action>& actions = stage_.scenario.actions;
  std::vector<const config::Action*> first_change(stage_.scenario.subscriptions.size());
  for (const config::Action& action : actions) {
    if (action.type != config::ActionType::kCreateSubscription &&
        action.type != config::ActionType::kDeleteSubscription)
      continue;
    const config::Action*& first = first_change[stage_.subscription_named(action.subscription)];
    if (first == nullptr || action.at < first->at) first = &action;
  }
  for (int i = 0; i < std::ssize(first_change); ++i) {
    if (first_change[i] != nullptr && first_change[i]->type == config::ActionType::kCreateSubscription)
      continue;
    broker_.subscription(i).Create().IgnoreError();  // Nothing is there yet to refuse it.
  }
  for (size_t i = 0; i < injections_.size(); ++i) agenda_.push({stage_.scenario.faults[i].at, false, i});
  for (int64_t i = 0; i < std::ssize(actions); ++i) stage_.clock.At<&Injector::Act>(actions[i].at, this, i);
}

void Injector::MakeNextChange() {
  const auto [now, ends, index] = agenda_.top();
  agenda_.pop();
  Injection& injection = injections_[index];
  const config::Fault& fault = *injection.disturbance.fault;
  if (!ends) {
    injection.disturbance.since = now;
    injection.disturbance.left = fault.count.value_or(0);
    injection.spans.push_back({now, now + fault.length});
    agenda_.push({now + fault.length, true, index});
  } else if (fault.every > 0) {
    agenda_.push({injection.disturbance.since + fault.every, false, index});
  }
  Apply(injection, !ends);
}

void Injector::Apply(Injection& injection, bool in_force) {
  using enum config::FaultType;
  Disturbance& disturbance = injection.disturbance;
  const config::Fault& fault = *disturbance.fault;
  const auto set = [&](Disturbances& disturbances) { disturbances.Set(&disturbance, in_force); };
  const auto publisher = [&]() -> Publisher& {
    return clients_.publishers[publisher_named_(fault.publisher)];
  };
  const auto dependency = [&]() -> Dependency& {
    return clients_.dependencies[stage_.dependency_named(fault.dependency)];
  };
  const auto subscription = [&]() -> Subscription& {
    return broker_.subscription(stage_.subscription_named(fault.subscription));
  };
  switch (fault.type) {
    case kZoneLoss:
    case kRegionLoss:
      return ApplyToRegion(injection, Region::Part::kZone, in_force);
    case kAssignmentOutage:
      return ApplyToRegion(injection, Region::Part::kAssignment, in_force);
    case kRouterLoss:
      return ApplyToRegion(injection, Region::Part::kRouter, in_force);
    case kForwarderCrash:
      return ApplyToRegion(injection, Region::Part::kForwarder, in_force);
    case kSlowStorage:
      for (uint64_t zones = ChooseParts(injection, Region::Part::kZone); zones != 0; zones &= zones - 1) {
        set(broker_.region(stage_.region_named(fault.region)).slow_storage(std::countr_zero(zones)));
      }
      return;
    case kNetwork:
      return set((fault.consumer.empty() ? publisher().link()
                                         : clients_.consumers[consumer_named_(fault.consumer)].link())
                     .faults());
    case kSlowConsumer:
    case kConsumerCrash:
    case kConsumerPause:
    case kHandlerErrors:
      return ApplyToConsumer(disturbance, in_force);
    case kPoison:
      return set(broker_.topic(stage_.topic_named(fault.topic)).poison());
    case kInvalidMessages:
      return set(publisher().invalid_messages());
    case kTrafficSpike:
      set(publisher().spikes());
      return publisher().FollowSpikes();
    case kDependencyOutage:
      set(dependency().outages());
      return dependency().OnOutagesChanged();
    case kSlowDependency:
      return set(dependency().slowdowns());
    case kDuplicateDelivery:
      return set(subscription().duplicate_deliveries());
    case kMissingPermission:
      return set(subscription().missing_permissions());
    case kDestinationError:
      return set(subscription().destination_errors());
  }
}

// The zone that a fault names, or all of them; or its `count` of the routers or forwarders that are up.
uint64_t Injector::ChooseParts(const Injection& injection, Region::Part part) {
  const config::Fault& fault = *injection.disturbance.fault;
  const int region = stage_.region_named(fault.region);
  if (part == Region::Part::kAssignment) return 1;
  if (part == Region::Part::kZone) {
    const std::vector<std::string>& zones = stage_.scenario.cluster.regions[region].zones;
    const auto named = std::ranges::find(zones, fault.zone);
    return named == zones.end() ? (uint64_t{1} << zones.size()) - 1 : uint64_t{1} << (named - zones.begin());
  }
  const uint64_t up = broker_.region(region).up(part);
  uint64_t spared = up;
  for (int64_t i = 0; i < fault.count.value_or(1) && spared != 0; ++i) {
    spared ^= uint64_t{1} << PickBit(spared, injection.disturbance.key.For(injection.spans.size()).Bits(i));
  }
  return up & ~spared;
}

void Injector::ApplyToRegion(Injection& injection, Region::Part part, bool in_force) {
  const config::Fault& fault = *injection.disturbance.fault;
  const int region = stage_.region_named(fault.region);
  if (in_force) {
    injection.nodes = ChooseParts(injection, part);
    injection.disturbance.affected += std::popcount(injection.nodes);
    broker_.TakeDown(region, part, injection.nodes, fault.destroy);
  } else {
    broker_.BringUp(region, part, injection.nodes);
  }
  if (part != Region::Part::kZone) return;
  const auto tell = [&](ZonePlacement& placement) {
    if (placement.region() == region) placement.SetZonesUp(broker_.region(region).up(part));
  };
  for (Publisher& publisher : clients_.publishers) tell(publisher.placement());
  for (Consumer& consumer : clients_.consumers) tell(consumer.placement());
}

void Injector::ApplyToConsumer(Disturbance& disturbance, bool in_force) {
  const config::Fault& fault = *disturbance.fault;
  Consumer& consumer = clients_.consumers[consumer_named_(fault.consumer)];
  // "All" takes in replicas that are added later.
  const bool takes_all = !fault.replicas.count && fault.replicas.share >= 1;
  if (in_force)
    disturbance.replicas =
        takes_all ? config::kUnlimited : CountOf(fault.replicas, consumer.wanted_replicas());
  if (fault.type == config::FaultType::kSlowConsumer) {
    consumer.slowdowns().Set(&disturbance, in_force);
  } else if (fault.type == config::FaultType::kHandlerErrors) {
    consumer.handler_errors().Set(&disturbance, in_force);
  } else {
    (fault.type == config::FaultType::kConsumerCrash ? consumer.crashes() : consumer.pauses())
        .Set(&disturbance, in_force);
    consumer.Reconcile();
  }
}

void Injector::Report(Measurements& measurements) const {
  for (const Injection& injection : injections_) {
    measurements.faults.push_back(Until(measurements.now, {injection.disturbance.affected, injection.spans}));
  }
  for (const ActionRecord& record : actions_)
    measurements.actions.push_back(Until(measurements.now, record.impact));
}

}  // namespace pubsim
