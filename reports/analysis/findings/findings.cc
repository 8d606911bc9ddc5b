#include "reports/analysis/findings/findings.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "reports/analysis/findings/checks.h"
#include "reports/analysis/findings/revisions.h"
#include "reports/analysis/verdicts.h"

namespace pubsim {
namespace findings {
namespace {

// Causes come before their effects, which look at what has been found already.
constexpr std::array kSubscriptionChecks = {
    CheckSharedSubscription,
    CheckDeadLetterNotPermitted,
    CheckOutOfMemory,
    CheckPoisonLoop,
    CheckHotKey,
    CheckHoarding,
    CheckExtensionExhausted,
    CheckDeadlineTooShort,
    CheckStrandedMessages,
    CheckStalledKey,
    CheckPushBackoffStall,
    CheckMetastable,
    CheckUnderCapacity,
    CheckAutoscalerFlapping,
    CheckAutoscalerLag,
    CheckHealthyDeadLetters,
    CheckRetentionLoss,
    CheckDeadLetterUnread,
    CheckSubscriptionDeadlineUnused,
};

std::vector<Finding> RunAllChecks(const LoadedScenario& scenario, Dossier dossier) {
  for (const config::Topic& topic : dossier.scenario.topics) dossier.resource_names.insert(topic.name);
  for (const config::Subscription& one : dossier.scenario.subscriptions)
    dossier.resource_names.insert(one.name);
  std::vector<Finding> found;
  CheckQuotas(dossier, found);
  CheckDeadLetterLoops(dossier, found);
  const auto check_subscription = [](Case& subject) {
    for (const auto check : kSubscriptionChecks) check(subject);
  };
  std::ranges::move(CheckEachRevision(dossier, scenario.action_sets, check_subscription),
                    std::back_inserter(found));
  CheckTopicsKeepNothing(dossier, found);
  return found;
}

}  // namespace
}  // namespace findings

std::vector<Finding> FindInScenario(const LoadedScenario& scenario) {
  const Wiring wiring(scenario.config);
  return findings::RunAllChecks(scenario, {.scenario = scenario.config, .wiring = wiring});
}

std::vector<Finding> FindInRun(const LoadedScenario& scenario, const Wiring& wiring, const RunResult& run,
                               const Timeline& timeline) {
  findings::Dossier dossier{
      .scenario = scenario.config, .wiring = wiring, .measured = &run.measurements, .timeline = &timeline};
  for (size_t i = 0; i < scenario.expectations.size(); ++i) {
    const Expectation& expectation = scenario.expectations[i];
    const std::vector<Probe>& probes = expectation.measure.probes;
    if (probes.empty() || run.verdicts[i].passed || FailedByGoingWell(expectation, run.verdicts[i])) continue;
    dossier.broken.emplace(probes.front().metric, probes.front().subject);
  }
  return findings::RunAllChecks(scenario, std::move(dossier));
}

}  // namespace pubsim
