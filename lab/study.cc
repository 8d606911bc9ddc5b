#include "lab/study.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "lab/dask/dask_evaluator.h"
#include "lab/hunt/hunter.h"
#include "lab/plan/advice.h"
#include "lab/plan/planner.h"
#include "lab/plan/pose.h"
#include "lab/study/grid.h"
#include "lab/study/measures.h"
#include "lab/study/model_jobs.h"
#include "lab/study/sweep.h"
#include "model/simulation.h"
#include "reports/analysis/wording.h"
#include "scenarios/format/attachments.h"
#include "scenarios/format/yaml.h"
#include "sim/random.h"

namespace pubsim {
namespace {

// Fills in the rest of a study, once its measures are settled and there is somewhere to run its jobs.
using StudyWork = std::function<absl::Status(JobBook&, StudyResult&)>;

// A rare event that a few seeds happen to miss leaves islands of passes, and the cheapest is then no answer.
void NoteLuckyReplicas(StudyResult& study) {
  for (size_t i = 0; i < study.axes.size(); ++i) {
    if (!study.axes[i].path.ends_with(".replicas") || study.plan->ranges[i].above.empty()) continue;
    study.notes.push_back(fmt::format(
        "More of {} fails too. Unless the replicas overload something, this answer may have passed by luck: "
        "plan again with more `seeds`.",
        study.axes[i].path));
  }
}

absl::StatusOr<StudyWork> PreparePlan(const OpenScenario& scenario, MeasureList& measures,
                                      StudyResult& study) {
  absl::StatusOr<PlanProblem> posed = PosePlan(scenario.loaded, measures, study.notes);
  if (!posed.ok()) return posed.status();
  study.axes = posed->axes;
  return [&scenario, problem = *std::move(posed)](JobBook& book, StudyResult& result) {
    SolvePlan(problem, book, result);
    if (!result.found) return absl::OkStatus();
    NoteLuckyReplicas(result);
    const absl::StatusOr<LoadedScenario> planned = LoadJob(scenario, {*result.found});
    if (planned.ok()) result.plan->advice = AdviseOn(planned->config, *result.found);
    return planned.status();
  };
}

// A sweep is for looking, so it also keeps what people look at first.
void AddUsualMeasures(const config::Scenario& scenario, MeasureList& measures) {
  constexpr size_t kMaxSubscriptions = 4;
  if (scenario.subscriptions.size() > kMaxSubscriptions) return;
  const ExpectationParser parser(scenario);
  for (const config::Subscription& subscription : scenario.subscriptions) {
    if (subscription.IsPull() &&
        std::ranges::count(scenario.consumers, subscription.name, &config::Consumer::subscription) == 0)
      continue;
    for (const std::string_view pattern : {"p99({}.end_to_end_latency)", "max({}.backlog)",
                                           "{}.expired_ack_deadlines", "last({}.unfinished)"}) {
      const std::string text = fmt::format(fmt::runtime(pattern), QuoteName(subscription.name));
      if (const absl::StatusOr<Measure> measure = parser.ParseMeasure(text); measure.ok())
        measures.Add(text, *measure);
    }
  }
}

absl::StatusOr<StudyWork> PrepareSweep(const LoadedScenario& scenario, MeasureList& measures,
                                       StudyResult& study) {
  if (!scenario.sweep) {
    return absl::InvalidArgumentError(
        "the scenario has no `sweep` block. Add one, such as `sweep: {vary: {consumers.NAME.replicas: [1, 2, "
        "4]}}`");
  }
  study.axes = MakeAxes(scenario.sweep->vary, AxisOrder::kAsWritten);
  study.seeds = SeedsFrom(scenario.config.seed, scenario.sweep->seeds);
  AddUsualMeasures(scenario.config, measures);
  return StudyWork(Sweep);
}

absl::StatusOr<StudyWork> PrepareHunt(const LoadedScenario& scenario) {
  const HuntSpec spec = scenario.hunt.value_or(HuntSpec());
  absl::StatusOr<FaultSpace> space = FaultSpace::Of(scenario.config, spec);
  if (!space.ok()) return space.status();
  HuntProblem problem{.space = *std::move(space), .seed = scenario.config.seed, .schedules = spec.runs};
  for (const Expectation& expectation : scenario.expectations) problem.expectations.insert(expectation.text);
  return StudyWork(std::bind_front(Hunt, std::move(problem)));
}

absl::StatusOr<StudyWork> PrepareStudy(const OpenScenario& scenario, MeasureList& measures,
                                       StudyResult& study) {
  if (study.kind == StudyKind::kSweep) return PrepareSweep(scenario.loaded, measures, study);
  if (scenario.loaded.expectations.empty()) {
    return absl::InvalidArgumentError(
        fmt::format("the scenario has no `expect`, so every run would pass: a {} needs something to judge by",
                    NameOf(study.kind)));
  }
  return study.kind == StudyKind::kPlan ? PreparePlan(scenario, measures, study)
                                        : PrepareHunt(scenario.loaded);
}

// Some refusals are normal on a grid. Nothing but refusals is a mistake in the scenario.
absl::Status CheckRefusals(StudyResult& study) {
  const auto first = std::ranges::find(study.cells, StudyCell::State::kRefused, &StudyCell::state);
  if (first == study.cells.end()) return absl::OkStatus();
  const auto refused = std::ranges::count(study.cells, StudyCell::State::kRefused, &StudyCell::state);
  if (refused == std::ssize(study.cells)) {
    return absl::InvalidArgumentError("every combination of settings was refused, the first with:\n" +
                                      first->why);
  }
  study.notes.push_back(
      fmt::format("The loader refused {}, the first with: {}", Counted(refused, "combination"), first->why));
  return absl::OkStatus();
}

// Once the jobs have read the files that varied values name.
void KeepSource(const OpenScenario& scenario, StudyResult& study) {
  study.files = scenario.document.attachments().Contents();
  Value source = WithFilesNamedFromHere(scenario.document.tree());
  if (!study.files.empty()) {
    // These would still name their files as from the scenario's folder, and no replay needs them.
    for (const char* block : {"plan", "sweep"}) source.Remove(block);
  }
  study.source = WriteYaml(source);
}

}  // namespace

absl::StatusOr<StudyResult> RunStudy(StudyKind kind, const OpenScenario& scenario, StudyOptions options) {
  const config::Scenario& config = scenario.loaded.config;
  StudyResult study{.kind = kind,
                    .scenario = config.name,
                    .description = config.description,
                    .path = scenario.path,
                    .settings = scenario.settings,
                    .version = std::string(Version()),
                    .seeds = {config.seed},
                    .notes = scenario.loaded.notes};
  MeasureList measures(scenario.loaded);
  const absl::StatusOr<StudyWork> work = PrepareStudy(scenario, measures, study);
  if (!work.ok()) return work.status();
  study.measures = measures.all();

  const JobContext context{scenario, measures.extras(), options.cancel};
  ThreadEvaluator threads(context, options.jobs);
  DaskEvaluator dask(context, options.scheduler);
  Evaluator& evaluator = options.scheduler.empty() ? static_cast<Evaluator&>(threads) : dask;
  JobBook book(evaluator, std::move(options));
  const absl::Status worked = (*work)(book, study);

  absl::Status status = book.Close();
  status.Update(worked);
  status.Update(CheckRefusals(study));
  if (!status.ok()) return status;
  KeepSource(scenario, study);
  study.runs = book.runs();
  study.deliveries = book.deliveries();
  return study;
}

std::string StudyIdentity(StudyKind kind, const OpenScenario& scenario) {
  const LoadedScenario& loaded = scenario.loaded;
  // The tree tells a default from a setting, and the resolved text holds the files that the tree names.
  RandomKey digest =
      RandomKey(0).For(Version()).For(WriteYaml(scenario.document.tree())).For(ResolvedYaml(loaded));
  // A varied value may name a file of its own.
  for (const std::vector<Axis>& vary :
       {loaded.plan.value_or(PlanSpec()).vary, loaded.sweep.value_or(SweepSpec()).vary}) {
    for (const Axis& axis : vary) {
      for (const Value& value : axis.values) {
        if (value.IsScalar() && axis.path.back() != "file") continue;
        const auto changed = LoadJob(scenario, {{{FormatPath(axis.path), SettingText(axis, value)}}});
        if (changed.ok()) digest = digest.For(ResolvedYaml(*changed));
      }
    }
  }
  return fmt::format("{}-{:016x}", NameOf(kind), digest.Bits(0));
}

absl::StatusOr<OpenScenario> OpenStudied(const StudyResult& study) {
  if (study.version != Version()) {
    return absl::FailedPreconditionError(
        fmt::format("pubsim {} made this study, and {} would not give the same runs",
                    Printable(study.version), Version()));
  }
  // Kept files are named as from the working folder.
  const std::filesystem::path file = study.path.empty() ? study.scenario : study.path;
  absl::StatusOr<Document> document =
      Document::FromText(study.source, study.files.empty() ? file : file.filename());
  if (!document.ok()) return document.status();
  document->attachments().Supply(study.files);
  return OpenScenario::FromDocument(*std::move(document));
}

absl::StatusOr<OpenScenario> OpenCell(const OpenScenario& studied, const StudyResult& study,
                                      const StudyCell& cell) {
  const auto settings = SettingsToReplay(studied, {study.SettingsOf(cell), cell.seed, cell.traffic});
  if (!settings.ok()) return settings.status();
  return studied.With(*settings);
}

}  // namespace pubsim
