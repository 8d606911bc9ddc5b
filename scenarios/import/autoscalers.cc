#include "scenarios/import/autoscalers.h"

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "fmt/core.h"
#include "scenarios/format/units.h"

namespace pubsim::importing {
namespace {

// One metric of an autoscaler, or one trigger.
struct ScalingSignal {
  std::string description;
  ResourceId subscription;    // Without a name, if it watches none.
  Value backlog_per_replica;  // Null unless it is the backlog, divided by the replicas.
};

// Terraform's provider and the older API versions have their own names for some fields.
const Value& Either(const Value& one, const Value& other) { return one.IsNull() ? other : one; }

Value OrDefault(const Value& value, const char* fallback) {
  return value.IsNull() ? Value::Scalar(fallback) : value;
}

// In these two, what cannot be read is left as it is, for the loader to report.
Value SecondsAsDuration(const Value& seconds) {
  const absl::StatusOr<Duration> duration = ParseDuration(seconds.text() + "s");
  return duration.ok() ? Value::Scalar(FormatDuration(*duration), seconds.position()) : seconds;
}

Value QuantityAsNumber(const Value& quantity) {
  constexpr std::array<std::pair<std::string_view, double>, 7> kThousandths = {
      {{"m", 1}, {"k", 1e6}, {"M", 1e9}, {"G", 1e12}, {"Ki", 1024e3}, {"Mi", 1048576e3}, {"", 1e3}}};
  const std::string_view text = quantity.text();
  const auto& [suffix, thousandths] =
      *std::ranges::find_if(kThousandths, [text](const auto& unit) { return text.ends_with(unit.first); });
  const absl::StatusOr<double> number = ParseNumber(text.substr(0, text.size() - suffix.size()));
  return number.ok() ? Value::Scalar(FormatNumber(*number * thousandths / 1e3), quantity.position())
                     : quantity;
}

Value InLowerCase(const Value& word) {
  return Value::Scalar(absl::AsciiStrToLower(word.text()), word.position());
}

void AddDirection(const Value& rules, const std::string& key, Value& autoscale) {
  if (const Value& window = rules["stabilization_window_seconds"]; !window.IsNull()) {
    autoscale.Set(key + "_after", SecondsAsDuration(window));
  }
  Value limits;
  for (const Value& policy : ItemsOf(Either(rules["policies"], rules["policy"]))) {
    Value policies = limits["policies"];
    policies.Append(Value::MapOf({{"type", InLowerCase(policy["type"])},
                                  {"value", policy["value"]},
                                  {"period", SecondsAsDuration(policy["period_seconds"])}}));
    limits.Set("policies", policies);
  }
  if (rules["select_policy"].IsScalar()) limits.Set("select", InLowerCase(rules["select_policy"]));
  if (limits.IsMap()) autoscale.Set(key, limits);
}

void AddBehavior(const Value& behavior, Value& autoscale) {
  AddDirection(behavior["scale_up"], "scale_up", autoscale);
  AddDirection(behavior["scale_down"], "scale_down", autoscale);
}

std::string SelectedLabel(const Value& selector, std::string_view label) {
  for (const Value& expression : ItemsOf(selector["match_expressions"])) {
    const std::span<const Value> values = expression["values"].items();
    if (expression["key"].text() == label && expression["operator"].text() == "In" && values.size() == 1) {
      return values[0].text();
    }
  }
  return selector["match_labels"][label].text();
}

ScalingSignal SignalOfMetric(const Value& metric) {
  const Value& source = metric[absl::AsciiStrToLower(metric["type"].text())];
  const std::string& name =
      Either(Either(source["metric"]["name"], source["metric_name"]), Either(source["name"], metric["type"]))
          .text();
  const Value& selector = Either(source["metric"]["selector"], source["metric_selector"]);
  ScalingSignal signal{Quoted(std::string_view(name).substr(name.rfind('|') + 1)),
                       ResourceId::Parse(SelectedLabel(selector, "resource.labels.subscription_id"),
                                         SelectedLabel(selector, "resource.labels.project_id"))};
  if (!name.ends_with("|num_undelivered_messages") && !name.ends_with("|num_unacked_messages_by_region")) {
    return signal;
  }
  const Value& target = Either(source["target"]["average_value"], source["target_average_value"]);
  if (target.IsNull()) signal.description += " as a total (a target of type Value)";
  signal.backlog_per_replica = QuantityAsNumber(target);
  return signal;
}

ScalingSignal SignalOfTrigger(const Value& trigger) {
  const Value& settings = trigger["metadata"];
  if (trigger["type"].text() != "gcp-pubsub") return {Quoted(trigger["type"].text())};
  const std::string mode = OrDefault(settings["mode"], "SubscriptionSize").text();
  ScalingSignal signal{Quoted(mode), ResourceId::Parse(settings["subscription_name"].text())};
  if (trigger["metric_type"].text() == "Value") {
    signal.description += " as a total (a metricType of Value)";
  } else if (mode == "SubscriptionSize" || mode == "NumUndeliveredMessages") {
    signal.backlog_per_replica =
        QuantityAsNumber(OrDefault(Either(settings["value"], settings["subscription_size"]), "10"));
  }
  return signal;
}

// One Scaler for each subscription that is watched, with `common` as the start of its `autoscale`.
void AddScalers(const Value& object, const Value& common, std::vector<ScalingSignal> signals,
                const Notes& notes, Inventory& inventory) {
  const Value& target = object["spec"]["scale_target_ref"];
  const std::string& workload =
      Either(Either(target["name"], target["deployment_name"]), object["metadata"]["name"]).text();
  std::ranges::stable_partition(
      signals, [](const ScalingSignal& signal) { return !signal.backlog_per_replica.IsNull(); });
  std::set<std::string> watched;
  for (const ScalingSignal& signal : signals) {
    if (signal.subscription.name.empty() || !watched.insert(signal.subscription.ToPath()).second) continue;
    Scaler scaler{signal.subscription, workload, Value::Null(object.position()), object.position(), notes};
    if (signal.backlog_per_replica.IsNull()) {
      scaler.notes = {fmt::format("It scales from {} to {} replicas on {}, which is not modelled.",
                                  Quoted(common["min"].text()), Quoted(common["max"].text()),
                                  signal.description)};
    } else {
      scaler.autoscale.Set("backlog_per_replica", signal.backlog_per_replica);
      for (const Value::Entry& entry : common.entries()) scaler.autoscale.Set(entry.key, entry.value);
    }
    if (signals.size() > 1) {
      scaler.notes.push_back(fmt::format(
          "The autoscaler has {} metrics and follows the one that asks for most. Here it has only this one.",
          signals.size()));
    }
    inventory.scalers.push_back(std::move(scaler));
  }
  if (watched.empty()) {
    inventory.Warn(object.position(), fmt::format("the autoscaler of {} names no subscription, so it is not "
                                                  "imported; write its `autoscale` by hand",
                                                  Quoted(workload)));
  }
}

void ReadHorizontalPodAutoscaler(const Value& object, Inventory& inventory) {
  const Value& spec = object["spec"];
  Value autoscale = Value::Map(spec.position());
  autoscale.Set("min", OrDefault(spec["min_replicas"], "1"));
  autoscale.Set("max", spec["max_replicas"]);
  AddBehavior(spec["behavior"], autoscale);
  std::vector<ScalingSignal> signals;
  for (const Value& metric : ItemsOf(Either(spec["metrics"], spec["metric"]))) {
    signals.push_back(SignalOfMetric(metric));
  }
  AddScalers(object, autoscale, std::move(signals), {}, inventory);
}

// KEDA itself moves only between 0 replicas and 1; an autoscaler that it creates does the rest.
void ReadScaledObject(const Value& object, Inventory& inventory) {
  const Value& spec = object["spec"];
  Value autoscale = Value::Map(spec.position());
  autoscale.Set("min", OrDefault(spec["min_replica_count"], "0"));
  autoscale.Set("max", OrDefault(spec["max_replica_count"], "100"));
  autoscale.Set("interval", SecondsAsDuration(OrDefault(spec["polling_interval"], "30")));
  AddBehavior(spec["advanced"]["horizontal_pod_autoscaler_config"]["behavior"], autoscale);

  Notes notes;
  const auto note_if = [&notes](bool is_set, std::string_view field) {
    if (is_set) notes.push_back(fmt::format("KEDA's `{}` is not modelled.", field));
  };
  const Value cooldown = SecondsAsDuration(OrDefault(spec["cooldown_period"], "300"));
  if (autoscale["min"].text() == "0" && cooldown != OrDefault(autoscale["scale_down_after"], "5m")) {
    notes.push_back(
        fmt::format("KEDA goes to 0 replicas after {} idle; here that waits for `scale_down_after`.",
                    Printable(cooldown.text())));
  }
  note_if(!spec["idle_replica_count"].IsNull(), "idleReplicaCount");
  note_if(!spec["initial_cooldown_period"].IsNull(), "initialCooldownPeriod");
  note_if(!spec["fallback"].IsNull(), "fallback");
  note_if(!spec["advanced"]["scaling_modifiers"].IsNull(), "scalingModifiers");
  for (const Value::Entry& annotation : object["metadata"]["annotations"].entries()) {
    note_if(annotation.key.starts_with("autoscaling.keda.sh/paused") && annotation.value.text() != "false",
            "paused");
  }
  std::vector<ScalingSignal> signals;
  for (const Value& trigger : ItemsOf(spec["triggers"])) {
    signals.push_back(SignalOfTrigger(trigger));
    note_if(OrDefault(trigger["metadata"]["activation_value"], "0").text() != "0", "activationValue");
    note_if(!trigger["metadata"]["time_horizon"].IsNull(), "timeHorizon");
    note_if(!trigger["metadata"]["value_if_null"].IsNull(), "valueIfNull");
  }
  AddScalers(object, autoscale, std::move(signals), notes, inventory);
}

void ReadScaledJob(const Value& object, Inventory& inventory) {
  std::vector<ScalingSignal> signals;
  for (const Value& trigger : ItemsOf(object["spec"]["triggers"])) {
    const ScalingSignal signal = SignalOfTrigger(trigger);
    signals.push_back({signal.description + ", by starting jobs", signal.subscription});
  }
  const Value range = Value::MapOf({{"min", OrDefault(object["spec"]["min_replica_count"], "0")},
                                    {"max", OrDefault(object["spec"]["max_replica_count"], "100")}});
  AddScalers(object, range, std::move(signals), {}, inventory);
}

}  // namespace

bool ReadAutoscaler(const Value& object, Inventory& inventory) {
  const std::string& kind = object["kind"].text();
  if (kind == "HorizontalPodAutoscaler") {
    ReadHorizontalPodAutoscaler(object, inventory);
  } else if (kind == "ScaledObject") {
    ReadScaledObject(object, inventory);
  } else if (kind == "ScaledJob") {
    ReadScaledJob(object, inventory);
  } else {
    return false;
  }
  return true;
}

}  // namespace pubsim::importing
