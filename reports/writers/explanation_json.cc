#include "reports/writers/explanation_json.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "reports/analysis/run_comparison.h"
#include "reports/writers/run_json.h"

namespace pubsim {
namespace {

using nlohmann::ordered_json;

ordered_json VerdictsToJson(const RunResult& run) {
  ordered_json list = ordered_json::array();
  for (const Verdict& verdict : run.verdicts) list.push_back(ToJson(verdict));
  return list;
}

ordered_json TrialToJson(const RunResult& before, const RemedyTrial& trial) {
  if (trial.settings.empty()) return nullptr;
  ordered_json json = {
      {"settings", ToJson(trial.settings)}, {"advice", trial.advice}, {"cleared", trial.cleared}};
  if (!trial.after) {
    json["failure"] = trial.failure;
    return json;
  }
  json["passed"] = trial.after->Passed();
  json["expectations"] = VerdictsToJson(*trial.after);
  for (const size_t place : trial.outgrown) json["expectations"][place]["expects_trouble"] = true;
  json["findings"] = ordered_json::array();
  for (const Finding& finding : trial.after->findings)
    json["findings"].push_back({{"code", finding.code}, {"subject", finding.subject}});
  json["changes"] = ordered_json::array();
  for (const RunComparison::Difference& row : CompareRuns({&before, 1}, {&*trial.after, 1}).differences) {
    json["changes"].push_back(
        {{"name", row.name}, {"before", JsonNumber(row.means[0])}, {"after", JsonNumber(row.means[1])}});
  }
  return json;
}

}  // namespace

std::string ExplanationJson(const Explanation& explanation) {
  const RunResult& run = explanation.run;
  ordered_json findings = ordered_json::array();
  for (size_t i = 0; i < run.findings.size(); ++i) {
    findings.push_back(ToJson(run.findings[i]));
    findings.back()["trial"] =
        i < explanation.trials.size() ? TrialToJson(run, explanation.trials[i]) : ordered_json();
  }
  return JsonText(
      {{"scenario", run.scenario},
       {"seed", run.seed},
       {"version", run.version},
       {"fingerprint", FingerprintText(run.measurements.fingerprint)},
       {"passed", run.Passed()},
       {"expectations", VerdictsToJson(run)},
       {"findings", std::move(findings)},
       {"together", explanation.together ? TrialToJson(run, *explanation.together) : ordered_json()}});
}

std::string StoryJson(const MessageStory& story) {
  ordered_json steps = ordered_json::array();
  for (const LifeStep& step : story.steps) {
    steps.push_back({{"time", JsonNumber(ToSeconds(step.time))},
                     {"kind", NameOf(step.kind)},
                     {"subject", step.subject},
                     {"text", step.text}});
  }
  return JsonText({{"scenario", story.scenario},
                   {"seed", story.seed},
                   {"message", story.message},
                   {"reason", story.reason},
                   {"complete", !story.was_cut},
                   {"steps", std::move(steps)}});
}

}  // namespace pubsim
