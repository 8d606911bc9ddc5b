#include "scenarios/format/loader.h"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include "fmt/core.h"
#include "scenarios/format/keys/changes.h"
#include "scenarios/format/keys/declarations.h"
#include "scenarios/format/merge.h"
#include "scenarios/format/units.h"
#include "scenarios/format/yaml.h"

namespace pubsim {
namespace {

std::vector<Placeholder> PlaceholdersIn(const Value& tree) {
  std::vector<Placeholder> placeholders;
  for (const std::string_view section : {"publishers", "consumers"}) {
    for (const Value::Entry& entry : tree[section].entries()) {
      std::vector<std::string> keys = PlaceholderKeys(section, entry.value["placeholder"]);
      if (!keys.empty()) placeholders.push_back({{std::string(section), entry.key}, std::move(keys)});
    }
  }
  return placeholders;
}

std::string PlaceholderNote(const std::vector<Placeholder>& placeholders) {
  constexpr size_t kMostNamed = 4;
  std::string named;
  size_t count = 0;
  for (const auto& [owner, keys] : placeholders) {
    for (const std::string& key : keys) {
      if (count++ < kMostNamed)
        named += fmt::format("{}{}.{}", named.empty() ? "" : ", ", FormatPath(owner), key);
    }
  }
  if (count > kMostNamed) named += fmt::format(" and {} more", count - kMostNamed);
  return fmt::format(
      "These results rest on placeholders, not on your real settings: {}. Set them in a file that extends "
      "this one, "
      "or edit them and remove their `placeholder` marks.",
      named);
}

void AddNotes(LoadedScenario& scenario) {
  const config::Scenario& config = scenario.config;
  if (!scenario.placeholders.empty()) scenario.notes.push_back(PlaceholderNote(scenario.placeholders));
  for (const config::Action& action : config.actions) {
    if (action.at < config.duration) continue;
    scenario.notes.push_back(fmt::format("The {} at {} never happens: the run ends at {}.",
                                         NameOf(action.type), FormatDuration(action.at),
                                         FormatDuration(config.duration)));
  }
  const auto is_borderline = [](const config::Subscription& subscription) {
    return subscription.expiration_ttl == subscription.message_retention_duration &&
           subscription.expiration_ttl != config::Subscription().expiration_ttl;
  };
  if (const auto found = std::ranges::find_if(config.subscriptions, is_borderline);
      found != config.subscriptions.end()) {
    scenario.notes.push_back(fmt::format(
        "The ttl of {} equals its retention. Google's pages differ on whether that is allowed (RET-5).",
        found->name));
  }
}

}  // namespace

absl::StatusOr<LoadedScenario> Load(const Document& document, Diagnostics* errors) {
  Diagnostics found = document.errors();
  LoadedScenario scenario;
  scenario.config.name = document.file().stem();
  Reading reading(document.tree(), scenario.config, document.attachments(), found);
  const Position start = {Position::In(document.file()).file, 1, 1};
  ReadForm(document.tree(), start, reading, [&scenario](Form& form) { DeclareScenario(form, scenario); });
  ResolveActions(reading, scenario.config);
  if (!found.empty()) {
    if (errors != nullptr) errors->Append(found);
    return found.ToStatus();
  }
  scenario.placeholders = PlaceholdersIn(document.tree());
  for (const Value& action : ItemsOrSelf(document.tree()["actions"]))
    scenario.action_sets.push_back(action["set"]);
  scenario.notes = document.notes();
  scenario.notes.insert(scenario.notes.end(), reading.notes().begin(), reading.notes().end());
  AddNotes(scenario);
  return scenario;
}

Value ResolvedTree(const LoadedScenario& scenario) {
  Value tree = kStruct<LoadedScenario, DeclareScenario>.write(scenario, Key("", ""));
  WriteActionChanges(scenario.config, tree);
  for (const std::string_view key : {"publishers", "consumers"}) {
    Value section = tree[key];
    for (const auto& [owner, keys] : scenario.placeholders) {
      if (owner[0] != key) continue;
      Value entity = section[owner[1]];
      Value mark;
      for (const std::string& made_up : keys) mark.Append(Value::Scalar(made_up));
      entity.Set("placeholder", std::move(mark));
      section.Set(owner[1], std::move(entity));
    }
    if (!section.IsNull()) tree.Set(key, std::move(section));
  }
  return tree;
}

std::string ResolvedYaml(const LoadedScenario& scenario) { return WriteYaml(ResolvedTree(scenario)); }

}  // namespace pubsim
