#include "viz/ui/panels/verdict_panel.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/analysis/wording.h"
#include "reports/writers/highlights.h"
#include "reports/writers/run_json.h"
#include "scenarios/format/units.h"
#include "viz/ui/kit/labels.h"
#include "viz/ui/kit/landmarks.h"
#include "viz/ui/kit/widgets.h"

namespace pubsim {
namespace {

// Rows differ in height, so all of them are laid out in each frame. That bounds how many there can be.
constexpr int kMostVerdictRows = 100;

std::string ObservedLine(const Ui& ui, const Verdict& verdict) {
  std::string line = "Observed: " + verdict.observed_text;
  if (const ShownRun* previous = ui.bench.run().previous().get(); previous != nullptr && ui.show_previous) {
    const auto before = std::ranges::find(previous->result.verdicts, verdict.text, &Verdict::text);
    if (before != previous->result.verdicts.end() && before->observed_text != verdict.observed_text)
      line += ", was " + before->observed_text;
  }
  if (verdict.broke_at) line += "  ·  broke at " + DisplayDuration(*verdict.broke_at);
  return line;
}

void ShowChartsAtMoment(Ui& ui) {
  if (ui.main_tab != MainTab::kTopology && ui.main_tab != MainTab::kReplicas) ui.main_tab = MainTab::kCharts;
}

void DrawVerdictRow(Ui& ui, const Verdict& verdict) {
  const ImU32 color = verdict.passed ? Colors().good : Colors().bad;
  Block block;
  Label(verdict.passed ? kPassMark : kFailMark, color);
  ImGui::SameLine();
  ImGui::BeginGroup();
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, Px(3));
  Paragraph(verdict.text, Colors().text);
  Paragraph(ObservedLine(ui, verdict), Colors().muted, Face::kSmall);
  ImGui::PopStyleVar();
  ImGui::EndGroup();
  if (block.End(verdict.passed ? Faded(Colors().raised, 0.6F) : Faded(color, 0.1F),
                verdict.threshold || verdict.broke_at)) {
    ui.bench.GoTo(verdict);
    ShowChartsAtMoment(ui);
    if (verdict.threshold) ui.chart_to_reveal = verdict.threshold->metric;
  }
  Landmark(verdict.passed ? "passed" : "failed", verdict.text);
}

void DrawRemedy(Ui& ui, const Finding& finding) {
  for (const Setting& setting : finding.remedy) {
    Paragraph(fmt::format("{} = {}", setting.path, setting.value), Colors().accent, Face::kSmall);
  }
  if (!ui.editable()) return;
  if (!finding.remedy.empty() && LinkButton("Apply remedy")) {
    ui.Later([&ui, finding] {
      const absl::StatusOr<Edit> edit =
          EditOfSettings("Apply the remedy for " + finding.code, finding.remedy);
      return edit.ok() ? ui.bench.Apply(*edit) : edit.status();
    });
  }
  if (finding.example.empty()) return;
  if (!finding.remedy.empty()) ImGui::SameLine();
  if (LinkButton("Follow a message")) {
    ui.followed_event = finding.example;
    ui.main_tab = MainTab::kMessage;
  }
}

void DrawFindingRow(Ui& ui, const Finding& finding) {
  Block block;
  Label(kWarningMark, Colors().warning);
  ImGui::SameLine();
  Label(Spelled(finding.code), Colors().text, Face::kStrong);
  ImGui::SameLine();
  FittedLabel(finding.subject, ImGui::GetContentRegionAvail().x, Colors().muted);
  Paragraph(finding.message, Colors().text, Face::kSmall);
  Paragraph(finding.advice, Colors().muted, Face::kSmall);
  DrawRemedy(ui, finding);
  if (block.End(Faded(Colors().warning, 0.07F), /*clickable=*/true)) {
    ui.bench.GoTo(finding);
    ShowChartsAtMoment(ui);
  }
  Landmark("finding", finding.code);
}

template <class Row, class DrawRow>
void DrawVerdictRows(std::string_view kind, const std::vector<Row>& rows, const DrawRow& draw_row) {
  const WithId scope(kind);
  for (int row = 0; row < std::min<int64_t>(std::ssize(rows), kMostVerdictRows); ++row) {
    const WithId id(row);
    draw_row(rows[row]);
  }
  if (rows.size() > kMostVerdictRows) {
    Paragraph(fmt::format("And {} more; pubsim run --json has them all.", rows.size() - kMostVerdictRows),
              Colors().muted, Face::kSmall);
  }
}

void DrawRunFacts(const RunResult& result) {
  Caption("This run");
  const auto fact = [](std::string_view name, std::string_view value) {
    Label(name, Colors().muted, Face::kSmall);
    ImGui::SameLine(Px(96));
    FittedLabel(value, ImGui::GetContentRegionAvail().x, Colors().text, Face::kSmall);
  };
  fact("Seed", std::to_string(result.seed));
  fact("Fingerprint", FingerprintText(result.measurements.fingerprint));
  fact("Monthly cost", DisplayDollars(result.cost.total));
  if (result.assumptions.empty()) return;
  Caption("Assumed, where Google documents nothing");
  for (const AssumptionInUse& assumption : result.assumptions) {
    FittedLabel(fmt::format("{}: {}", assumption.key, assumption.value), ImGui::GetContentRegionAvail().x,
                Colors().muted, Face::kSmall);
    Hint(fmt::format("{} ({})", assumption.meaning, assumption.rule));
  }
}

}  // namespace

void DrawVerdictPanel(Ui& ui) {
  if (ui.run() == nullptr)
    return EmptyNote("No verdict yet", "Expectations and findings appear here as a run ends.");
  const ScrollArea area("verdict");
  const RunResult& result = ui.run()->result;
  if (!result.description.empty()) Paragraph(result.description, Colors().muted, Face::kSmall);
  DrawVerdictRows("notes", result.notes,
                  [](const Note& note) { Paragraph(note.message, Colors().warning, Face::kSmall); });

  const std::vector<size_t> verdicts = VerdictsByConcern(result);
  Caption("Expectations");
  DrawVerdictRows("verdicts", verdicts, [&](size_t place) { DrawVerdictRow(ui, result.verdicts[place]); });
  if (!ui.run()->finished())
    return Paragraph("The rest are judged when the run ends.", Colors().muted, Face::kSmall);
  if (verdicts.empty()) Paragraph("The scenario has no expect list.", Colors().muted, Face::kSmall);

  Caption("Findings");
  DrawVerdictRows("findings", result.findings, [&](const Finding& finding) { DrawFindingRow(ui, finding); });
  if (result.findings.empty()) Paragraph("None.", Colors().muted, Face::kSmall);
  DrawRunFacts(result);
}

}  // namespace pubsim
