#include "lab/study/grid.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>
#include <string>

#include "scenarios/format/attachments.h"
#include "scenarios/format/catalogue.h"
#include "scenarios/format/yaml.h"
#include "sim/math.h"

namespace pubsim {
namespace {

StudyAxis MakeAxis(const Axis& written, AxisOrder order) {
  constexpr double kNoSize = std::numeric_limits<double>::infinity();
  const FieldInfo* field = FindField(written.path);
  std::vector<std::pair<double, std::string>> values;
  std::set<std::string> seen;
  for (const Value& value : written.values) {
    std::string text = SettingText(written, value);
    if (!seen.insert(text).second) continue;
    values.emplace_back(field == nullptr ? kNoSize : MagnitudeOf(*field, value).value_or(kNoSize),
                        std::move(text));
  }
  if (order == AxisOrder::kBySize)
    std::ranges::stable_sort(values, {}, [](const auto& one) { return one.first; });

  StudyAxis axis{.path = FormatPath(written.path)};
  for (auto& [size, text] : values) {
    axis.magnitudes.push_back(size);
    axis.values.push_back(std::move(text));
  }
  if (std::ranges::count(axis.magnitudes, kNoSize) > 0) axis.magnitudes.clear();
  return axis;
}

}  // namespace

std::string SettingText(const Axis& axis, const Value& value) {
  if (value.IsScalar() && axis.path.back() != "file") return WriteInlineYaml(value);
  Value tree;
  tree.SetPath(axis.path, value).IgnoreError();  // Only a list can refuse a path.
  return WriteInlineYaml(*WithFilesNamedFromHere(tree).FindPath(axis.path));
}

std::vector<StudyAxis> MakeAxes(std::span<const Axis> vary, AxisOrder order) {
  std::vector<StudyAxis> axes;
  for (const Axis& written : vary) axes.push_back(MakeAxis(written, order));
  return axes;
}

double CountPoints(std::span<const StudyAxis> axes) {
  double points = 1;
  for (const StudyAxis& axis : axes) points *= static_cast<double>(axis.values.size());
  return points;
}

bool NextPoint(std::span<const StudyAxis> axes, GridPoint& point) {
  for (size_t axis = axes.size(); axis-- > 0;) {
    if (++point[axis] < std::ssize(axes[axis].values)) return true;
    point[axis] = 0;
  }
  return false;
}

int PlaceBetween(const StudyAxis& axis, int low, int high, double share) {
  const std::vector<double>& sizes = axis.magnitudes;
  if (sizes.empty() || sizes[low] <= 0) return low + static_cast<int>(std::lround(share * (high - low)));
  const double size = sizes[low] * math::Pow(sizes[high] / sizes[low], share);
  const auto above = static_cast<int>(std::lower_bound(&sizes[low], &sizes[high], size) - sizes.data());
  return above > low && size * size < sizes[above - 1] * sizes[above] ? above - 1 : above;
}

std::vector<uint64_t> SeedsFrom(uint64_t first, int64_t count) {
  std::vector<uint64_t> seeds(count);
  std::iota(seeds.begin(), seeds.end(), first);
  return seeds;
}

}  // namespace pubsim
