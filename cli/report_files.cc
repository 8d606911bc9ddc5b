#include "cli/report_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/console.h"
#include "lab/run.h"
#include "reports/analysis/life_story.h"
#include "reports/writers/html/html_report.h"
#include "reports/writers/junit.h"
#include "reports/writers/markdown.h"
#include "reports/writers/openmetrics.h"
#include "reports/writers/run_json.h"
#include "reports/writers/study_json.h"
#include "reports/writers/trace.h"
#include "scenarios/format/units.h"

namespace pubsim {
namespace {

template <class Number>
absl::Status ReadNumberOption(std::string_view option, const std::string& text,
                              absl::StatusOr<Number> (*parse)(std::string_view), Number& number) {
  if (text.empty()) return absl::OkStatus();
  const absl::StatusOr<Number> parsed = parse(text);
  if (!parsed.ok()) {
    return absl::InvalidArgumentError(fmt::format("{}: {}", option, std::string(parsed.status().message())));
  }
  number = *parsed;
  return absl::OkStatus();
}

void TellWhatWasTraced(const TraceSelection& selection, bool share_was_chosen, const Measurements& traced) {
  if (traced.trace_was_cut) {
    Warn(fmt::format("the trace stops at {}, after {} steps; lower --trace-share, or move --trace-from",
                     DisplayDuration(traced.trace.back().time), DisplayCount(selection.max_transitions)));
  } else if (traced.trace.empty()) {
    Warn("the trace holds no message");
  } else if (share_was_chosen && selection.share < 1) {
    Warn(fmt::format("the trace holds {} of events; a window (--trace-from, --trace-to) holds more",
                     FormatShare(selection.share)));
  }
}

}  // namespace

std::vector<Argument> ReportFiles::Arguments() {
  return {
      {"--json", "FILE", "Write the results as JSON. For any of these files, '-' is standard output", &json_},
      {"--html", "FILE", "Write a report with plots, as one page that needs no network", &html_},
      {"--junit", "FILE", "Write JUnit XML, with a test for each expectation", &junit_},
      {"--markdown", "FILE", "Write a summary for a CI job's page", &markdown_},
      {"--openmetrics", "FILE", "Write one run's metrics under Cloud Monitoring's names", &openmetrics_},
      {"--project", "ID", "The project_id label of those metrics (default: pubsim)", &project_},
      {"--trace", "FILE", "Write one run's messages as a trace that Perfetto opens", &trace_},
      {"--trace-from", "TIME", "Start the trace at this time", &trace_from_},
      {"--trace-to", "TIME", "End the trace at this time", &trace_to_},
      {"--trace-share", "SHARE", "Trace this share of events (default: as many as fit)", &trace_share_},
      {"--trace-message", "ID", "Trace this event alone: PUBLISHER:INDEX", &trace_message_},
  };
}

std::vector<OutputPath> ReportFiles::Files() const {
  std::vector<OutputPath> files = {{"--json", json_},
                                   {"--html", html_},
                                   {"--junit", junit_},
                                   {"--markdown", markdown_},
                                   {"--openmetrics", openmetrics_},
                                   {"--trace", trace_}};
  std::erase_if(files, [](const OutputPath& file) { return file.path.empty(); });
  return files;
}

bool ReportFiles::UsesStandardOutput() const {
  return std::ranges::any_of(Files(), [](const OutputPath& file) { return file.path == "-"; });
}

absl::Status ReportFiles::CheckOptions(size_t runs) {
  if (NeedsReplay() && runs > 1) {
    return absl::InvalidArgumentError(fmt::format(
        "{} describes one run, and there are {}; choose one (with --seed, or with `report --run`)",
        trace_.empty() ? "--openmetrics" : "--trace", runs));
  }
  if (openmetrics_.empty() && !project_.empty())
    return absl::InvalidArgumentError("--project needs --openmetrics");
  return ReadTraceOptions();
}

absl::Status ReportFiles::ReadTraceOptions() {
  if (trace_.empty() && !(trace_from_ + trace_to_ + trace_share_ + trace_message_).empty()) {
    return absl::InvalidArgumentError("the --trace-... options need --trace FILE");
  }
  if (!trace_share_.empty() && !trace_message_.empty()) {
    return absl::InvalidArgumentError("give --trace-share or --trace-message, not both");
  }
  absl::Status status = ReadNumberOption("--trace-from", trace_from_, ParseDuration, selection_.from);
  status.Update(ReadNumberOption("--trace-to", trace_to_, ParseDuration, selection_.to));
  status.Update(ReadNumberOption("--trace-share", trace_share_, ParseShare, selection_.share));
  if (!status.ok()) return status;
  if (selection_.to <= selection_.from)
    return absl::InvalidArgumentError("--trace-to must be after --trace-from");
  if (selection_.share <= 0 || selection_.share > 1) {
    return absl::InvalidArgumentError("--trace-share must be above 0, and 100% at most");
  }
  return absl::OkStatus();
}

absl::Status ReportFiles::CheckScenario(const config::Scenario& scenario) const {
  if (selection_.from >= scenario.duration) {
    return absl::InvalidArgumentError(
        fmt::format("--trace-from must be before the run ends, at {}", FormatDuration(scenario.duration)));
  }
  absl::Status status = openmetrics_.empty() ? absl::OkStatus() : CheckOpenMetricsSize(scenario);
  if (!trace_message_.empty()) status.Update(ParseEventName(scenario, trace_message_).status());
  return status;
}

absl::Status ReportFiles::Write(std::span<const RunResult> runs, std::span<const StudyResult> studies) const {
  absl::Status status;
  if (!json_.empty() && runs.empty() && studies.size() != 1) {
    status = absl::InvalidArgumentError("--json takes runs, or one finished study; choose it with --study");
  } else if (!json_.empty()) {
    status = WriteOutput(json_, runs.empty() ? StudyJson(studies.front()) : RunsJson(runs));
  }
  if (!html_.empty()) status.Update(WriteOutput(html_, HtmlReport(runs, studies)));
  if (!junit_.empty()) status.Update(WriteOutput(junit_, JunitXml(runs)));
  if (!markdown_.empty()) status.Update(WriteOutput(markdown_, MarkdownSummary(runs)));
  if (NeedsReplay() && !runs.empty()) status.Update(WriteByReplay(runs.front()));
  return status;
}

// These two need what no run keeps unasked. A live run is replayed too: the first tells how much to trace.
absl::Status ReportFiles::WriteByReplay(const RunResult& run) const {
  const absl::StatusOr<OpenScenario> scenario = OpenScenario::FromRun(run);
  if (!scenario.ok()) return scenario.status();
  const config::Scenario& config = scenario->loaded.config;
  if (absl::Status status = CheckScenario(config); !status.ok()) return status;

  ProgressLine progress;
  RunRequest request = {.options = {.cancel = &CatchInterrupts()},
                        .diagnose = false,
                        .on_progress = [&](double done) { progress.Update("replaying", done); }};
  if (!openmetrics_.empty()) RecordForOpenMetrics(request.options);
  TraceSelection selection = selection_;
  const bool choose_share = trace_share_.empty() && trace_message_.empty();
  if (choose_share) selection.share = TraceShareThatFits(run, selection);
  if (!trace_message_.empty()) selection.event = *ParseEventName(config, trace_message_);
  if (!trace_.empty()) request.options.trace = selection;
  const absl::StatusOr<RunResult> replayed = Replay(run, std::move(request));
  progress.Clear();
  if (!replayed.ok()) return replayed.status();

  absl::Status status;
  if (!openmetrics_.empty()) {
    if (config.duration < kMinute) Warn("metrics are sampled every 60 s, and this run ends before the first");
    status.Update(WriteOutput(openmetrics_, OpenMetricsText(config, replayed->measurements,
                                                            project_.empty() ? "pubsim" : project_)));
  }
  if (!trace_.empty()) {
    TellWhatWasTraced(selection, choose_share, replayed->measurements);
    status.Update(WriteOutput(trace_, TraceJson(config, *replayed, selection, run.measurements)));
  }
  return status;
}

}  // namespace pubsim
