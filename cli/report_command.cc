// pubsim report: reports again, from a results database.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/numbers.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/outputs.h"
#include "cli/report_files.h"
#include "reports/analysis/wording.h"
#include "reports/store/store.h"
#include "reports/writers/highlights.h"
#include "reports/writers/html/html_report.h"
#include "reports/writers/run_text.h"
#include "reports/writers/study_json.h"
#include "reports/writers/study_text.h"
#include "reports/writers/terminal.h"
#include "scenarios/format/diagnostics.h"

namespace pubsim {
namespace {

// Keeps the entries that any of these choose: "7", "3-9" or "last".
template <class Entry>
absl::Status KeepChosen(std::string_view noun, const std::vector<std::string>& choices,
                        std::vector<Entry>& entries) {
  std::set<int64_t> chosen;
  for (const std::string& choice : choices) {
    const size_t dash = choice.find('-');
    int64_t first = entries.empty() ? 0 : entries.back().id, last = first;
    if (choice != "last" && !(absl::SimpleAtoi(choice.substr(0, dash), &first) &&
                              absl::SimpleAtoi(choice.substr(dash + 1), &last))) {
      return absl::InvalidArgumentError(
          fmt::format("--{} takes an id, a range such as 3-9, or `last`; not {}", noun, Quoted(choice)));
    }
    const auto from = std::ranges::lower_bound(entries, first, {}, &Entry::id);
    const auto to = std::ranges::upper_bound(entries, last, {}, &Entry::id);
    if (from >= to) {
      return absl::NotFoundError(fmt::format("there is no {} {}; without options, `pubsim report` lists them",
                                             noun, Quoted(choice)));
    }
    std::for_each(from, to, [&](const Entry& entry) { chosen.insert(entry.id); });
  }
  std::erase_if(entries, [&](const Entry& entry) { return !chosen.contains(entry.id); });
  return absl::OkStatus();
}

void KeepLatest(std::vector<StoredRun>& runs) {
  std::map<std::pair<std::string, uint64_t>, int64_t> latest;
  for (const StoredRun& run : runs) latest[{run.scenario, run.seed}] = run.id;
  std::erase_if(runs, [&](const StoredRun& run) { return latest[{run.scenario, run.seed}] != run.id; });
}

TextTable::Cell StoredVerdict(bool passed) {
  return {passed ? "PASS" : "FAIL", passed ? Ink::kGood : Ink::kBad};
}

std::string StoredRunsText(const std::vector<StoredRun>& runs, const TextStyle& style) {
  TextTable table("rllrll");
  table.AddHeader({"run", "", "scenario", "seed", "recorded", "version"});
  for (const StoredRun& run : runs) {
    table.AddRow({{std::to_string(run.id)},
                  StoredVerdict(run.passed),
                  {run.scenario},
                  {std::to_string(run.seed)},
                  {run.recorded_at},
                  {run.version}});
  }
  return runs.empty() ? "" : table.Render(style, 0);
}

std::string StoredStudiesText(const std::vector<StoredStudy>& studies, const TextStyle& style) {
  TextTable table("rlllll");
  table.AddHeader({"study", "", "kind", "scenario", "recorded", "result"});
  for (const StoredStudy& study : studies) {
    table.AddRow({{std::to_string(study.id)},
                  study.passed ? StoredVerdict(*study.passed) : TextTable::Cell(),
                  {std::string(NameOf(study.kind))},
                  {study.scenario},
                  {study.recorded_at},
                  {study.passed ? study.headline : "unfinished after " + Counted(study.jobs, "run")}});
  }
  return studies.empty() ? "" : table.Render(style, 0);
}

class ReportCommand : public Command {
 public:
  Usage Describe() override {
    std::vector<Argument> arguments = {
        {"DB", "", "A database that --db wrote", &path_, true},
        {"--run", "ID", "Only this run: an id, a range such as 3-9, or `last`. May be repeated",
         &run_choices_},
        {"--study", "ID", "Only this plan, sweep or hunt, chosen in the same way", &study_choices_},
        {"--latest", "", "Only the newest run of each scenario and seed", &latest_},
        {"--csv", "FILE", "Write one plan or sweep as CSV", &csv_}};
    std::ranges::move(files_.Arguments(), std::back_inserter(arguments));
    return {"report", "Report again, from stored runs and studies", std::move(arguments),
            "  pubsim report results.db\n"
            "  pubsim report results.db --latest --html report.html\n"
            "  pubsim report results.db --run last --trace trace.json --trace-from 5m --trace-to 6m"};
  }

  absl::StatusOr<Outcome> Run() override {
    absl::StatusOr<Store> store = Store::OpenToRead(path_);
    if (!store.ok()) return store.status();
    absl::Status status = Choose(*store);
    std::vector<OutputPath> outputs = files_.Files();
    outputs.push_back({"--csv", csv_});
    if (status.ok()) status = files_.CheckOptions(run_entries_.size());
    if (status.ok()) status = CheckOutputPaths(outputs, /*inputs=*/{});  // No database is ever replaced.
    if (status.ok()) status = LoadChosen(*store);
    if (status.ok() && !csv_.empty()) status = WriteCsv();
    if (!status.ok()) return status;
    // What is stored is shown even if a replay is declined.
    status = files_.Write(runs_, studies_);
    if (!files_.UsesStandardOutput() && csv_ != "-") status.Update(Print(Text()));
    if (!status.ok()) return status;
    return Outcome::kPassed;  // The verdicts had their effect when they were reached.
  }

 private:
  absl::Status Choose(Store& store) {
    auto runs = store.ListRuns();
    if (!runs.ok()) return runs.status();
    auto studies = store.ListStudies();
    if (!studies.ok()) return studies.status();
    run_entries_ = *std::move(runs);
    study_entries_ = *std::move(studies);
    absl::Status status;
    if (!run_choices_.empty() || !study_choices_.empty()) {
      status.Update(KeepChosen("run", run_choices_, run_entries_));
      status.Update(KeepChosen("study", study_choices_, study_entries_));
    }
    if (latest_) KeepLatest(run_entries_);
    if (run_entries_.empty() && (study_entries_.empty() || files_.NeedsRuns())) {
      status.Update(absl::NotFoundError(fmt::format("{}: there is no run to report on", path_)));
    }
    return status;
  }

  bool IsOneEntry() const { return run_entries_.size() + study_entries_.size() == 1; }

  absl::Status LoadChosen(Store& store) {
    if (!IsOneEntry() && !files_.Any() && csv_.empty()) return absl::OkStatus();
    for (const StoredStudy& entry : study_entries_) {
      if (!entry.passed) continue;
      absl::StatusOr<StudyResult> study = store.LoadStudy(entry.id);
      if (!study.ok()) return study.status();
      studies_.push_back(*std::move(study));
    }
    for (const StoredRun& entry : run_entries_) {
      absl::StatusOr<RunResult> run = store.LoadRun(entry.id, Store::Detail::kTotals);
      if (!run.ok()) return run.status();
      runs_.push_back(*std::move(run));
    }
    if (runs_.empty() && studies_.empty() && files_.Any())
      return store.LoadStudy(study_entries_.front().id).status();
    // Series are most of a database, and only the runs that are shown in full need them.
    std::vector<size_t> in_full = RunsByConcern(runs_);
    in_full.resize(std::min(in_full.size(), kMostHtmlPages));
    for (const size_t place : in_full) {
      absl::StatusOr<RunResult> run = store.LoadRun(run_entries_[place].id);
      if (!run.ok()) return run.status();
      runs_[place] = *std::move(run);
    }
    return absl::OkStatus();
  }

  absl::Status WriteCsv() const {
    if (studies_.size() != 1 || studies_.front().kind == StudyKind::kHunt) {
      return absl::InvalidArgumentError("--csv takes one finished plan or sweep; choose it with --study");
    }
    return WriteOutput(csv_, StudyCsv(studies_.front()));
  }

  // One run or study in full, or else a line for each.
  std::string Text() const {
    const TextStyle style = OutputStyle();
    if (IsOneEntry() && !runs_.empty()) return RunText(runs_.front(), style);
    if (IsOneEntry() && !studies_.empty()) return StudyText(studies_.front(), style);
    const std::string runs = StoredRunsText(run_entries_, style),
                      studies = StoredStudiesText(study_entries_, style);
    return runs + (runs.empty() || studies.empty() ? "" : "\n") + studies;
  }

  std::string path_;
  std::vector<std::string> run_choices_, study_choices_;
  bool latest_ = false;
  std::string csv_;
  ReportFiles files_;

  std::vector<StoredRun> run_entries_;
  std::vector<StoredStudy> study_entries_;
  std::vector<RunResult> runs_;
  std::vector<StudyResult> studies_;
};

}  // namespace

std::unique_ptr<Command> MakeReportCommand() { return std::make_unique<ReportCommand>(); }

}  // namespace pubsim
