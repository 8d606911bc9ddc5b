#include "viz/ui/panels/studies_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "reports/analysis/wording.h"
#include "reports/writers/shell.h"
#include "scenarios/format/units.h"
#include "viz/ui/kit/labels.h"
#include "viz/ui/kit/landmarks.h"
#include "viz/ui/kit/widgets.h"
#include "viz/ui/panels/study_plots.h"

namespace pubsim {
namespace {

// A label and a drop-down, on the current line if they fit. Returns the place of a new choice.
std::optional<int> DrawLabelledChoice(std::string_view label, std::span<const std::string> options,
                                      int chosen) {
  const WithId id(label);
  const float width = std::min(TextWidth(options[chosen]) + Px(40), Px(380));
  ImGui::SameLine(0, Px(16));
  if (ImGui::GetContentRegionAvail().x < TextWidth(label) + width + Px(8)) ImGui::NewLine();
  ImGui::AlignTextToFramePadding();
  Label(label, Colors().muted);
  ImGui::SameLine();
  float widest = width;
  for (const std::string& option : options) widest = std::max(widest, TextWidth(option) + Px(36));
  ImGui::SetNextWindowSizeConstraints({std::min(widest, Px(520)), 0}, {FLT_MAX, FLT_MAX});
  std::optional<int> choice;
  if (!BeginChoice("choice", options[chosen], width)) return choice;
  LongList(std::ssize(options), 14, [&](int row) {
    if (!ChoiceRow(options[row], row == chosen)) return;
    choice = row;
    ImGui::CloseCurrentPopup();
  });
  ImGui::EndCombo();
  return choice;
}

// Starts a line for DrawLabelledChoice, whose first label then stands at its left.
void StartChoiceLine() {
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() - Px(16));
  ImGui::Dummy({0, ImGui::GetFrameHeight()});
}

void DrawStudyProgress(Ui& ui) {
  const StudyDesk::Progress& progress = ui.bench.studies().progress();
  EmptyNote(Spelled(progress.stage) + "…",
            fmt::format("{} of about {}", DisplayCount(static_cast<double>(progress.runs_done)),
                        Counted(static_cast<double>(progress.runs_expected), "run")));
  ImGui::SetCursorScreenPos({ImGui::GetItemRectMin().x, ImGui::GetCursorScreenPos().y + Px(4)});
  ImGui::BeginGroup();
  ImGui::ProgressBar(static_cast<float>(progress.runs_done) /
                         static_cast<float>(std::max<int64_t>(progress.runs_expected, 1)),
                     Px(420, 6), "");
  Gap(2);
  if (PlainButton("Stop")) ui.bench.studies().Stop();
  ImGui::EndGroup();
}

void OpenFromStudyLater(Ui& ui, std::optional<size_t> cell) {
  Ui::Change change = [&ui, cell] {
    const absl::Status status = cell ? ui.bench.OpenStudyCell(*cell) : ui.bench.OpenStudyFind();
    if (status.ok()) ui.main_tab = MainTab::kCharts;
    return status;
  };
  ui.bench.StudyIsOfDraft() ? ui.Later(std::move(change)) : ui.LaterIfDiscardable(std::move(change));
}

void DrawPastable(std::string_view title, const std::string& text) {
  const WithId id(title);
  Block block;
  Label(title, Colors().muted, Face::kSmallStrong);
  AlignRight(LinkWidth("Copy"));
  if (LinkButton("Copy")) ImGui::SetClipboardText(text.c_str());
  Paragraph(text, Colors().text);
  block.End(Colors().raised);
}

void DrawPlanLimits(const StudyResult& study, const PlanResult& plan) {
  Caption("Safe ranges, with the other settings as chosen");
  for (size_t axis = 0; axis < plan.ranges.size(); ++axis) {
    const SafeRange& range = plan.ranges[axis];
    const StudyAxis& varied = study.axes[axis];
    Paragraph(fmt::format("{}: {} to {}{}", varied.path, varied.values[range.low], varied.values[range.high],
                          range.has_effect ? "" : " (it has no effect)"),
              Colors().text);
    if (!range.below.empty()) Paragraph("Below that: " + range.below, Colors().muted, Face::kSmall);
    if (!range.above.empty()) Paragraph("Above that: " + range.above, Colors().muted, Face::kSmall);
  }
  Caption("How far it can be trusted");
  if (!plan.confirmations.empty()) {
    const Confirmation& fresh = plan.confirmations.back();
    Paragraph(
        fmt::format("It passed {} of {} fresh seeds. With 95% confidence, at least {} of all seeds pass.",
                    fresh.passes, fresh.seeds, DisplayValue(fresh.share_at_least, Unit::kShare)),
        Colors().text);
  }
  Paragraph(fmt::format("It stands {} more traffic. What binds: {}",
                        DisplayValue(plan.extra_traffic, Unit::kShare), plan.binding),
            Colors().text);
  for (const AssumptionTrial& trial : plan.pessimistic) {
    if (!trial.why.empty())
      Paragraph(fmt::format("{} With {}: {}", kWarningMark, SetArguments(trial.settings), trial.why),
                Colors().warning);
  }
}

void DrawStudyAnswer(const StudyResult& study) {
  const ScrollArea area("answer");
  for (const std::string& note : study.notes) Paragraph(note, Colors().warning);
  if (study.plan) {
    Caption(study.plan->feasible ? "Expectations, on the worst seed" : "The nearest miss");
    if (!study.plan->feasible && !study.cells.empty())
      Paragraph(SetArguments(study.SettingsOf(study.cells[study.plan->cell])), Colors().text);
    for (const CheckSummary& check : study.plan->checks) {
      Label(check.failures == 0 ? kPassMark : kFailMark, check.failures == 0 ? Colors().good : Colors().bad);
      ImGui::SameLine();
      Paragraph(fmt::format("{} (observed: {})", check.text, check.worst), Colors().text);
    }
    for (const std::string& finding : study.plan->findings) Paragraph(finding, Colors().muted);
    if (study.plan->feasible) DrawPlanLimits(study, *study.plan);
    Gap(2);
    for (const Advice& advice : study.plan->advice) DrawPastable(advice.title, advice.text);
  } else if (study.hunt && study.hunt->found) {
    Paragraph(fmt::format("{} {} (observed: {})", kFailMark, study.hunt->broken, study.hunt->observed),
              Colors().bad);
    Caption("The fewest and mildest faults that break it");
    for (const std::string& fault : study.hunt->shrunk) Paragraph(fault, Colors().text);
    for (const std::string& finding : study.hunt->findings) Paragraph(finding, Colors().muted);
  } else if (study.found) {
    DrawPastable("The first settings that passed on every seed", SetArguments(*study.found));
  }
}

}  // namespace

void StudiesPanel::DrawTools(Ui& ui) {
  constexpr std::array kLabels = {"Plan", "Sweep", "Hunt"};
  constexpr std::array kHints = {"Find the cheapest settings that meet the expectations on every seed.",
                                 "Run the whole grid of the scenario's sweep block.",
                                 "Look for faults that break an expectation."};
  AlignRight(LinkWidth(kLabels[0]) + LinkWidth(kLabels[1]) + LinkWidth(kLabels[2]) + (2 * Px(4)));
  for (const StudyKind kind : {StudyKind::kPlan, StudyKind::kSweep, StudyKind::kHunt}) {
    if (kind != StudyKind::kPlan) ImGui::SameLine(0, Px(4));
    ImGui::BeginDisabled(!ui.editable() || !ui.bench.draft()->errors().empty() ||
                         (kind == StudyKind::kSweep && !ui.bench.draft()->scenario()->sweep));
    if (LinkButton(kLabels[static_cast<size_t>(kind)])) ui.bench.StartStudy(kind);
    ImGui::EndDisabled();
    Hint(kHints[static_cast<size_t>(kind)]);
  }
}

void StudiesPanel::Draw(Ui& ui) {
  const StudyDesk& desk = ui.bench.studies();
  if (desk.running()) return DrawStudyProgress(ui);
  if (!desk.failure().ok())
    return EmptyNote("The study could not be done", std::string(desk.failure().message()));
  if (desk.study() == nullptr) {
    return EmptyNote(
        "Which settings do you need?",
        "Plan, above, finds the cheapest replicas, flow control and deadlines that meet the expectations on "
        "every seed. Sweep runs a whole grid, and Hunt looks for faults that break an expectation.");
  }
  if (desk.study() != study_) {
    *this = {};
    study_ = desk.study();
    slice_ = DefaultSlice(*study_);
    grid_ = SliceStudy(*study_, slice_);
    measure_ = study_->measures.size() > kRecoveryMeasure ? kRecoveryMeasure : 0;
  }
  const bool has_grid = !study_->cells.empty() && !study_->axes.empty();
  ImGui::AlignTextToFramePadding();
  Label(study_->Passed() ? kPassMark : kFailMark, study_->Passed() ? Colors().good : Colors().bad);
  Landmark("study", NameOf(study_->kind));
  ImGui::SameLine();
  constexpr std::array kPages = {"Grid", "Details"};
  const char* open = study_->hunt ? "Open the failure" : "Open the answer";
  const float tools = (has_grid ? ButtonWidth(kPages[0]) + ButtonWidth(kPages[1]) + Px(2) : 0) +
                      (study_->found ? ButtonWidth(open) + Px(8) : 0);
  FittedLabel(Headline(*study_), ImGui::GetContentRegionAvail().x - tools - Px(12), Colors().text,
              Face::kStrong);
  if (tools > 0) AlignRight(tools);
  if (has_grid) Segments(kPages, page_);
  if (has_grid && study_->found) ImGui::SameLine();
  if (study_->found && PrimaryButton(open)) OpenFromStudyLater(ui, std::nullopt);
  if (has_grid && page_ == 0) return DrawGrid(ui);
  DrawStudyAnswer(*study_);
}

void StudiesPanel::DrawGrid(Ui& ui) {
  const ScrollArea area("grid");
  if (study_->found) Paragraph(SetArguments(*study_->found), Colors().muted, Face::kSmall);
  for (const std::string& note : study_->notes) Paragraph(note, Colors().warning, Face::kSmall);
  DrawSliceChoices();
  const StudyPicture picture = {*study_, slice_, grid_};
  std::optional<size_t> clicked =
      DrawStudyHeatMap(picture, opened_, ImGui::GetContentRegionAvail().y * 0.42F);
  Paragraph(fmt::format("{} passed on every seed    {} failed{}", kPassMark, kFailMark,
                        study_->plan
                            ? "    ? not tried on every seed    empty: not tried    framed: the plan's choice"
                            : ""),
            Colors().muted, Face::kSmall);
  std::vector<std::string> names;
  names.reserve(study_->measures.size());
  for (const StudyMeasure& measure : study_->measures) names.push_back(measure.name);
  StartChoiceLine();
  if (const auto choice = DrawLabelledChoice("Curves of", names, static_cast<int>(measure_)))
    measure_ = *choice;
  if (study_->plan) {
    ImGui::SameLine();
    FittedLabel("Runs that were stopped at their first failure give no point.",
                ImGui::GetContentRegionAvail().x, Colors().muted, Face::kSmall);
  }
  if (const auto point = DrawStudyCurves(picture, measure_, ImGui::GetContentRegionAvail().y))
    clicked = point;
  if (!clicked) return;
  opened_ = clicked;
  OpenFromStudyLater(ui, clicked);
}

void StudiesPanel::DrawSliceChoices() {
  const StudySlice before = slice_;
  const std::vector<std::string> names = ShortAxisTitles(study_->axes);
  const auto choose_axis = [&](std::string_view label, int& axis, int& other) {
    const std::optional<int> choice = DrawLabelledChoice(label, names, axis);
    if (choice && *choice == other) other = axis;
    axis = choice.value_or(axis);
  };
  StartChoiceLine();
  choose_axis("Columns", slice_.across, slice_.down);
  if (slice_.down >= 0) choose_axis("Rows", slice_.down, slice_.across);
  for (int axis = 0; axis < std::ssize(names); ++axis) {
    if (axis == slice_.across || axis == slice_.down) continue;
    const std::vector<int> tried = TriedValues(*study_, axis);
    std::vector<std::string> options = {"the best of all"};
    for (const int place : tried) options.push_back(study_->axes[axis].values[place]);
    std::optional<int>& held = slice_.held[axis];
    const int chosen = held ? static_cast<int>(std::ranges::find(tried, *held) - tried.begin()) + 1 : 0;
    if (const auto choice = DrawLabelledChoice(names[axis], options, chosen)) {
      held = *choice == 0 ? std::nullopt : std::optional(tried[*choice - 1]);
    }
  }
  if (slice_ != before) grid_ = SliceStudy(*study_, slice_);
}

}  // namespace pubsim
