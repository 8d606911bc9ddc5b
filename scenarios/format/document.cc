#include "scenarios/format/document.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <system_error>
#include <utility>

#include "fmt/core.h"
#include "scenarios/format/attachments.h"
#include "scenarios/format/merge.h"
#include "scenarios/format/yaml.h"

namespace pubsim {
namespace {

constexpr size_t kLongestExtendsChain = 32;

// Each key that appends, with the list that it appends to.
constexpr std::array<std::pair<std::string_view, std::string_view>, 2> kAppendingKeys = {
    {{"also_faults", "faults"}, {"also_expect", "expect"}}};

void AppendItems(Value& tree, std::string_view list, const Value& more) {
  if (more.IsNull()) return;
  Value joined = Value::List(ItemsOrSelf(tree[list]), (tree[list].IsNull() ? more : tree[list]).position());
  for (const Value& item : ItemsOrSelf(more)) joined.Append(item);
  tree.Set(list, std::move(joined));
}

// Follows `extends` from one file to the next.
struct ChainReader {
  std::optional<Value> Read(std::string_view text, const std::filesystem::path& file) {
    files.push_back(file);
    const std::optional<Value> own = Parse(text, file);
    if (!own) return std::nullopt;
    Value tree = Value::Map(own->position());
    for (const Value::Entry& entry : own->entries()) {
      const bool appends =
          std::ranges::count(kAppendingKeys, entry.key, [](auto& keys) { return keys.first; }) > 0;
      if (!appends && entry.key != "extends" && !entry.key.starts_with("x-"))
        tree.Set(entry.key, entry.value, entry.position);
    }
    if (const Value& parent = (*own)["extends"]; !parent.IsNull()) {
      const std::optional<Value> base = ReadParent(parent);
      if (!base) return std::nullopt;
      if (const size_t replaced = ItemsOrSelf((*base)["expect"]).size();
          replaced > 0 && tree.Find("expect") != nullptr) {
        notes.push_back(fmt::format(
            "The inherited expectations were replaced: {} drops the {} of {}. Use also_expect to keep them.",
            file.filename().string(), replaced, FileNamedBy(parent).filename().string()));
      }
      tree = Merged(*base, tree, {});
    }
    for (const auto& [key, list] : kAppendingKeys) AppendItems(tree, list, (*own)[key]);
    return tree;
  }

  std::optional<Value> Parse(std::string_view text, const std::filesystem::path& file) {
    const size_t errors_before = errors.size();
    const std::vector<Value> documents = ParseYamlDocuments(text, file, errors);
    if (documents.empty()) {
      if (errors.size() == errors_before)
        errors.Add(Position::In(file), "",
                   "the file is empty; `pubsim init` writes a scenario to start from");
    } else if (documents.size() > 1) {
      errors.Add(documents[1].position(), "",
                 "a second YAML document starts here; a file holds one scenario");
    } else if (!documents[0].IsMap()) {
      errors.Add(documents[0].position(), "",
                 "a scenario is a map of keys such as duration, topics and subscriptions");
    } else {
      return documents[0];
    }
    return std::nullopt;
  }

  std::optional<Value> ReadParent(const Value& name) {
    const std::filesystem::path file = FileNamedBy(name);
    const auto is_same = [&file](const std::filesystem::path& other) {
      std::error_code missing;
      return std::filesystem::equivalent(file, other, missing);
    };
    std::string problem;
    if (name.text().empty()) {
      problem = "expected the path of one file";
    } else if (std::ranges::any_of(files, is_same)) {
      problem = fmt::format("{} extends itself, in a cycle", Quoted(name.text()));
    } else if (files.size() == kLongestExtendsChain) {
      problem = fmt::format("more than the limit of {} files extend one another", kLongestExtendsChain);
    } else if (const absl::StatusOr<std::string> text = ReadTextFile(file); text.ok()) {
      return Read(*text, file);
    } else {
      problem = std::string(text.status().message());
    }
    errors.Add(name.position(), "extends", problem);
    return std::nullopt;
  }

  std::vector<std::filesystem::path> files;
  std::vector<std::string> notes;
  Diagnostics errors;
};

// Errors in the value of a `--set` are placed at that option, and not at a line of it.
Value PlacedAt(const Value& value, const Position& at) {
  if (value.IsNull()) return Value::Null(at);
  if (value.IsScalar()) return (value.quoted() ? Value::Text : Value::Scalar)(value.text(), at);
  Value placed = value.IsList() ? Value::List({}, at) : Value::Map(at);
  for (const Value& item : value.items()) placed.Append(PlacedAt(item, at));
  for (const Value::Entry& entry : value.entries()) placed.Set(entry.key, PlacedAt(entry.value, at));
  return placed;
}

}  // namespace

absl::StatusOr<Document> Document::FromFile(const std::filesystem::path& file, Diagnostics* errors) {
  const absl::StatusOr<std::string> text = ReadTextFile(file);
  if (text.ok()) return FromText(*text, file, errors);
  if (errors != nullptr) errors->Add({}, "", std::string(text.status().message()));
  return text.status();
}

absl::StatusOr<Document> Document::FromText(std::string_view text, const std::filesystem::path& file,
                                            Diagnostics* errors) {
  ChainReader chain;
  std::optional<Value> tree = chain.Read(text, file);
  if (!tree) {
    if (errors != nullptr) errors->Append(chain.errors);
    return chain.errors.ToStatus();
  }
  Document document;
  document.tree_ = *std::move(tree);
  document.chain_ = std::move(chain.files);
  document.errors_ = std::move(chain.errors);
  document.notes_ = std::move(chain.notes);
  document.attachments_ = std::make_shared<Attachments>();
  return document;
}

std::vector<std::filesystem::path> Document::Files() const {
  std::vector<std::filesystem::path> files = chain_;
  const auto add = [&files](const Path& /*path*/, const Value& name) { files.push_back(FileNamedBy(name)); };
  ForEachAttachment(tree_, add);
  for (const char* study : {"plan", "sweep"}) {
    for (const Value::Entry& axis : tree_[study]["vary"].entries()) {
      const absl::StatusOr<Path> path = ParsePath(axis.key);
      for (const Value& value : axis.value.items()) {
        if (Value alone; path.ok() && alone.SetPath(*path, value).ok()) ForEachAttachment(alone, add);
      }
    }
  }
  return files;
}

absl::Status Document::Set(const Path& path, const Value& value) {
  if (path.empty() || path[0] == "extends")
    return absl::InvalidArgumentError("only a file can say what it extends");
  for (const auto& [key, list] : kAppendingKeys) {
    if (path != Path{std::string(key)}) continue;
    AppendItems(tree_, list, value);
    return absl::OkStatus();
  }
  return SetMerged(tree_, path, value);
}

absl::Status Document::Set(std::string_view assignment) {
  const auto refuse = [assignment](std::string_view why) {
    return absl::InvalidArgumentError(fmt::format("--set {}: {}", Quoted(assignment), why));
  };
  const size_t equals = EndOfPath(assignment);
  if (equals == std::string_view::npos)
    return refuse("expected PATH=VALUE, as in consumers.billers.replicas=8");
  const absl::StatusOr<Path> path = ParsePath(assignment.substr(0, equals));
  if (!path.ok()) return refuse(std::string(path.status().message()));
  // An unset shell variable must not pass for a removal.
  if (equals + 1 == assignment.size()) return refuse("the value is missing; null removes a key");
  const absl::StatusOr<Value> value = ParseYaml(assignment.substr(equals + 1), "VALUE");
  if (!value.ok()) return refuse(std::string(value.status().message()));
  const absl::Status status = Set(*path, PlacedAt(*value, Position::In("--set")));
  return status.ok() ? status : refuse(std::string(status.message()));
}

std::string Document::ExtendingYaml(const Document& base, const std::filesystem::path& destination) const {
  const auto from_destination = [&destination](const std::filesystem::path& file) {
    std::error_code error;
    const std::filesystem::path folder = std::filesystem::absolute(destination, error).parent_path();
    return Value::Text(
        std::filesystem::proximate(std::filesystem::absolute(file, error), folder, error).string());
  };
  Value changes = Difference(base.tree_, tree_, {});
  ForEachAttachment(Value(changes), [&](const Path& path, const Value& name) {
    changes.SetPath(path, from_destination(FileNamedBy(name))).IgnoreError();  // The path was just found.
  });
  Value file = Value::MapOf({{"extends", from_destination(base.file())}});
  for (const Value::Entry& entry : changes.entries()) file.Set(entry.key, entry.value);
  for (const auto& [key, list] : kAppendingKeys) {
    const std::span<const Value> inherited = base.tree_[list].items();
    const std::span<const Value> wanted = changes[list].items();
    if (wanted.size() <= inherited.size() || !std::ranges::equal(inherited, wanted.first(inherited.size())))
      continue;
    file.Remove(list);
    file.Set(key, Value::List({wanted.begin() + std::ssize(inherited), wanted.end()}));
  }
  return WriteYaml(file);
}

}  // namespace pubsim
