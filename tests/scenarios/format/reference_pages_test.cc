// Keeps the reference pages true to the catalogues. After a change, run it once with PUBSIM_UPDATE_DOCS=1 to
// write the pages again.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "fmt/core.h"
#include "model/observe/metrics.h"
#include "scenarios/format/catalogue.h"
#include "tests/support/generated_page.h"

namespace pubsim {
namespace {

std::string InBackticks(const std::vector<std::string>& words) {
  return words.empty() ? "" : "`" + absl::StrJoin(words, "`, `") + "`";
}

std::string AllowedValues(const FieldInfo& field) {
  const std::vector<std::string> types = {"true or false",
                                          "count",
                                          "number",
                                          "duration",
                                          "size",
                                          "rate",
                                          "bytes a second",
                                          "share",
                                          "count or share",
                                          "text",
                                          "",
                                          "name",
                                          "distribution of durations",
                                          "distribution of sizes",
                                          "load",
                                          "block",
                                          ""};
  std::string text = types[static_cast<size_t>(field.type)];
  if (field.refers_to) text += fmt::format(" in `{}`", KeyOf(*field.refers_to));
  // Bounds that only keep the arithmetic safe would bury those that matter.
  const bool has_max =
      field.max &&
      (*field.max < 1e6 || field.type == FieldType::kDuration || field.type == FieldType::kSize) &&
      *field.max < 1e11 && (field.type != FieldType::kShare || *field.max != 1);
  const auto spelled = [&field](double bound) { return ValueOfMagnitude(field, bound).text(); };
  if (has_max) {
    text += fmt::format(", {} to {}", spelled(*field.min), spelled(*field.max));
  } else if (field.min > 0) {
    text += ", from " + spelled(*field.min);
  }
  if (!field.choices.empty()) text += (text.empty() ? "" : "; or ") + InBackticks(field.choices);
  return field.is_list ? "list" + std::string(text.empty() ? "" : ": ") + text : text;
}

std::string TableOfKeys(Section section) {
  std::string table = "| Key | Takes | Default | Meaning |\n|---|---|---|---|\n";
  for (const FieldInfo& field : FieldsOf(section)) {
    std::string meaning = field.description;
    const bool is_inner = field.key.find('.') != std::string::npos;
    if (section == Section::kConsumer && !field.only_for.empty() && !is_inner) {
      meaning +=
          field.only_for.size() == 1 ? ". Only for " + InBackticks(field.only_for) : ". Not for `http`";
    }
    if (field.fixed && !is_inner && section != Section::kPublisher && field.key != "placeholder")
      meaning += ". No `set` can change it";
    table +=
        fmt::format("| `{}` | {} | {} | {} |\n", field.key,
                    field.key == "type" && section >= Section::kFault ? "see above" : AllowedValues(field),
                    field.required ? "required" : field.default_text, meaning);
  }
  return table;
}

std::string TableOfEntryTypes(std::span<const EntryType> types) {
  std::string table = "| Type | What happens | Needs | Also takes |\n|---|---|---|---|\n";
  for (const EntryType& type : types) {
    std::vector<std::string> needed;
    std::vector<std::string> optional;
    for (const FieldInfo* field : type.fields) {
      const bool is_needed = std::ranges::count(type.required, field->key) > 0;
      if (field->only_for.empty() && (field->required || !is_needed)) continue;
      (is_needed ? needed : optional).push_back(field->key);
    }
    table += fmt::format("| `{}` | {} | {} | {} |\n", type.name, type.description, InBackticks(needed),
                         InBackticks(optional));
  }
  return table;
}

TEST(ReferencePages, Keys) {
  std::string tables;
  for (int i = 0; i < kSectionCount; ++i) {
    const auto section = static_cast<Section>(i);
    if (section == Section::kAssumptions || section == Section::kFault || section == Section::kAction)
      continue;
    tables += fmt::format("\n## {}\n\n{}", i == 0 ? "Top level" : fmt::format("`{}`", KeyOf(section)),
                          TableOfKeys(section));
  }
  ExpectPageEndsWith("keys.md", tables);
}

TEST(ReferencePages, Assumptions) {
  ExpectPageEndsWith("assumptions.md", "\n" + TableOfKeys(Section::kAssumptions));
}

TEST(ReferencePages, FaultsAndActions) {
  ExpectPageEndsWith(
      "faults.md", fmt::format("\n## Faults\n\n{}\n{}\n## Actions\n\n{}\n{}", TableOfEntryTypes(FaultTypes()),
                               TableOfKeys(Section::kFault), TableOfEntryTypes(ActionTypes()),
                               TableOfKeys(Section::kAction)));
}

TEST(ReferencePages, Metrics) {
  const std::vector<std::string> kinds = {"counter", "gauge", "distribution"};
  const std::vector<std::string> units = {"count", "size", "duration", "share"};
  std::string tables;
  for (int subject = 0; subject < kSubjectKindCount; ++subject) {
    tables += fmt::format("\n## Of a {}\n\n| Metric | Kind | Unit | Meaning |\n|---|---|---|---|\n",
                          NameOf(static_cast<SubjectKind>(subject)));
    for (const MetricInfo& info : MetricsOf(static_cast<SubjectKind>(subject))) {
      tables += fmt::format("| `{}` | {} | {} | {} |\n", info.name, kinds[static_cast<size_t>(info.kind)],
                            units[static_cast<size_t>(info.unit)], info.meaning);
    }
  }
  ExpectPageEndsWith("metrics.md", tables);
}

}  // namespace
}  // namespace pubsim
