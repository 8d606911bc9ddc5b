#include "reports/analysis/wording.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "scenarios/format/units.h"

namespace pubsim {

std::string_view NameOf(Unit unit) {
  static constexpr std::array<std::string_view, 4> kNames = {"count", "bytes", "seconds", "share"};
  return kNames[static_cast<size_t>(unit)];
}

std::string DisplayDollars(double dollars) {
  if (dollars < 0) return "-" + DisplayDollars(-dollars);
  return dollars < 99.995 ? fmt::format("${:.2f}", dollars) : "$" + DisplayCount(std::round(dollars));
}

std::string Counted(double count, std::string_view noun) {
  if (count == 1) return fmt::format("1 {}", noun);
  if (noun.ends_with("ry") || noun.ends_with("dy"))
    return fmt::format("{} {}ies", DisplayCount(count), noun.substr(0, noun.size() - 1));
  return fmt::format("{} {}s", DisplayCount(count), noun);
}

}  // namespace pubsim
