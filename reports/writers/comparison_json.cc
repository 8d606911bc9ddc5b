#include "reports/writers/comparison_json.h"

#include <nlohmann/json.hpp>
#include <span>

#include "reports/writers/run_json.h"

namespace pubsim {
namespace {

using nlohmann::ordered_json;

ordered_json DifferenceToJson(const RunComparison::Difference& row) {
  const auto end = [&row](double value) {
    return row.change.HasInterval() ? JsonNumber(value) : ordered_json();
  };
  return {{"name", row.name},
          {"a", JsonNumber(row.means[0])},
          {"b", JsonNumber(row.means[1])},
          {"difference", JsonNumber(row.change.mean)},
          {"low", end(row.change.low)},
          {"high", end(row.change.high)},
          {"significant", row.change.Excludes(0)}};
}

ordered_json TalliesToJson(std::span<const RunComparison::Tally> tallies) {
  const auto count = [](int seeds) { return seeds < 0 ? ordered_json() : ordered_json(seeds); };
  ordered_json list = ordered_json::array();
  for (const RunComparison::Tally& tally : tallies) {
    list.push_back({{"text", tally.text}, {"a", count(tally.seeds[0])}, {"b", count(tally.seeds[1])}});
  }
  return list;
}

}  // namespace

std::string ComparisonJson(const RunComparison& comparison) {
  const auto side = [&comparison](size_t index) -> ordered_json {
    return {{"label", comparison.labels[index]},
            {"seeds", comparison.seeds[index]},
            {"passes", comparison.passes[index]}};
  };
  const auto value = [](const std::string& text) {
    return text.empty() ? ordered_json() : ordered_json(text);
  };
  ordered_json json = {{"a", side(0)},
                       {"b", side(1)},
                       {"settings", ordered_json::array()},
                       {"expectations", TalliesToJson(comparison.expectations)},
                       {"findings", TalliesToJson(comparison.findings)},
                       {"differences", ordered_json::array()},
                       {"cost", DifferenceToJson(comparison.cost)},
                       {"notes", ordered_json::array()}};
  for (const auto& [path, values] : comparison.settings) {
    json["settings"].push_back({{"path", path}, {"a", value(values[0])}, {"b", value(values[1])}});
  }
  for (const RunComparison::Difference& row : comparison.differences)
    json["differences"].push_back(DifferenceToJson(row));
  for (const Note& note : comparison.notes) json["notes"].push_back(ToJson(note));
  return JsonText(json);
}

}  // namespace pubsim
