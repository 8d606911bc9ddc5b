#include "viz/state/schedule.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_join.h"
#include "scenarios/format/merge.h"
#include "scenarios/format/units.h"
#include "viz/state/ticks.h"

namespace pubsim {
namespace {

// A new entry tries this many subjects, in search of one that the loader accepts for it.
constexpr size_t kMostSubjectsToTry = 6;

const FieldInfo* FieldOfEntryType(const EntryType& type, std::string_view key) {
  const auto found = std::ranges::find(type.fields, key, &FieldInfo::key);
  return found == type.fields.end() ? nullptr : *found;
}

std::string TargetOfEntry(const Value& entry) {
  std::vector<std::string> names;
  for (const std::string_view key :
       {"publisher", "subscription", "consumer", "topic", "dependency", "region", "zone"}) {
    if (entry[key].IsScalar()) names.push_back((key == "zone" ? "zone " : "") + entry[key].text());
  }
  return absl::StrJoin(names, ", ");
}

ScheduleEntry ReadScheduleEntry(EntryKey key, const Value& value) {
  ScheduleEntry entry = {.key = key, .value = value, .target = TargetOfEntry(value)};
  const std::span<const EntryType> types = EntryTypesOf(key.section);
  const auto type = std::ranges::find(types, value["type"].text(), &EntryType::name);
  if (type != types.end()) entry.type = &*type;
  entry.title = value[value["name"].IsScalar() ? "name" : "type"].text();
  entry.at = ParseDuration(value["at"].text()).value_or(0);
  entry.every = ParseDuration(value["every"].text()).value_or(0);
  if (entry.type != nullptr && FieldOfEntryType(*entry.type, "for") != nullptr) {
    entry.length = ParseDuration(value["for"].text()).value_or(kNever);
  }
  return entry;
}

std::string UnusedEntryName(const Value& tree, std::string_view type) {
  std::set<std::string> taken;
  for (const ScheduleEntry& entry : ReadSchedule(tree)) taken.insert(entry.title);
  std::string name(type);
  for (int number = 2; taken.contains(name); ++number) name = fmt::format("{}_{}", type, number);
  return name;
}

// The keys that name something and that a new entry must have.
std::vector<const FieldInfo*> NamesNeededBy(const EntryType& type, const Value& given) {
  std::vector<const FieldInfo*> needed;
  for (const FieldInfo* field : type.fields) {
    // A network fault needs a consumer or a publisher, so neither is listed as required.
    const bool stands_in = type.name == "network" && field->key == "consumer" && given["publisher"].IsNull();
    const bool required = stands_in || std::ranges::count(type.required, field->key) > 0;
    if (required && field->refers_to && given[field->key].IsNull()) needed.push_back(field);
  }
  return needed;
}

Value BareEntry(const Draft& draft, const EntryType& type, Time at, const Target& target) {
  const config::Scenario& scenario = draft.scenario()->config;
  Value entry = Value::MapOf({{"name", Value::Text(UnusedEntryName(draft.tree(), type.name))},
                              {"type", Value::Scalar(std::string(type.name))}});
  for (const Value::Entry& key : target.keys.entries()) entry.Set(key.key, key.value);
  if (std::ranges::count(type.required, "zone") > 0 && entry["zone"].IsNull()) {
    entry.Set("zone", Value::Text(scenario.cluster.regions.front().zones.front()));
  }
  entry.Set("at", Value::Scalar(ClockText(std::min(at, scenario.duration - 1))));
  for (const Value::Entry& key : type.example.entries()) {
    if (entry[key.key].IsNull()) entry.Set(key.key, key.value);
  }
  // Long enough to see and to grab, whether the run is a minute or a month.
  if (!entry["for"].IsNull()) {
    entry.Set("for", Value::Scalar(ClockText(RoundTimeStep(ToSeconds(scenario.duration) / 12))));
  }
  return entry;
}

bool LoadsWith(const Draft& draft, const Edit& edit) {
  Document document = *draft.document();
  return ApplyEdit(edit, document).ok() && Load(document).ok();
}

}  // namespace

std::span<const EntryType> EntryTypesOf(Section section) {
  return section == Section::kFault ? FaultTypes() : ActionTypes();
}

std::string WhenText(const ScheduleEntry& entry) {
  if (entry.length == kNever) return fmt::format("from {} on", ClockText(entry.at));
  return "at " + ClockText(entry.at) + (entry.length > 0 ? " for " + ClockText(entry.length) : "") +
         (entry.every > 0 ? ", every " + ClockText(entry.every) : "");
}

std::vector<ScheduleEntry> ReadSchedule(const Value& tree) {
  std::vector<ScheduleEntry> entries;
  for (const Section section : {Section::kFault, Section::kAction}) {
    int index = 0;
    for (const Value& item : ItemsOrSelf(tree[KeyOf(section)]))
      entries.push_back(ReadScheduleEntry({section, index++}, item));
  }
  return entries;
}

bool Target::Suits(const EntryType& type) const {
  return (types.empty() || std::ranges::count(types, type.name) > 0) &&
         std::ranges::all_of(keys.entries(),
                             [&](const auto& key) { return FieldOfEntryType(type, key.key) != nullptr; });
}

absl::Status CheckInjectable(const Draft& draft, const EntryType& type) {
  for (const FieldInfo* field : NamesNeededBy(type, Value())) {
    if (NamesIn(draft, *field->refers_to).empty()) {
      return absl::FailedPreconditionError(fmt::format("The scenario has no {}.", field->key));
    }
  }
  return absl::OkStatus();
}

Edit InjectEdit(const Draft& draft, Section section, const EntryType& type, Time at, const Target& target) {
  const Value bare = BareEntry(draft, type, at, target);
  const std::vector<const FieldInfo*> needed = NamesNeededBy(type, bare);
  const auto with_subject = [&](size_t place) {
    Value entry = bare;
    for (const FieldInfo* field : needed) {
      const std::span<const Value::Entry> names = NamesIn(draft, *field->refers_to);
      if (!names.empty()) entry.Set(field->key, Value::Text(names[field == needed.front() ? place : 0].key));
    }
    return Edit{fmt::format("Inject {}", type.name),
                {ItemChange{std::string(KeyOf(section)), Value(), entry}}};
  };
  const size_t subjects = needed.empty() ? 0 : NamesIn(draft, *needed.front()->refers_to).size();
  for (size_t place = 0; subjects > 1 && place < std::min(subjects, kMostSubjectsToTry); ++place) {
    if (LoadsWith(draft, with_subject(place))) return with_subject(place);
  }
  return with_subject(0);
}

Edit ChangeEntryEdit(const ScheduleEntry& entry, std::string label, Value changed) {
  return {
      std::move(label),
      {ItemChange{std::string(KeyOf(entry.key.section)), entry.value, std::move(changed), entry.key.index}}};
}

Edit RetimeEdit(const ScheduleEntry& entry, Time at, Duration length) {
  Value changed = entry.value;
  if (at != entry.at) changed.Set("at", Value::Scalar(ClockText(at)));
  if (length != entry.length) changed.Set("for", Value::Scalar(ClockText(length)));
  return ChangeEntryEdit(entry, (length == entry.length ? "Move " : "Resize ") + entry.title,
                         std::move(changed));
}

Edit RemoveEntryEdit(const Draft& draft, const ScheduleEntry& entry) {
  Edit edit = ChangeEntryEdit(entry, "Delete " + entry.title, Value());
  const Value& name = entry.value["name"];
  if (draft.scenario() == nullptr || !name.IsScalar()) return edit;
  config::Scenario without = draft.scenario()->config;
  const ExpectationParser before(draft.scenario()->config);
  std::erase_if(without.faults, [&](const config::Fault& fault) { return fault.name == name.text(); });
  std::erase_if(without.actions, [&](const config::Action& action) { return action.name == name.text(); });
  const ExpectationParser after(without);
  for (const Value& expectation : ItemsOrSelf(draft.tree()["expect"])) {
    if (before.Parse(expectation.text()).ok() && !after.Parse(expectation.text()).ok()) {
      edit.changes.emplace_back(ItemChange{"expect", expectation, Value()});
    }
  }
  if (edit.changes.size() > 1) edit.label += " and the expectations that count from it";
  return edit;
}

}  // namespace pubsim
