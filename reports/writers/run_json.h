// Runs as JSON. Times are seconds and sizes bytes. The text depends on the result alone.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>

#include "reports/analysis/run_result.h"

namespace pubsim {

// 16 hexadecimal digits.
std::string FingerprintText(uint64_t fingerprint);

std::string RunJson(const RunResult& run);
// One object for one run, and otherwise an array.
std::string RunsJson(std::span<const RunResult> runs);

// For other JSON writers. A whole number has no ".0".
nlohmann::ordered_json JsonNumber(double value);
nlohmann::ordered_json NumberOrNull(std::optional<double> value);
nlohmann::ordered_json ToJson(const Note& note);
nlohmann::ordered_json ToJson(const Verdict& verdict);
nlohmann::ordered_json ToJson(const Finding& finding);
nlohmann::ordered_json ToJson(std::span<const Setting> settings);  // Path to value.
std::string JsonText(const nlohmann::ordered_json& json);

}  // namespace pubsim
