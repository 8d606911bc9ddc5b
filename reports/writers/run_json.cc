#include "reports/writers/run_json.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "absl/strings/str_replace.h"
#include "reports/analysis/wording.h"

namespace pubsim {
namespace {

using OrderedJson = nlohmann::ordered_json;

// operator[] searches the keys so far, which is quadratic for thousands of subjects.
void AppendNewKey(OrderedJson& object, std::string_view key, OrderedJson value) {
  object.get_ref<OrderedJson::object_t&>().emplace_back(key, std::move(value));
}

OrderedJson SecondsOrNull(const std::optional<Time>& time) {
  return time ? JsonNumber(ToSeconds(*time)) : OrderedJson();
}

OrderedJson SummaryToJson(MetricKind kind, const Summary& summary) {
  if (kind == MetricKind::kCounter) return JsonNumber(summary.total);
  OrderedJson json = OrderedJson::object();
  if (kind == MetricKind::kGauge) {
    AppendNewKey(json, "min", JsonNumber(summary.min));
    AppendNewKey(json, "max", JsonNumber(summary.max));
    AppendNewKey(json, "mean", JsonNumber(summary.mean));
    AppendNewKey(json, "last", JsonNumber(summary.last));
    return json;
  }
  AppendNewKey(json, "count", JsonNumber(summary.total));
  for (const auto& [key, value] : {std::pair{"mean", summary.mean},
                                   {"p50", summary.p50},
                                   {"p90", summary.p90},
                                   {"p99", summary.p99},
                                   {"max", summary.max}}) {
    AppendNewKey(json, key, summary.total > 0 ? JsonNumber(value) : OrderedJson());
  }
  return json;
}

OrderedJson SubjectsToJson(const Measurements& measured, SubjectKind kind) {
  OrderedJson subjects = OrderedJson::object();
  // Growing the list would copy each entry whole, since its key is const.
  subjects.get_ref<OrderedJson::object_t&>().reserve(measured.Of(kind).size());
  for (const SubjectMeasurements& subject : measured.Of(kind)) {
    OrderedJson json = OrderedJson::object();
    json.get_ref<OrderedJson::object_t&>().reserve(MetricsOf(kind).size() + 1);
    for (const MetricInfo& info : MetricsOf(kind)) {
      AppendNewKey(json, info.name, SummaryToJson(info.kind, subject[info.metric]));
      if (info.metric != Metric::kDuplicateEffects) continue;
      const double succeeded = subject[Metric::kSucceeded].total;
      AppendNewKey(json, "duplicate_ratio",
                   JsonNumber(succeeded > 0 ? subject[Metric::kDuplicateRuns].total / succeeded : 0));
    }
    AppendNewKey(subjects, subject.name, std::move(json));
  }
  return subjects;
}

OrderedJson DisturbancesToJson(std::span<const Disturbance> disturbances, std::span<const Impact> impacts) {
  OrderedJson list = OrderedJson::array();
  for (size_t i = 0; i < disturbances.size(); ++i) {
    const Disturbance& one = disturbances[i];
    OrderedJson json = {
        {"name", one.name}, {"type", one.type}, {"target", one.target}, {"affected", impacts[i].affected}};
    if (!impacts[i].refusal.empty()) json["refusal"] = impacts[i].refusal;
    list.push_back(std::move(json));
  }
  return list;
}

OrderedJson ToJson(const AssumptionInUse& assumption) {
  return {{"key", assumption.key}, {"value", assumption.value}, {"rule", assumption.rule}};
}

OrderedJson ToJson(const Cost::Line& line) {
  return {{"item", line.item},
          {"subject", line.subject},
          {"bytes", JsonNumber(std::round(line.bytes))},
          {"dollars", JsonNumber(line.dollars)}};
}

OrderedJson ToJson(const Evidence& evidence) {
  return {{"label", evidence.label}, {"value", JsonNumber(evidence.value)}, {"unit", NameOf(evidence.unit)}};
}

template <class Item>
OrderedJson ListToJson(const std::vector<Item>& items) {
  OrderedJson list = OrderedJson::array();
  for (const Item& item : items) list.push_back(ToJson(item));
  return list;
}

}  // namespace

std::string FingerprintText(uint64_t fingerprint) { return fmt::format("{:016x}", fingerprint); }

OrderedJson NumberOrNull(std::optional<double> value) { return value ? JsonNumber(*value) : OrderedJson(); }

OrderedJson JsonNumber(double value) {
  constexpr double kLargestExactWhole = int64_t{1} << 53;
  if (std::abs(value) <= kLargestExactWhole && value == std::floor(value)) return static_cast<int64_t>(value);
  return value;
}

OrderedJson ToJson(const Note& note) { return {{"code", note.code}, {"message", note.message}}; }

OrderedJson ToJson(const Verdict& verdict) {
  OrderedJson json = {
      {"text", verdict.text}, {"passed", verdict.passed}, {"observed", NumberOrNull(verdict.observed)}};
  if (!verdict.observed) json["reason"] = verdict.observed_text;
  if (verdict.broke_at) json["broke_at"] = SecondsOrNull(verdict.broke_at);
  if (!verdict.leans_on.empty()) json["leans_on"] = verdict.leans_on;
  return json;
}

OrderedJson ToJson(const Finding& finding) {
  return {{"code", finding.code},
          {"subject", finding.subject},
          {"message", finding.message},
          {"advice", finding.advice},
          {"remedy", ToJson(finding.remedy)},
          {"at", SecondsOrNull(finding.moment)},
          {"example", finding.example.empty() ? OrderedJson() : OrderedJson(finding.example)},
          {"evidence", ListToJson(finding.evidence)}};
}

OrderedJson ToJson(std::span<const Setting> settings) {
  OrderedJson json = OrderedJson::object();
  for (const Setting& setting : settings) json[setting.path] = setting.value;
  return json;
}

std::string JsonText(const OrderedJson& json) {
  return json.dump(2, ' ', /*ensure_ascii=*/false, OrderedJson::error_handler_t::replace) + "\n";
}

std::string RunJson(const RunResult& run) {
  static constexpr std::array<const char*, kSubjectKindCount> kSectionKeys = {
      "subscriptions", "topics", "publishers", "consumers", "dependencies"};
  constexpr size_t kRoomForKeys = 32;
  const Measurements& measured = run.measurements;
  OrderedJson json = {{"scenario", run.scenario}, {"seed", run.seed},
                      {"version", run.version},   {"fingerprint", FingerprintText(measured.fingerprint)},
                      {"passed", run.Passed()},   {"duration", JsonNumber(ToSeconds(run.duration))}};
  json.get_ref<OrderedJson::object_t&>().reserve(kRoomForKeys);
  for (size_t kind = 0; kind < kSectionKeys.size(); ++kind) {
    json[kSectionKeys[kind]] = SubjectsToJson(measured, static_cast<SubjectKind>(kind));
  }
  json["faults"] = DisturbancesToJson(run.faults, measured.faults);
  json["actions"] = DisturbancesToJson(run.actions, measured.actions);
  json["expectations"] = ListToJson(run.verdicts);
  json["findings"] = ListToJson(run.findings);
  json["notes"] = ListToJson(run.notes);
  json["assumptions"] = ListToJson(run.assumptions);
  json["cost"] = {{"dollars_per_month", JsonNumber(run.cost.total)}, {"lines", ListToJson(run.cost.lines)}};
  return JsonText(json);
}

std::string RunsJson(std::span<const RunResult> runs) {
  if (runs.size() == 1) return RunJson(runs.front());
  // One run at a time, since a tree takes many times the memory of its text.
  std::string text = "[";
  for (const RunResult& run : runs) {
    std::string one = RunJson(run);
    one.pop_back();
    text += (&run == runs.data() ? "\n  " : ",\n  ") + absl::StrReplaceAll(one, {{"\n", "\n  "}});
  }
  return text + "\n]\n";
}

}  // namespace pubsim
