// The changes that findings recommend. Each adds its settings to a finding, and a sentence to its advice.
#pragma once

#include <string>
#include <string_view>

#include "reports/analysis/findings/advice.h"
#include "reports/analysis/findings/dossier.h"
#include "reports/analysis/findings/workload.h"

namespace pubsim::findings {

inline constexpr double kTargetLoad = 0.7;  // Of the capacity that a remedy provides.

std::string WholeText(double count);        // Rounded up.
std::string RoundDuration(double seconds);  // Rounded up to a figure that a person would choose.

// Leases no more than a replica can finish in a quarter of `patience` seconds, if it ever leased more.
void LimitPrefetch(Finding& finding, const Case& subject, int consumer, double patience);
// The same for a given number of messages.
void LimitPrefetchTo(Finding& finding, const Case& subject, int consumer, double limit);
void UseOneStream(Finding& finding, const config::Consumer& consumer);
// Makes leases last as long as the work does, by whichever settings this client obeys.
void FitLeasesToWork(Finding& finding, const Case& subject);

// At least so many replicas throughout. False if there always were.
bool RaiseReplicas(Finding& finding, const Case& subject, int consumer, double replicas);
// Enough for the peak arrival rate, by arithmetic.
bool SizeFleet(Finding& finding, const Case& subject);

void AddRetryPolicy(Finding& finding, const Case& subject);
// Points the subscription at a new dead-letter topic, which has a subscription.
void AddDeadLetterTopic(Finding& finding, const Dossier& dossier, const config::Subscription& subscription);
void AddSubscription(Finding& finding, const Dossier& dossier, const std::string& topic,
                     std::string_view suffix);
// Takes these out of the subscription's `missing_permissions`. False if none is there.
bool Grant(Finding& finding, const config::Subscription& subscription,
           std::initializer_list<config::Permission> permissions);

// As a YAML value.
std::string NameValue(const std::string& name);

}  // namespace pubsim::findings
