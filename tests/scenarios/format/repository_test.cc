// Every scenario in the repository resolves to itself, and the JSON Schema agrees with the loader.
#include <gtest/gtest.h>

#include <filesystem>
#include <set>
#include <string>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>
#include <vector>

#include "scenarios/format/catalogue.h"
#include "scenarios/format/json.h"
#include "scenarios/format/yaml.h"
#include "tests/scenarios/format/refusals.h"
#include "tests/support/scenario_text.h"

namespace pubsim {
namespace {

constexpr const char* kEverythingFile = PUBSIM_SOURCE_DIR "/tests/scenarios/format/everything.yaml";

std::vector<std::filesystem::path> ScenarioFilesInRepository() {
  std::vector<std::filesystem::path> files;
  for (const char* top : {PUBSIM_SOURCE_DIR "/scenarios", PUBSIM_SOURCE_DIR "/tests"}) {
    for (const std::filesystem::path& file : std::filesystem::recursive_directory_iterator(top)) {
      // The model's rule cases complete their base themselves.
      if (file.extension() != ".yaml" || file.filename() == "rules_base.yaml") continue;
      const Value tree = ParseYaml(OrThrow(ReadTextFile(file)), file).value_or(Value());
      if (tree.Find("duration") != nullptr || tree.Find("extends") != nullptr) files.push_back(file);
    }
  }
  return files;
}

// What the JSON Schema has against the text; empty if nothing.
std::string SchemaComplaints(const std::string& yaml) {
  static valijson::Schema schema;
  static const bool kIsParsed = [] {
    const nlohmann::json json = nlohmann::json::parse(ScenarioJsonSchema());
    valijson::SchemaParser().populateSchema(valijson::adapters::NlohmannJsonAdapter(json), schema);
    return true;
  }();
  static valijson::Validator validator;
  const nlohmann::json document = nlohmann::json::parse(WriteJson(OrThrow(ParseYaml(yaml, "scenario"))));
  const valijson::adapters::NlohmannJsonAdapter adapter(document);
  if (kIsParsed && validator.validate(schema, adapter, nullptr)) return "";
  valijson::ValidationResults results;
  validator.validate(schema, adapter, &results);
  std::string complaints;
  for (const valijson::ValidationResults::Error& error : results) complaints += error.description + "\n";
  return complaints;
}

TEST(RepositoryScenarios, LoadResolveToThemselvesAndFitTheJsonSchema) {
  const std::vector<std::filesystem::path> files = ScenarioFilesInRepository();
  ASSERT_FALSE(files.empty());
  for (const std::filesystem::path& file : files) {
    SCOPED_TRACE(file);
    const std::string resolved = ResolvedYaml(OrThrow(Load(OrThrow(Document::FromFile(file)))));
    EXPECT_EQ(ResolvedYaml(LoadYaml(resolved)), resolved);
    EXPECT_EQ(SchemaComplaints(OrThrow(ReadTextFile(file))), "");
    if (file == kEverythingFile) {
      EXPECT_EQ(SchemaComplaints(resolved), "");
    }
  }
}

TEST(JsonSchema, RefusesWhatTheLoaderDoes) {
  for (const char* bad :
       {"name: no-duration", "duration: 30", "{duration: 1m, topcs: {}}", "{duration: 1m, topics: [jobs]}",
        "{duration: 1m, assumptions: {late_ack: maybe}}", "{duration: 1m, cluster: {write_quorum: 9}}",
        "{duration: 1m, dependencies: {db: {time: {lognormal: {p50: 1s}}}}}",
        "{duration: 1m, faults: [{type: zone_loss, at: 0}]}",
        "{duration: 1m, faults: [{type: region_loss, at: 0, factor: 2}]}"}) {
    EXPECT_NE(ErrorsOf(bad), "") << bad;
    EXPECT_NE(SchemaComplaints(bad), "") << bad;
  }
}

void GatherFieldsIn(const Value& value, const Path& path, std::set<const FieldInfo*>& fields) {
  fields.insert(FindField(path));
  const auto descend = [&](const std::string& step, const Value& child) {
    Path inner = path;
    inner.push_back(step);
    GatherFieldsIn(child, inner, fields);
  };
  for (const Value& item : value.items()) descend("0", item);
  for (const Value::Entry& entry : value.entries()) descend(entry.key, entry.value);
}

// So that a new key is in reach of the tests above and of the fuzzer.
TEST(Catalogue, EveryKeyIsInTheFullExampleAndSurvivesResolving) {
  const Document document = OrThrow(Document::FromFile(kEverythingFile));
  std::set<const FieldInfo*> written;
  std::set<const FieldInfo*> resolved;
  GatherFieldsIn(document.tree(), {}, written);
  GatherFieldsIn(ResolvedTree(OrThrow(Load(document))), {}, resolved);
  const std::set<std::string> consumed = {"extends", "also_faults", "also_expect", "file",
                                          "ack_deadline_seconds"};
  for (int section = 0; section < kSectionCount; ++section) {
    for (const FieldInfo& field : FieldsOf(static_cast<Section>(section))) {
      EXPECT_TRUE(consumed.contains(field.key) || (written.contains(&field) && resolved.contains(&field)))
          << field.key;
    }
  }
}

TEST(Catalogue, EveryFaultIsInTheFullExample) {
  const LoadedScenario scenario = OrThrow(Load(OrThrow(Document::FromFile(kEverythingFile))));
  std::set<config::FaultType> types;
  for (const config::Fault& fault : scenario.config.faults) types.insert(fault.type);
  EXPECT_EQ(types.size(), FaultTypes().size());
}

}  // namespace
}  // namespace pubsim
