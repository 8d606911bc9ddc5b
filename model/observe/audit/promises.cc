#include "model/observe/audit/promises.h"

#include <algorithm>
#include <cstddef>
#include <string>

#include "model/config/name_index.h"

namespace pubsim::audit {
namespace {

void WeakenBy(const config::Subscription& version, const config::Assumptions& assumptions,
              Promises& promises) {
  promises.retention = std::min(promises.retention, version.message_retention_duration);
  promises.expiration_ttl = std::min(promises.expiration_ttl, version.expiration_ttl);
  config::RetryPolicy retry = version.retry_policy.value_or(config::RetryPolicy{0, 0});
  if (version.retry_policy && retry.minimum_backoff == 0) retry.minimum_backoff = assumptions.retry_base;
  promises.minimum_backoff = std::min(promises.minimum_backoff, retry.minimum_backoff);
  promises.maximum_backoff = std::min(promises.maximum_backoff, retry.maximum_backoff);
  if (const auto& policy = version.dead_letter_policy) {
    promises.max_delivery_attempts = std::min(promises.max_delivery_attempts, policy->max_delivery_attempts);
  }
  promises.ordered &= version.enable_message_ordering && !version.cloud_storage_config;  // ORD-13
  promises.pushes &= version.push_config.has_value();
  promises.refuses_late_acks &= version.enable_exactly_once_delivery;
  promises.exactly_once &= version.enable_exactly_once_delivery;
}

// Follows one subscription's creates, deletes and detaches, which are in order of time.
void TraceExistence(const std::vector<const config::Action*>& actions, Promises& promises) {
  const auto first = std::ranges::find_if(actions, [](const config::Action* action) {
    return action->type == config::ActionType::kCreateSubscription ||
           action->type == config::ActionType::kDeleteSubscription;
  });
  promises.exists_at_first =
      first == actions.end() || (*first)->type == config::ActionType::kDeleteSubscription;
  bool holds_name = promises.exists_at_first;  // A detached one does, so it cannot be created again (RET-7).
  for (const config::Action* action : actions) {
    if (action->type == config::ActionType::kCreateSubscription && !holds_name) {
      holds_name = true;
      promises.changes.push_back({action->at, true});
    } else if (action->type == config::ActionType::kDeleteSubscription) {
      holds_name = false;
      promises.changes.push_back({action->at, false});
    } else if (action->type == config::ActionType::kDetachSubscription) {
      promises.changes.push_back({action->at, false});
    }
  }
}

void ApplyActions(const config::Scenario& scenario, const config::NameIndex& subscriptions,
                  std::vector<Promises>& all) {
  std::vector<std::vector<const config::Action*>> actions(all.size());
  for (const config::Action& action : scenario.actions) {
    const int index = subscriptions(action.subscription);
    if (index < 0) continue;
    actions[index].push_back(&action);
    if (!action.updated) continue;
    WeakenBy(*action.updated, scenario.assumptions, all[index]);
    // ORD-13: a switch of an ordered subscription to or from Cloud Storage cuts backoffs short.
    const config::Subscription& first = scenario.subscriptions[index];
    if (first.enable_message_ordering &&
        first.cloud_storage_config.has_value() != action.updated->cloud_storage_config.has_value())
      all[index].minimum_backoff = all[index].maximum_backoff = 0;
  }
  for (size_t i = 0; i < all.size(); ++i) {
    std::ranges::stable_sort(actions[i], {}, &config::Action::at);
    TraceExistence(actions[i], all[i]);
  }
}

}  // namespace

std::vector<Promises> PromisesOf(const config::Scenario& scenario) {
  const config::NameIndex topics(scenario.topics);
  const config::NameIndex subscriptions(scenario.subscriptions);
  std::vector<Promises> all(scenario.subscriptions.size());
  for (size_t i = 0; i < all.size(); ++i) {
    all[i].topic = topics(scenario.subscriptions[i].topic);
    WeakenBy(scenario.subscriptions[i], scenario.assumptions, all[i]);
  }
  ApplyActions(scenario, subscriptions, all);

  std::vector<bool> deleted(scenario.topics.size());
  for (const config::Action& action : scenario.actions) {
    if (action.type == config::ActionType::kDeleteTopic) deleted[topics(action.topic)] = true;
  }
  for (Promises& promises : all) {
    if (deleted[promises.topic]) continue;
    const Duration by_topic = scenario.topics[promises.topic].message_retention_duration.value_or(0);
    promises.retention = std::max(promises.retention, by_topic);
  }

  std::vector<const std::string*> region_of(all.size());
  for (const config::Consumer& consumer : scenario.consumers) {
    const int index = subscriptions(consumer.subscription);
    if (region_of[index] != nullptr && *region_of[index] != consumer.placement.region) {
      all[index].exactly_once = false;
    }
    region_of[index] = &consumer.placement.region;
  }
  return all;
}

}  // namespace pubsim::audit
