#include "reports/analysis/findings/revisions.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "model/config/name_index.h"
#include "reports/analysis/findings/advice.h"
#include "scenarios/format/catalogue.h"
#include "scenarios/format/loader.h"
#include "scenarios/format/units.h"

namespace pubsim::findings {
namespace {

// An action that changed a subscription or one of its consumers.
struct Amendment {
  size_t place = 0;  // In `actions`.
  const config::Action* action = nullptr;
  Value set;

  // Whether the path leads into the consumer or subscription that it changed.
  bool Covers(const Path& path) const {
    return path.size() > 2 &&
           (action->deployed ? path[0] == "consumers" && path[1] == action->consumer
                             : path[0] == "subscriptions" && path[1] == action->subscription);
  }
  // The key as this action would spell it.
  Path Spelled(Path key) const {
    if (key == Path{"ack_deadline"} && set.Find("ack_deadline_seconds") != nullptr)
      return {"ack_deadline_seconds"};
    return key;
  }
};

// By subscription, in the order of time.
std::vector<std::vector<Amendment>> ListAmendments(const Dossier& dossier,
                                                   std::span<const Value> action_sets) {
  const config::Scenario& scenario = dossier.scenario;
  const config::NameIndex subscription_named(scenario.subscriptions);
  std::vector<std::vector<Amendment>> amendments(scenario.subscriptions.size());
  for (size_t place = 0; place < action_sets.size(); ++place) {
    const config::Action& action = scenario.actions[place];
    const bool was_refused = dossier.measured != nullptr && !dossier.measured->actions[place].refusal.empty();
    if (action_sets[place].entries().empty() || action.at >= scenario.duration || was_refused) continue;
    amendments[subscription_named(action.deployed ? action.deployed->subscription : action.subscription)]
        .push_back({place, &action, action_sets[place]});
  }
  for (std::vector<Amendment>& list : amendments)
    std::ranges::stable_sort(list, {}, [](const Amendment& one) { return one.action->at; });
  return amendments;
}

// What the case has at this path of its subscription or of one of its consumers.
Value PresentValue(const Case& subject, const Path& path) {
  LoadedScenario part = {.config = {.subscriptions = {subject.subscription()}}};
  for (const int index : subject.consumers()) part.config.consumers.push_back(subject.consumer(index));
  const Value tree = ResolvedTree(part);
  const Value* value = tree.FindPath(path);
  return value != nullptr ? *value : Value();
}

// Whether a later value goes at least as far from the present one as the remedy does.
bool GoesAsFar(const Case& subject, const Path& path, const Value& remedy, const Path& later_key,
               const Value& later) {
  Path later_path = {path[0], path[1]};
  later_path.insert(later_path.end(), later_key.begin(), later_key.end());
  const auto size = [](const Path& at, const Value& value) {
    const FieldInfo* field = FindField(at);
    return field == nullptr ? std::nullopt : MagnitudeOf(*field, value);
  };
  const std::optional<double> wanted = size(path, remedy);
  const std::optional<double> reached = size(later_path, later);
  if (!wanted || !reached) return remedy == later;
  return *wanted < size(path, PresentValue(subject, path)).value_or(0) ? *reached <= *wanted
                                                                       : *reached >= *wanted;
}

// The amendments that a setting must be made in: the last of those `made` that decides it, or else null for
// the scenario's own key; and each later one that would undo it.
std::vector<const Amendment*> HomesOf(const Setting& setting, const Case& subject,
                                      std::span<const Amendment> amendments, size_t made) {
  const Path path = ParsePath(setting.path).value_or(Path());
  std::vector<const Amendment*> homes = {nullptr};
  for (size_t i = 0; i < amendments.size(); ++i) {
    const Amendment& amendment = amendments[i];
    if (!amendment.Covers(path)) continue;
    if (const FieldInfo* field = FindField({path[0], path[1], path[2]}); field != nullptr && field->fixed)
      break;
    const Path key = amendment.Spelled({path.begin() + 2, path.end()});
    if (i < made) {
      // Another client brings other defaults, and takes other keys.
      if (amendment.set.Find(key.front()) != nullptr || amendment.set.Find("client") != nullptr)
        homes.front() = &amendment;
    } else if (const Value* later = amendment.set.FindPath(key);
               later != nullptr && !GoesAsFar(subject, path, Value::Scalar(setting.value), key, *later)) {
      homes.push_back(&amendment);
    }
  }
  return homes;
}

void Rehouse(Finding& finding, const Case& subject, std::span<const Amendment> amendments, size_t made) {
  const std::map<std::string, std::string> advice_on = std::exchange(finding.advice_on, {});
  for (const Setting& setting : std::exchange(finding.remedy, {})) {
    for (const Amendment* home : HomesOf(setting, subject, amendments, made)) {
      Setting moved = setting;
      if (home != nullptr) {
        const Path path = *ParsePath(setting.path);
        const Path key = home->Spelled({path.begin() + 2, path.end()});
        moved.path = fmt::format("actions.{}.set.{}", home->place, FormatPath(key));
        if (key.front() != path[2]) moved.value = FormatNumber(ToSeconds(*ParseDuration(setting.value)));
      }
      if (advice_on.contains(setting.path)) finding.advice_on[moved.path] = advice_on.at(setting.path);
      Change(finding, std::move(moved));
    }
  }
}

// The findings of one subscription's revisions. Most checks read the totals of the whole run, so each
// revision may find the same trouble.
class Docket {
 public:
  void Add(std::vector<Finding> found, Span in_force) {
    const size_t of_earlier_revisions = timely_.size();
    for (Finding& finding : found) {
      if (finding.moment && !in_force.Contains(*finding.moment)) {
        untimely_.push_back(std::move(finding));
        continue;
      }
      if (finding.moment) explained_.push_back(in_force);
      if (!HasLike(std::span(timely_).first(of_earlier_revisions), finding))
        timely_.push_back(std::move(finding));
    }
  }

  // Another revision's finding stands if the one in force at its moment explains nothing: a lease expires
  // after the replica that held it has been replaced.
  std::vector<Finding> Close() && {
    for (Finding& finding : untimely_) {
      const auto explains = [&finding](Span span) { return span.Contains(*finding.moment); };
      if (!HasLike(timely_, finding) && std::ranges::none_of(explained_, explains))
        timely_.push_back(std::move(finding));
    }
    return std::move(timely_);
  }

 private:
  static bool HasLike(std::span<const Finding> findings, const Finding& finding) {
    return std::ranges::any_of(findings, [&finding](const Finding& other) {
      return other.code == finding.code && other.subject == finding.subject;
    });
  }

  std::vector<Finding> timely_;
  std::vector<Finding> untimely_;
  std::vector<Span> explained_;
};

// Makes the nth amendment of each subscription that has so many.
void Amend(config::Scenario& scenario, std::span<const std::vector<Amendment>> amendments, size_t nth) {
  const config::NameIndex consumer_named(scenario.consumers);
  for (size_t i = 0; i < amendments.size(); ++i) {
    if (nth >= amendments[i].size()) continue;
    const config::Action& action = *amendments[i][nth].action;
    if (action.deployed) scenario.consumers[consumer_named(action.consumer)] = *action.deployed;
    if (action.updated) scenario.subscriptions[i] = *action.updated;
  }
}

}  // namespace

std::vector<Finding> CheckEachRevision(const Dossier& dossier, std::span<const Value> action_sets,
                                       absl::FunctionRef<void(Case&)> check) {
  const std::vector<std::vector<Amendment>> amendments = ListAmendments(dossier, action_sets);
  std::vector<Docket> dockets(amendments.size());
  // Gives whether any subscription has a further revision.
  const auto check_all = [&](const Dossier& revised, size_t made) {
    bool has_more = false;
    for (size_t i = 0; i < amendments.size(); ++i) {
      const std::vector<Amendment>& own = amendments[i];
      if (made > own.size()) continue;
      const bool is_last = made == own.size();
      has_more |= !is_last;
      const Span in_force = {made == 0 ? 0 : own[made - 1].action->at,
                             is_last ? kNever : own[made].action->at};
      if (in_force.from == in_force.to) continue;
      Case subject(revised, static_cast<int>(i), is_last);
      check(subject);
      std::vector<Finding> found = subject.TakeFindings();
      if (!own.empty()) {
        for (Finding& finding : found) Rehouse(finding, subject, own, made);
      }
      dockets[i].Add(std::move(found), in_force);
    }
    return has_more;
  };
  if (check_all(dossier, 0)) {
    config::Scenario scenario = dossier.scenario;
    for (size_t made = 1;; ++made) {
      Amend(scenario, amendments, made - 1);
      const Wiring wiring(scenario);
      if (!check_all(
              {scenario, wiring, dossier.measured, dossier.timeline, dossier.broken, dossier.resource_names},
              made)) {
        break;
      }
    }
  }
  std::vector<Finding> standing;
  for (Docket& docket : dockets) std::ranges::move(std::move(docket).Close(), std::back_inserter(standing));
  return standing;
}

}  // namespace pubsim::findings
