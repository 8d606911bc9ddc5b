// The combinations of settings that a plan or a sweep ranges over.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "reports/analysis/study_result.h"
#include "scenarios/format/study_specs.h"

namespace pubsim {

// One combination: for each axis, the place of its value.
using GridPoint = std::vector<int>;

enum class AxisOrder : uint8_t { kAsWritten, kBySize };

// One of an axis's values as the VALUE of `--set`, which names a file from the working folder.
std::string SettingText(const Axis& axis, const Value& value);

// Drops repeated values.
std::vector<StudyAxis> MakeAxes(std::span<const Axis> vary, AxisOrder order);

double CountPoints(std::span<const StudyAxis> axes);

// Steps to the next point, the last axis fastest. False after the last.
bool NextPoint(std::span<const StudyAxis> axes, GridPoint& point);

// The place this share of the way from `low` to `high`. Sizes are spaced by ratio, since 1 and 2 replicas
// differ more than 63 and 64 do.
int PlaceBetween(const StudyAxis& axis, int low, int high, double share);

// `count` seeds in a row, as `pubsim run --seeds` takes them.
std::vector<uint64_t> SeedsFrom(uint64_t first, int64_t count);

}  // namespace pubsim
