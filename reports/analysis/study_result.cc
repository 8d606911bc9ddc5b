#include "reports/analysis/study_result.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/analysis/wording.h"
#include "scenarios/format/path.h"
#include "scenarios/format/units.h"

namespace pubsim {
namespace {

bool PassedEverySeed(const StudyCell& cell) { return cell.state == StudyCell::State::kPassed; }

std::string PlanHeadline(const StudyResult& study) {
  const PlanResult& plan = *study.plan;
  const std::string grid = Counted(plan.grid_points, "point");
  if (!plan.feasible) {
    return plan.exhaustive ? fmt::format("No plan exists on this grid of {}", grid)
                           : fmt::format("No plan found in {} of {}", DisplayCount(study.cells.size()), grid);
  }
  if (!study.Passed()) return "No plan held on fresh seeds";
  return plan.exhaustive ? fmt::format("The cheapest plan on a grid of {}", grid)
                         : fmt::format("The best found in {} of {}", DisplayCount(study.cells.size()), grid);
}

std::string HuntHeadline(const HuntResult& hunt) {
  if (!hunt.found) return fmt::format("No failure found in {}", Counted(hunt.schedules, "fault schedule"));
  if (hunt.shrunk.empty()) return "It fails as it stands, with no fault added";
  return fmt::format("{} {} an expectation", Counted(hunt.shrunk.size(), "fault"),
                     hunt.shrunk.size() == 1 ? "breaks" : "break");
}

}  // namespace

std::string_view NameOf(StudyKind kind) {
  if (kind == StudyKind::kPlan) return "plan";
  return kind == StudyKind::kSweep ? "sweep" : "hunt";
}

std::vector<Setting> StudyResult::SettingsOf(const StudyCell& cell) const {
  std::vector<Setting> chosen;
  chosen.reserve(axes.size());
  for (size_t i = 0; i < axes.size(); ++i) chosen.push_back({axes[i].path, axes[i].values[cell.place[i]]});
  return chosen;
}

bool StudyResult::Passed() const {
  if (plan) return plan->feasible && plan->confirmations.back().passes == plan->confirmations.back().seeds;
  if (hunt) return !hunt->found;
  return std::ranges::all_of(cells, PassedEverySeed);
}

std::string DisplayMeasure(double value, const StudyMeasure& measure) {
  return DisplayValue(value, measure.unit) + (measure.per_second ? "/s" : "");
}

std::vector<std::string> ShortAxisTitles(const std::vector<StudyAxis>& axes) {
  std::vector<std::string> titles;
  titles.reserve(axes.size());
  for (const StudyAxis& axis : axes) titles.push_back(ParsePath(axis.path).value_or(Path{axis.path}).back());
  const std::vector<std::string> last_steps = titles;
  for (size_t i = 0; i < axes.size(); ++i) {
    if (std::ranges::count(last_steps, last_steps[i]) > 1) titles[i] = axes[i].path;
  }
  return titles;
}

std::string Headline(const StudyResult& study) {
  if (study.plan) return PlanHeadline(study);
  if (study.hunt) return HuntHeadline(*study.hunt);
  return fmt::format("{} of {} passed on every seed",
                     DisplayCount(std::ranges::count_if(study.cells, PassedEverySeed)),
                     Counted(study.cells.size(), "point"));
}

}  // namespace pubsim
