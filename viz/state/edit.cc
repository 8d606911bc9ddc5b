#include "viz/state/edit.h"

#include <algorithm>
#include <utility>

#include "scenarios/format/merge.h"
#include "scenarios/format/yaml.h"

namespace pubsim {
namespace {

absl::Status ApplyChange(const SettingChange& change, Document& document) {
  return document.Set(change.path, change.value);
}

absl::Status ApplyChange(const ItemChange& change, Document& document) {
  std::vector<Value> items = ItemsOrSelf(document.tree()[change.list]);
  if (change.before.IsNull()) {
    items.push_back(change.after);
  } else {
    const bool in_place = change.place < std::ssize(items) && items[change.place] == change.before;
    const auto item = in_place ? items.begin() + change.place : std::ranges::find(items, change.before);
    if (item == items.end()) return absl::InvalidArgumentError("the file no longer has that entry");
    *item = change.after;
    if (change.after.IsNull()) items.erase(item);
  }
  return document.Set({change.list}, items.empty() ? Value() : Value::List(std::move(items)));
}

}  // namespace

absl::Status ApplyEdit(const Edit& edit, Document& document) {
  Document edited = document;
  for (const auto& change : edit.changes) {
    const absl::Status status = std::visit([&](const auto& one) { return ApplyChange(one, edited); }, change);
    if (!status.ok()) return status;
  }
  document = std::move(edited);
  return absl::OkStatus();
}

absl::StatusOr<Edit> EditOfSettings(std::string label, std::span<const Setting> settings) {
  Edit edit = {.label = std::move(label)};
  for (const Setting& setting : settings) {
    absl::StatusOr<Path> path = ParsePath(setting.path);
    if (!path.ok()) return path.status();
    absl::StatusOr<Value> value = ParseYaml(setting.value, setting.path);
    if (!value.ok()) return value.status();
    edit.changes.emplace_back(SettingChange{*std::move(path), *std::move(value)});
  }
  return edit;
}

}  // namespace pubsim
