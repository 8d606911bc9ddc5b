#include "viz/state/draft.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "absl/strings/str_replace.h"
#include "tests/support/temp_folder.h"
#include "tests/viz/workbench_support.h"
#include "viz/state/library.h"

namespace pubsim {
namespace {

class DraftTest : public testing::Test {
 protected:
  void Rewrite(const std::string& old_text, const std::string& new_text) {
    folder.Write("orders.yaml", absl::StrReplaceAll(text, {{old_text, new_text}}));
    ASSERT_TRUE(draft.ReloadIfChanged());
  }
  const config::Scenario& config() const { return draft.scenario()->config; }
  ScheduleEntry FirstEntry() const { return ReadSchedule(draft.tree()).front(); }

  TempFolder folder;
  const std::string text = OrThrow(ReadTextFile(kOrdersScenario));
  Draft draft{folder.Write("orders.yaml", text)};
};

TEST_F(DraftTest, UndoesAndRedoesEachEdit) {
  OrThrow(draft.Apply(EditOf("consumers.billers.replicas", "8")));
  OrThrow(draft.Apply(EditOf("consumers.billers.concurrency", "5")));
  draft.Undo();
  EXPECT_EQ(config().consumers[0].concurrency, 2);
  EXPECT_EQ(config().consumers[0].replicas, 8);
  EXPECT_EQ(draft.UndoLabel(), "Set consumers.billers.replicas to 8");
  draft.Redo();
  EXPECT_EQ(config().consumers[0].concurrency, 5);
  draft.Undo();
  OrThrow(draft.Apply(EditOf("seed", "2")));
  EXPECT_EQ(draft.RedoLabel(), "");
}

TEST_F(DraftTest, AnEditThatChangesNothingIsNoStep) {
  OrThrow(draft.Apply(EditOf("consumers.billers.replicas", "3")));
  EXPECT_FALSE(draft.edited());
}

TEST_F(DraftTest, ABadEditIsAnErrorAtItsKeyAndCannotBeSaved) {
  OrThrow(draft.Apply(EditOf("subscriptions.billing.ack_deadline", "5s")));
  ASSERT_EQ(draft.errors().size(), 1);
  EXPECT_EQ(draft.errors().all()[0].path, "subscriptions.billing.ack_deadline");
  EXPECT_FALSE(draft.Save(folder / "new.yaml").ok());
  EXPECT_FALSE(std::filesystem::exists(folder / "new.yaml"));
  draft.Undo();
  EXPECT_TRUE(draft.errors().empty());
}

TEST_F(DraftTest, SavesOnlyTheEditsInAFileThatExtendsTheUsers) {
  OrThrow(draft.Apply(EditOf("consumers.billers.handler.time", "{uniform: [1s, 2s]}")));
  OrThrow(draft.Apply(EditOf("subscriptions.billing.dead_letter_policy", "null")));
  OrThrow(draft.Apply(RetimeEdit(FirstEntry(), kMinute, 30 * kSecond)));
  OrThrow(draft.Apply(InjectEdit(draft, Section::kAction, ActionTypes()[2], 5 * kMinute)));
  EXPECT_TRUE(draft.HasUnsavedEdits());
  std::filesystem::create_directory(folder / "else where");
  OrThrow(draft.Save(folder / "else where/new.yaml"));

  EXPECT_FALSE(draft.HasUnsavedEdits());
  EXPECT_EQ(folder.Read("orders.yaml"), text);
  EXPECT_THAT(folder.Read("else where/new.yaml"), testing::HasSubstr("../orders.yaml"));
  EXPECT_THAT(folder.Read("else where/new.yaml"), testing::Not(testing::HasSubstr("checkout")));
  Value saved = Draft(folder / "else where/new.yaml").resolved();
  saved.Set("name", draft.resolved()["name"]);
  EXPECT_EQ(WriteYaml(saved), WriteYaml(draft.resolved()));
}

TEST_F(DraftTest, NeverSavesOverAFileThatItIsReadFrom) {
  Draft child(folder.Write("child.yaml", "extends: orders.yaml\n"));
  std::filesystem::create_symlink(folder / "orders.yaml", folder / "link.yaml");
  for (const char* name : {"child.yaml", "./orders.yaml", "link.yaml"})
    EXPECT_FALSE(child.Save(folder / name).ok()) << name;
  EXPECT_EQ(folder.Read("orders.yaml"), text);
}

TEST_F(DraftTest, EditsOutliveAReloadAndAHalfWrittenFile) {
  EXPECT_FALSE(draft.ReloadIfChanged());
  OrThrow(draft.Apply(EditOf("consumers.billers.replicas", "8")));
  Rewrite("duration: 10m", "duration: [");
  EXPECT_FALSE(draft.errors().empty());
  EXPECT_GT(draft.errors().all()[0].position.line, 0);
  EXPECT_TRUE(draft.HasUnsavedEdits());
  Rewrite("duration: 10m", "duration: 120m");
  EXPECT_TRUE(draft.errors().empty());
  EXPECT_EQ(config().duration, 2 * kHour);
  EXPECT_EQ(config().consumers[0].replicas, 8);
}

TEST_F(DraftTest, WatchesTheFilesThatItExtends) {
  Draft child(folder.Write("child.yaml", "extends: orders.yaml\n"));
  Rewrite("duration: 10m", "duration: 120m");
  EXPECT_TRUE(child.ReloadIfChanged());
  EXPECT_EQ(child.scenario()->config.duration, 2 * kHour);
}

TEST_F(DraftTest, AMovedFaultIsFoundAgainOrElseReported) {
  OrThrow(draft.Apply(RetimeEdit(FirstEntry(), kMinute, 2 * kMinute)));
  Rewrite("faults:\n", "faults:\n  - {type: router_loss, at: 9m}\n");
  EXPECT_EQ(config().faults[0].at, 9 * kMinute);
  EXPECT_EQ(config().faults[1].at, kMinute);
  EXPECT_THAT(draft.LapsedEdits(), testing::IsEmpty());
  Rewrite("factor: 8", "factor: 2");
  EXPECT_EQ(config().faults[0].at, 2 * kMinute);
  EXPECT_THAT(draft.LapsedEdits(), testing::ElementsAre("Move slowdown"));
}

TEST_F(DraftTest, EveryTypeOfFaultAndActionCanBeInjected) {
  for (const Section section : {Section::kFault, Section::kAction}) {
    for (const EntryType& type : EntryTypesOf(section)) {
      EXPECT_TRUE(CheckInjectable(draft, type).ok()) << type.name;
      OrThrow(draft.Apply(InjectEdit(draft, section, type, 3 * kMinute)));
      EXPECT_EQ(draft.errors().ToStatus(), absl::OkStatus()) << type.name;
      EXPECT_EQ(draft.tree()[KeyOf(section)].items().back()["type"].text(), type.name);
      draft.Undo();
    }
  }
}

TEST_F(DraftTest, InjectedEntriesGetNamesOfTheirOwn) {
  for (int time = 1; time <= 2; ++time)
    OrThrow(draft.Apply(InjectEdit(draft, Section::kFault, FaultTypes()[0], time * kMinute)));
  EXPECT_EQ(config().faults[1].name, "zone_loss");
  EXPECT_EQ(config().faults[2].name, "zone_loss_2");
}

TEST_F(DraftTest, ALoneFaultThatIsWrittenWithoutAListIsShownAndKept) {
  Draft lone(folder.Write("lone.yaml",
                          "extends: orders.yaml\nexpect: null\nfaults: {type: zone_loss, zone: a, at: 1m}"));
  EXPECT_THAT(ReadSchedule(lone.tree()), testing::SizeIs(1));
  OrThrow(lone.Apply(InjectEdit(lone, Section::kFault, FaultTypes()[0], 2 * kMinute)));
  EXPECT_THAT(lone.scenario()->config.faults, testing::SizeIs(2));
}

TEST_F(DraftTest, DeletingAFaultTakesTheExpectationsThatCountFromIt) {
  OrThrow(draft.Apply(RemoveEntryEdit(draft, FirstEntry())));
  EXPECT_TRUE(draft.errors().empty());
  EXPECT_THAT(config().faults, testing::IsEmpty());
  EXPECT_EQ(draft.scenario()->expectations.size(), 3);
}

TEST_F(DraftTest, OffersTheSettingsThatAClientTakes) {
  const auto keys = [&](const SettingsOwner& owner) {
    std::vector<std::string> names;
    for (const FieldInfo* field : SettingsOf(draft, owner).fields) names.push_back(field->key);
    return names;
  };
  EXPECT_THAT(keys({Section::kConsumer, "billers"}),
              testing::IsSupersetOf({"replicas", "lease.max_total_extension", "autoscale"}));
  EXPECT_THAT(keys({Section::kConsumer, "billers"}),
              testing::Each(testing::Not(testing::AnyOf("queue_timeout", "autoscale.max"))));
  OrThrow(draft.Apply(EditOf("subscriptions.billing.retry_policy", "{}")));
  EXPECT_THAT(keys({Section::kSubscription, "billing"}), testing::Contains("retry_policy.minimum_backoff"));
  EXPECT_EQ(ValueInForce(draft, {"subscriptions", "billing", "retry_policy", "minimum_backoff"}).text(),
            "10s");
  EXPECT_EQ(MainSettings(draft, "billing").size(), 3);
}

TEST_F(DraftTest, BothEndsOfEachMainSliderAreAllowed) {
  OrThrow(draft.Apply(EditOf("consumers.billers.lease.max_total_extension", "1h")));
  int sliders = 0;
  for (const SettingsGroup& group : MainSettings(draft, "billing")) {
    for (const FieldInfo* field : group.fields) {
      const std::vector<double> stops = SliderStops(*field, config().duration);
      if (stops.empty()) continue;
      ++sliders;
      EXPECT_TRUE(std::ranges::is_sorted(stops)) << field->key;
      for (const double stop : {stops.front(), stops.back()}) {
        Draft edited = draft;
        OrThrow(edited.Apply(SettingEdit(PathOf(group.owner, *field), ValueOfMagnitude(*field, stop))));
        EXPECT_EQ(edited.errors().ToStatus(), absl::OkStatus());
      }
    }
  }
  EXPECT_GE(sliders, 8);
}

TEST_F(DraftTest, TheLibraryListsWhatCanRun) {
  folder.Write("zones/part.yaml", "topics: {orders: {}}\n");
  folder.Write("zones/loss.yaml", "extends: ../orders.yaml\ndescription: A zone goes.\n");
  const std::vector<LibraryScenario> library = ReadLibrary(folder.path());
  ASSERT_EQ(library.size(), 2);
  EXPECT_EQ(library[1].theme + "/" + library[1].name + ": " + library[1].description,
            "zones/loss: A zone goes.");
  EXPECT_THAT(ReadLibrary(folder / "absent"), testing::IsEmpty());
}

}  // namespace
}  // namespace pubsim
