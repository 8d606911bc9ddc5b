#include "reports/writers/run_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "reports/analysis/figures.h"
#include "reports/analysis/wording.h"
#include "reports/writers/highlights.h"
#include "reports/writers/shell.h"
#include "scenarios/format/units.h"

namespace pubsim {
namespace {

constexpr size_t kMostSubscriptionBlocks = 6;
constexpr size_t kMostTableRows = 20;
constexpr size_t kMostFaultRows = 6;
constexpr int kSparkLabelWidth = 18;
constexpr int kSparkMargins = 42;  // For the label on the left and the figure on the right.

TextTable::Cell CellOfFigure(const Figure& figure, const SubjectMeasurements& subject) {
  const std::optional<double> value = figure.In(subject);
  if (!value) return {"-"};
  const bool alarming =
      *value > 0 && (figure.metric == Metric::kLost || figure.metric == Metric::kPublishFailed);
  return {DisplayValue(*value, InfoOf(figure.metric).unit), alarming ? Ink::kBad : Ink::kPlain};
}

// Labels and values, in as many columns as fit.
std::string FigureGrid(const SubjectMeasurements& subject, const TextStyle& style) {
  constexpr int kMostColumns = 4;
  for (int columns = kMostColumns;; columns /= 2) {
    TextTable table("lrlrlrlr");
    std::vector<TextTable::Cell> row;
    for (const Figure& figure : FiguresOf(SubjectKind::kSubscription)) {
      if (figure.role == Figure::Role::kPlotted ||
          (figure.role == Figure::Role::kIfAny && figure.In(subject) == 0))
        continue;
      row.push_back({(row.empty() ? "" : " ") + std::string(figure.label), Ink::kFaint});
      row.push_back(CellOfFigure(figure, subject));
      if (std::ssize(row) == 2 * columns) table.AddRow(std::exchange(row, {}));
    }
    if (!row.empty()) table.AddRow(std::move(row));
    if (2 + table.Width() <= style.width || columns == 1) return table.Render(style, 2);
  }
}

// The value of each point of a series, which is left out if it was 0 throughout.
std::vector<double> PlottedValues(const RunResult& run, const SubjectMeasurements& subject, Metric metric) {
  if (const Series* series = subject.SeriesOf(metric)) {
    return InfoOf(metric).kind == MetricKind::kCounter ? series->total : series->max;
  }
  const Duration step = run.measurements.series_step;
  return std::vector<double>((run.duration + step - 1) / step);
}

void AddFaultRows(const RunResult& run, int bars, Duration plotted, TextTable& table) {
  size_t rows = 0;
  for (size_t i = 0; i < run.faults.size() && rows < kMostFaultRows; ++i) {
    const std::vector<Span>& spans = run.measurements.faults[i].spans;
    if (spans.empty()) continue;
    ++rows;
    std::string line;
    for (int bar = 0; bar < bars; ++bar) {
      const Span covered{plotted / bars * bar, plotted / bars * (bar + 1)};
      const auto overlaps = [&](const Span& span) {
        return span.from < covered.to && std::max(span.to, span.from + 1) > covered.from;
      };
      line += std::ranges::any_of(spans, overlaps) ? "━" : "·";
    }
    const std::string when = spans.size() > 1
                                 ? Counted(spans.size(), "time")
                                 : fmt::format("{} to {}", DisplayDuration(spans[0].from),
                                               DisplayDuration(std::min(spans[0].to, run.duration)));
    table.AddRow({{fmt::format("{:.{}}", run.faults[i].name, kSparkLabelWidth), Ink::kFaint},
                  {line, Ink::kWarning},
                  {when}});
  }
}

std::string SparklineRows(const RunResult& run, const SubjectMeasurements& subject, const TextStyle& style) {
  TextTable table("lll");
  const Duration step = run.measurements.series_step;
  int bars = 0;
  for (const Figure& figure : FiguresOf(SubjectKind::kSubscription)) {
    if (figure.role != Figure::Role::kPlotted) continue;
    const bool is_counter = InfoOf(figure.metric).kind == MetricKind::kCounter;
    const bool is_drawn = step > 0 && (figure.In(subject) == 0 || subject.SeriesOf(figure.metric) != nullptr);
    const std::string line = is_drawn ? Sparkline(PlottedValues(run, subject, figure.metric),
                                                  std::max(style.width - kSparkMargins, 10))
                                      : "";
    bars = std::max(bars, DisplayWidth(line));
    const std::string label(figure.label.substr(is_counter ? 0 : std::string_view("max ").size()));
    table.AddRow({{label, Ink::kFaint},
                  {line, figure.In(subject) == 0 ? Ink::kFaint : Ink::kPlain},
                  {(is_counter ? "total " : "max ") + CellOfFigure(figure, subject).text}});
  }
  if (bars > 0) AddFaultRows(run, bars, (run.duration + step - 1) / step * step, table);
  return table.Render(style, 2);
}

std::string SubscriptionBlock(const RunResult& run, const SubjectMeasurements& subject,
                              const TextStyle& style) {
  const std::string title = "\nSubscription " + Paint(style, Ink::kBold, subject.name);
  if (subject[Metric::kEnqueued].total + subject[Metric::kFiltered].total +
          subject[Metric::kUnfinished].max ==
      0) {
    return title + ": no messages\n";
  }
  return title + "\n" + FigureGrid(subject, style) + SparklineRows(run, subject, style);
}

// All of them in their order, or if there are too many, those in most trouble.
std::vector<const SubjectMeasurements*> SubjectsToShow(const RunResult& run, SubjectKind kind) {
  std::vector<size_t> places = SubjectsByConcern(run, kind);
  if (places.size() <= kMostTableRows) std::ranges::sort(places);
  std::vector<const SubjectMeasurements*> shown(std::min(places.size(), kMostTableRows));
  for (size_t i = 0; i < shown.size(); ++i) shown[i] = &run.measurements.Of(kind)[places[i]];
  return shown;
}

// One row a subject. Columns are dropped from the right until it fits.
std::string SubjectTable(const RunResult& run, SubjectKind kind, const char* title, const TextStyle& style) {
  const std::vector<SubjectMeasurements>& all = run.measurements.Of(kind);
  if (all.empty()) return "";
  const std::vector<const SubjectMeasurements*> shown = SubjectsToShow(run, kind);
  std::vector<Figure> figures;
  for (const Figure& figure : FiguresOf(kind)) {
    const auto has_any = [&figure](const SubjectMeasurements* subject) { return figure.In(*subject) != 0; };
    if (figure.role != Figure::Role::kIfAny || std::ranges::any_of(shown, has_any)) figures.push_back(figure);
  }
  for (;; figures.pop_back()) {
    TextTable table("l");
    std::vector<TextTable::Cell> header = {{title}};
    for (const Figure& figure : figures) header.push_back({std::string(figure.label), Ink::kFaint});
    table.AddRow(std::move(header));
    for (const SubjectMeasurements* subject : shown) {
      std::vector<TextTable::Cell> row = {{"  " + subject->name, Ink::kBold}};
      for (const Figure& figure : figures) row.push_back(CellOfFigure(figure, *subject));
      table.AddRow(std::move(row));
    }
    if (table.Width() > style.width && figures.size() > 4) continue;
    return "\n" + table.Render(style, 0) + MoreLine(all.size(), shown.size());
  }
}

}  // namespace

std::string RunTablesText(const RunResult& run, const TextStyle& style) {
  const std::vector<SubjectMeasurements>& subscriptions = run.measurements.Of(SubjectKind::kSubscription);
  std::string text;
  if (subscriptions.size() > kMostSubscriptionBlocks) {
    text = SubjectTable(run, SubjectKind::kSubscription, "Subscriptions", style);
  } else {
    for (const SubjectMeasurements& subject : subscriptions) text += SubscriptionBlock(run, subject, style);
  }
  return text + SubjectTable(run, SubjectKind::kPublisher, "Publishers", style) +
         SubjectTable(run, SubjectKind::kConsumer, "Consumers", style) +
         SubjectTable(run, SubjectKind::kDependency, "Dependencies", style);
}

std::string CostText(const Cost& cost, const TextStyle& style) {
  std::vector<std::pair<std::string, double>> items;
  for (const Cost::Line& line : cost.lines) {
    auto item = std::ranges::find(items, line.item, &std::pair<std::string, double>::first);
    if (item == items.end()) item = items.insert(item, {line.item, 0});
    item->second += line.dollars;
  }
  std::vector<std::string> parts;
  constexpr double kHalfACent = 0.005;
  for (const auto& [item, dollars] : items) {
    if (std::abs(dollars) >= kHalfACent)
      parts.push_back(absl::StrReplaceAll(item, {{"_", " "}}) + " " + DisplayDollars(dollars));
  }
  const std::string breakdown = cost.total < kHalfACent ? "" : " (" + absl::StrJoin(parts, ", ") + ")";
  return Paragraph(style, 0,
                   fmt::format("A month of this costs {}{}.", DisplayDollars(cost.total), breakdown));
}

std::string SettingsText(std::span<const Setting> settings, int indent, const TextStyle& style) {
  std::string text;
  for (const Setting& setting : settings) {
    text += fmt::format("{:{}}{}{}\n", "", indent, Paint(style, Ink::kPlain, SetArguments({&setting, 1})),
                        &setting == &settings.back() ? "" : " \\");
  }
  return text;
}

}  // namespace pubsim
