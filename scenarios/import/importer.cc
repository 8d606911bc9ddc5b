#include "scenarios/import/importer.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <future>
#include <string_view>
#include <utility>

#include "fmt/core.h"
#include "scenarios/format/document.h"
#include "scenarios/format/json.h"
#include "scenarios/format/loader.h"
#include "scenarios/format/yaml.h"
#include "scenarios/import/inventory.h"
#include "scenarios/import/kubernetes.h"
#include "scenarios/import/scenario_builder.h"
#include "scenarios/import/service_replies.h"
#include "scenarios/import/terraform.h"

namespace pubsim {
namespace importing {
namespace {

bool IsTerraformSource(const std::filesystem::path& file) {
  constexpr std::array kEndings = {".tf", ".tf.json", ".tofu", ".tfvars", ".hcl"};
  const std::string name = file.filename().string();
  return std::ranges::any_of(kEndings, [&name](const char* ending) { return name.ends_with(ending); });
}

// `terraform plan -out` writes a zip archive. A pipe is not looked at, since that would take its bytes.
bool IsBinaryPlan(const std::filesystem::path& file) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error)) return false;
  std::string start(4, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), 4);
  return start == "PK\3\4";
}

// A wrapper in CI may print its command above Terraform's output. 0 if none of the first lines starts JSON.
int LineWhereJsonStarts(std::string_view text) {
  constexpr int kMostLinesAbove = 10;
  for (int line = 1; line <= kMostLinesAbove && !text.empty(); ++line) {
    if ((text.starts_with('{') || text.starts_with('[')) && StartsLikeJson(text)) return line;
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  return 0;
}

void ReadDocument(const Value& document, Inventory& inventory) {
  if (document.IsList()) {
    for (const Value& item : document.items()) ReadDocument(item, inventory);
  } else if (IsTerraformDocument(document)) {
    ReadTerraform(document, inventory);
  } else if (IsKubernetesObject(document)) {
    CollectKubernetesObjects(document, inventory);
  } else if (document.Find("timeSeries") != nullptr) {
    inventory.Warn(document.position(),
                   "this is recorded load, which is not imported; give it to a publisher as "
                   "`rate: {file: PATH}`");
  } else if (document["topics"].IsMap() || document["subscriptions"].IsMap()) {
    inventory.errors.Add(document.position(), "", "this is a scenario already; build on it with `extends`");
  } else if (!ReadServiceReply(document, inventory)) {
    inventory.errors.Add(document.position(), "",
                         "this is nothing that can be imported; give the output of `terraform show -json` or "
                         "of `gcloud pubsub ... describe | list` (as YAML or JSON), a .tfstate file, a REST "
                         "reply, an IAM policy or Kubernetes objects");
  }
}

void ReadSource(const ImportSource& source, Inventory& inventory) {
  const Position file = Position::In(source.name);
  Diagnostics& errors = inventory.errors;
  const size_t errors_before = errors.size();
  const bool is_json = StartsLikeJson(source.text);
  std::vector<Value> documents = is_json
                                     ? ParseJsonDocuments(source.text, file, IsUnusedTerraformSection, errors)
                                     : ParseYamlDocuments(source.text, source.name, errors);
  const bool is_bad_yaml = !is_json && errors.size() > errors_before;
  if (documents.empty()) inventory.Warn(file, "the file is empty");
  // Each is freed once it is read, so that the inventory takes over its memory.
  for (Value& document : documents) ReadDocument(std::exchange(document, {}), inventory);

  if (const int line = LineWhereJsonStarts(source.text);
      !is_json && line > 0 && errors.size() > errors_before) {
    errors.Add(file, "", fmt::format("JSON starts on line {}; remove what stands around it", line));
  } else if (is_bad_yaml && source.text.find("{{") != std::string::npos) {
    errors.Add(file, "", "if this is a template, render it first: helm template CHART");
  }
}

absl::Status NothingToImport(const Inventory& inventory) {
  std::string message;
  for (const std::string& warning : inventory.warnings) message += warning + "\n";
  message += "these files describe no Pub/Sub topic, subscription or schema";
  if (inventory.shows_pubsub_access) message += "; give an IAM policy together with the subscriptions";
  return absl::InvalidArgumentError(message);
}

// The tree's values keep their places in the sources, so a value that the service would refuse is reported
// where the user wrote it.
absl::Status CheckLoads(const Value& tree) {
  absl::StatusOr<Document> document = Document::FromText("{}", "the imported scenario");
  if (!document.ok()) return document.status();
  for (const Value::Entry& entry : tree.entries()) {
    if (absl::Status status = document->Set({entry.key}, entry.value); !status.ok()) return status;
  }
  return Load(*document).status();
}

}  // namespace
}  // namespace importing

absl::StatusOr<ImportSource> ReadImportSource(const std::filesystem::path& file) {
  const std::string name = file == "-" ? "standard input" : file.string();
  if (importing::IsTerraformSource(file)) {
    return absl::InvalidArgumentError(fmt::format(
        "{}: Terraform source has variables and modules that only Terraform can evaluate. Run:\n"
        "  terraform plan -out=tfplan && terraform show -json tfplan > plan.json && pubsim import plan.json",
        Printable(name)));
  }
  if (importing::IsBinaryPlan(file)) {
    return absl::InvalidArgumentError(
        fmt::format("{}: this is an archive. If it is a Terraform plan, run:\n"
                    "  terraform show -json PLAN > plan.json && pubsim import plan.json",
                    Printable(name)));
  }
  absl::StatusOr<std::string> text = ReadTextFile(file == "-" ? "/dev/stdin" : file);
  if (!text.ok()) return text.status();
  return ImportSource{name, *std::move(text)};
}

absl::StatusOr<ImportedScenario> ImportScenario(std::span<const ImportSource> sources) {
  importing::Inventory inventory;
  for (const ImportSource& source : sources) {
    inventory.files.push_back(std::filesystem::path(source.name).filename().string());
    importing::ReadSource(source, inventory);
  }
  importing::ReadKubernetesObjects(inventory);
  if (!inventory.errors.empty()) return inventory.errors.ToStatus();
  if (inventory.resources.empty() && inventory.scalers.empty()) return importing::NothingToImport(inventory);

  const Value tree = importing::BuildScenario(inventory);
  if (!inventory.errors.empty()) return inventory.errors.ToStatus();
  std::future<std::string> yaml = std::async([&tree] { return WriteYaml(tree); });
  if (absl::Status status = importing::CheckLoads(tree); !status.ok()) return status;
  return ImportedScenario{yaml.get(), std::move(inventory.warnings)};
}

}  // namespace pubsim
