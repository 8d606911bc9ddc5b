#include "reports/analysis/study_codec.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/escaping.h"

// NOLINTBEGIN(readability-identifier-naming): the library fixes these names.
template <class Held>
struct nlohmann::adl_serializer<std::optional<Held>> {
  static void to_json(json& out, const std::optional<Held>& value) {
    if (value) out = *value;
  }
  static void from_json(const json& in, std::optional<Held>& value) {
    if (!in.is_null()) value = in.get<Held>();
  }
};
// NOLINTEND(readability-identifier-naming)

namespace pubsim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setting, path, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimate, samples, mean, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, settings, seed, traffic, stop_early)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobCheck, text, passed, observed, observed_text, excess)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobOutcome, passed, problem, refused, share_run, fingerprint, deliveries,
                                   affected, checks, measures, findings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FinishedJob, job, outcome)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyAxis, path, values, magnitudes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyMeasure, name, unit, per_second, limit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyCell, place, state, runs, passes, why, seed, traffic, estimates)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckSummary, text, runs, failures, worst)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SafeRange, low, high, below, above, has_effect)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Confirmation, settings, first_seed, seeds, passes, share_at_least, why)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AssumptionTrial, settings, why)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Advice, title, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlanResult, feasible, exhaustive, grid_points, minimize, headroom, cell,
                                   checks, findings, binding, ranges, confirmations, extra_traffic,
                                   extra_traffic_limit, pessimistic, front, advice)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HuntResult, fault_types, schedules, discarded, found, broken, observed,
                                   drawn, shrunk, findings, fingerprint)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyResult, kind, scenario, description, path, settings, source, version,
                                   seeds, notes, runs, deliveries, axes, measures, cells, points, plan, hunt,
                                   found)

namespace {

std::string EncodeRecord(const nlohmann::json& record) {
  return record.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// In base64, since a payload need not be text. A record without the key has no files.
void WriteFiles(const StudyResult& study, nlohmann::json& record) {
  for (const auto& [path, contents] : study.files) record["files"][path] = absl::Base64Escape(contents);
}

bool ReadFiles(const nlohmann::json& record, StudyResult& study) {
  return std::ranges::all_of(record.value("files", decltype(study.files)()), [&study](const auto& file) {
    return absl::Base64Unescape(file.second, &study.files[file.first]);
  });
}

// `finish` completes what was decoded, and gives whether it is sound.
template <class Record>
absl::StatusOr<Record> DecodeRecord(std::string_view text,
                                    bool (*finish)(const nlohmann::json&, Record&) = nullptr) {
  std::string problem = "its parts do not fit together";
  try {
    const auto json = nlohmann::json::parse(text);
    auto record = json.get<Record>();
    if (finish == nullptr || finish(json, record)) return record;
  } catch (const nlohmann::json::exception& error) {
    problem = error.what();
  }
  return absl::InvalidArgumentError("a study's record is damaged: " + problem);
}

bool IsPlaceOn(const StudyAxis& axis, int place) {
  return place >= 0 && static_cast<size_t>(place) < axis.values.size();
}

bool CellFits(const StudyResult& study, const StudyCell& cell) {
  return std::ranges::equal(study.axes, cell.place, IsPlaceOn) &&
         cell.estimates.size() == study.measures.size();
}

bool PlanFits(const StudyResult& study, const PlanResult& plan) {
  const auto is_cell = [&](size_t cell) { return cell < study.cells.size(); };
  const auto range_fits = [](const StudyAxis& axis, const SafeRange& range) {
    return IsPlaceOn(axis, range.low) && IsPlaceOn(axis, range.high);
  };
  return is_cell(plan.cell) && std::ranges::all_of(plan.front, is_cell) &&
         (!plan.feasible ||
          (!plan.confirmations.empty() && std::ranges::equal(study.axes, plan.ranges, range_fits)));
}

// Writers index by these numbers without looking.
bool PartsFitTogether(const StudyResult& study) {
  const auto axis_fits = [](const StudyAxis& axis) {
    return axis.magnitudes.empty() || axis.magnitudes.size() == axis.values.size();
  };
  const bool is_sweep = study.kind == StudyKind::kSweep;
  return study.plan.has_value() == (study.kind == StudyKind::kPlan) &&
         study.hunt.has_value() == (study.kind == StudyKind::kHunt) && !study.seeds.empty() &&
         study.measures.size() >= kStandardMeasureCount && std::ranges::all_of(study.axes, axis_fits) &&
         std::ranges::all_of(study.cells, [&](const StudyCell& cell) { return CellFits(study, cell); }) &&
         study.points.size() == (is_sweep ? study.cells.size() * study.seeds.size() : 0) &&
         (!study.plan || PlanFits(study, *study.plan));
}

}  // namespace

std::string Encode(const Job& job) { return EncodeRecord(job); }
std::string Encode(const JobOutcome& outcome) { return EncodeRecord(outcome); }

std::string Encode(const StudyResult& study) {
  nlohmann::json record = study;
  WriteFiles(study, record);
  return EncodeRecord(record);
}

absl::StatusOr<Job> DecodeJob(std::string_view text) { return DecodeRecord<Job>(text); }
absl::StatusOr<JobOutcome> DecodeJobOutcome(std::string_view text) { return DecodeRecord<JobOutcome>(text); }

absl::StatusOr<StudyResult> DecodeStudy(std::string_view text) {
  return DecodeRecord<StudyResult>(text, [](const nlohmann::json& record, StudyResult& study) {
    return ReadFiles(record, study) && PartsFitTogether(study);
  });
}

}  // namespace pubsim
