#include "viz/state/workbench.h"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "lab/study.h"
#include "viz/state/flow_map.h"

namespace pubsim {
namespace {

absl::StatusOr<DatabaseContents> ListDatabase(const std::filesystem::path& file) {
  absl::StatusOr<Store> store = Store::OpenToRead(file);
  if (!store.ok()) return store.status();
  const absl::StatusOr<std::vector<StoredRun>> runs = store->ListRuns();
  if (!runs.ok()) return runs.status();
  const absl::StatusOr<std::vector<StoredStudy>> studies = store->ListStudies();
  if (!studies.ok()) return studies.status();
  return DatabaseContents{file, {runs->rbegin(), runs->rend()}, {studies->rbegin(), studies->rend()}};
}

absl::StatusOr<OpenScenario> StudiedScenario(const StudyDesk& desk) {
  return desk.studied() != nullptr ? *desk.studied() : OpenStudied(*desk.study());
}

}  // namespace

absl::Status CheckIsFile(const std::filesystem::path& file) {
  std::error_code error;
  if (std::filesystem::is_regular_file(file, error)) return absl::OkStatus();
  return absl::NotFoundError(fmt::format("{}: {}", file.string(), error ? error.message() : "not a file"));
}

absl::Status Workbench::Open(const std::filesystem::path& file) {
  if (absl::Status status = CheckIsFile(file); !status.ok()) return status;
  if (Store::IsDatabase(file)) return OpenDatabase(file);
  Close();
  Adopt(Draft(file));
  return absl::OkStatus();
}

absl::Status Workbench::OpenDatabase(const std::filesystem::path& file) {
  absl::StatusOr<DatabaseContents> contents = ListDatabase(file);
  if (!contents.ok()) return contents.status();
  Close();
  database_ = *std::move(contents);
  const std::vector<StoredRun>& runs = database_->runs;
  const auto study =
      std::ranges::find_if(database_->studies, [](const StoredStudy& one) { return one.passed.has_value(); });
  if (study != database_->studies.end() && (runs.empty() || study->recorded_at >= runs.front().recorded_at)) {
    return OpenStoredStudy(study->id);
  }
  return runs.empty() ? absl::OkStatus() : OpenStoredRun(runs.front().id);
}

// What is stored is shown at once. A replay then adds the detail that is not kept.
absl::Status Workbench::OpenStoredRun(int64_t id) {
  absl::StatusOr<Store> store = Store::OpenToRead(database_->file);
  if (!store.ok()) return store.status();
  absl::StatusOr<RunResult> result = store->LoadRun(id);
  if (!result.ok()) return result.status();
  absl::StatusOr<OpenScenario> scenario = OpenScenario::FromRun(*result);
  const auto stored = std::make_shared<const ShownRun>(ShownRun::OfStored(*std::move(result)));
  run_.Reset(stored);
  Adopt(scenario.ok() ? std::optional(Draft(std::move(scenario->document))) : std::nullopt);
  database_->open_run = id;
  being_replayed_ = stored;
  replay_problem_ = std::string(scenario.status().message());
  time_.SetDuration(stored->result.duration);
  charts_.ChooseHighlights(*stored);
  return absl::OkStatus();
}

absl::Status Workbench::OpenStoredStudy(int64_t id) {
  absl::StatusOr<Store> store = Store::OpenToRead(database_->file);
  if (!store.ok()) return store.status();
  absl::StatusOr<StudyResult> study = store->LoadStudy(id);
  if (!study.ok()) return study.status();
  studies_.Show(std::make_shared<const StudyResult>(*std::move(study)));
  database_->open_study = id;
  return absl::OkStatus();
}

void Workbench::StartStudy(StudyKind kind) {
  revision_from_study_ = 0;
  if (database_) database_->open_study.reset();
  studies_.Start(kind, *draft_->document());
}

bool Workbench::StudyIsOfDraft() const {
  const OpenScenario* studied = studies_.studied();
  return draft_ && studied != nullptr &&
         (draft_->revision() == revision_from_study_ || draft_->tree() == studied->document.tree());
}

absl::Status Workbench::OpenStudyCell(size_t cell) {
  const StudyResult& study = *studies_.study();
  const absl::StatusOr<OpenScenario> studied = StudiedScenario(studies_);
  if (!studied.ok()) return studied.status();
  return OpenFromStudy(OpenCell(*studied, study, study.cells[cell]),
                       fmt::format("Open a run of the {}", NameOf(study.kind)));
}

absl::Status Workbench::OpenStudyFind() {
  const StudyResult& study = *studies_.study();
  const absl::StatusOr<OpenScenario> studied = StudiedScenario(studies_);
  if (!studied.ok()) return studied.status();
  return OpenFromStudy(studied->With(*study.found),
                       fmt::format("Apply what the {} found", NameOf(study.kind)));
}

absl::Status Workbench::OpenFromStudy(const absl::StatusOr<OpenScenario>& scenario, std::string label) {
  if (!scenario.ok()) return scenario.status();
  if (!StudyIsOfDraft()) {
    run_.KeepAsPrevious();
    Adopt(Draft(scenario->document));
    return absl::OkStatus();
  }
  absl::StatusOr<Edit> edit = EditOfSettings(std::move(label), scenario->settings);
  if (!edit.ok()) return edit.status();
  // One cell's settings must not linger under the next one's.
  if (draft_->revision() == revision_from_study_) Undo();
  const uint64_t revision = draft_->revision();
  const absl::Status status = Apply(*std::move(edit));
  if (draft_->revision() != revision) revision_from_study_ = draft_->revision();
  return status;
}

void Workbench::Close() {
  run_.Reset();
  studies_.Show(nullptr);
  database_.reset();
  time_ = {};
  charts_ = {};
  Adopt(std::nullopt);
}

void Workbench::Adopt(std::optional<Draft> draft) {
  draft_ = std::move(draft);
  if (database_) database_->open_run.reset();
  replay_problem_.clear();
  selected_.reset();
  dragging_ = false;
  life_.Follow("", nullptr);
  AfterRevision();
}

absl::Status Workbench::Apply(Edit edit) {
  EndDrag();
  const absl::Status status = Drag(std::move(edit));
  EndDrag();
  return status;
}

absl::Status Workbench::Drag(Edit edit) {
  if (!draft_) return absl::FailedPreconditionError("there is no scenario to edit");
  const uint64_t revision = draft_->revision();
  const absl::Status status = draft_->Apply(std::move(edit), dragging_);
  if (draft_->revision() == revision) return status;
  if (!std::exchange(dragging_, true)) run_.KeepAsPrevious();
  AfterRevision();
  return status;
}

void Workbench::Undo() {
  if (!draft_ || draft_->UndoLabel().empty()) return;
  EndDrag();
  run_.KeepAsPrevious();
  draft_->Undo();
  AfterRevision();
}

void Workbench::Redo() {
  if (!draft_ || draft_->RedoLabel().empty()) return;
  EndDrag();
  run_.KeepAsPrevious();
  draft_->Redo();
  AfterRevision();
}

absl::Status Workbench::Inject(Section section, const EntryType& type, const Target& target) {
  if (!draft_ || draft_->scenario() == nullptr || draft_->document() == nullptr) {
    return absl::FailedPreconditionError("the scenario has errors; mend them first");
  }
  const Time last_start = std::max<Time>(draft_->scenario()->config.duration - time_.SnapStep(), 0);
  const Time at = std::min(time_.Snap(time_.cursor()), last_start);
  const absl::Status status = Apply(InjectEdit(*draft_, section, type, at, target));
  if (status.ok()) selected_ = {section, static_cast<int>(draft_->tree()[KeyOf(section)].items().size()) - 1};
  return status;
}

void Workbench::AfterRevision() {
  being_replayed_ = nullptr;
  schedule_ = draft_ ? ReadSchedule(draft_->tree()) : std::vector<ScheduleEntry>();
  if (selected_entry() == nullptr) selected_.reset();
  StartRun();
}

void Workbench::StartRun() {
  if (!draft_ || !draft_->errors().empty()) return run_.Stop();
  std::vector<Metric> wanted(kFlowMapMetrics.begin(), kFlowMapMetrics.end());
  for (const Metric metric : charts_.metrics()) {
    if (std::ranges::count(wanted, metric) == 0) wanted.push_back(metric);
  }
  time_.SetDuration(draft_->scenario()->config.duration);
  run_.Start(draft_->scenario(), wanted);
}

void Workbench::AddChart(Metric metric) {
  if (charts_.Has(metric)) return;
  charts_.Add(metric);
  if (run_.running() || (run_.current() != nullptr && !run_.current()->HasSeries(metric))) StartRun();
}

void Workbench::GoTo(const Verdict& verdict) {
  const std::shared_ptr<const ShownRun> shown = run_.current();
  if (const std::optional<Time> moment = MomentOf(verdict, *shown)) time_.MoveCursor(ToSeconds(*moment));
  time_.Pause();
  if (!verdict.threshold) return;
  const SubjectKind kind = InfoOf(verdict.threshold->metric).subject;
  charts_.Highlight(kind, shown->result.measurements.Of(kind)[verdict.threshold->subject].name);
  AddChart(verdict.threshold->metric);
}

void Workbench::GoTo(const Finding& finding) {
  if (finding.moment) time_.MoveCursor(ToSeconds(*finding.moment));
  time_.Pause();
  if (config::IndexOf(run_.current()->result.measurements.Of(finding.kind), finding.subject) >= 0) {
    charts_.Highlight(finding.kind, finding.subject);
  }
}

bool Workbench::Poll() {
  const bool reloaded = draft_ && draft_->ReloadIfChanged();
  if (reloaded) {
    run_.KeepAsPrevious();
    AfterRevision();
  }
  const bool ran = run_.Poll();
  if (ran && run_.current() != nullptr) AfterResult();
  const bool traced = life_.Poll();
  return studies_.Poll() || reloaded || ran || traced;
}

void Workbench::AfterResult() {
  const ShownRun& shown = *run_.current();
  charts_.ChooseHighlights(shown);
  if (being_replayed_ == nullptr || !shown.finished() ||
      shown.result.measurements.fingerprint == being_replayed_->result.measurements.fingerprint) {
    return;
  }
  run_.Reset(being_replayed_);
  draft_.reset();
  AfterRevision();
  replay_problem_ = "Its replay gave another fingerprint.";
}

const ScheduleEntry* Workbench::selected_entry() const {
  const auto found =
      std::ranges::find_if(schedule_, [this](const ScheduleEntry& entry) { return entry.key == selected_; });
  return found == schedule_.end() ? nullptr : &*found;
}

}  // namespace pubsim
