#include "scenarios/format/attachments.h"

#include "scenarios/format/load/recorded_load.h"
#include "scenarios/format/yaml.h"

namespace pubsim {

std::filesystem::path FileNamedBy(const Value& name) {
  const Position& at = name.position();
  return at.file && at.line > 0 ? std::filesystem::path(*at.file).parent_path() / name.text()
                                : std::filesystem::path(name.text());
}

void ForEachAttachment(const Value& tree, absl::FunctionRef<void(const Path&, const Value&)> visit) {
  const auto offer = [&visit](const Path& path, const Value& name) {
    if (name.IsScalar()) visit(path, name);
  };
  for (const auto& [name, schema, at] : tree["schemas"].entries())
    offer({"schemas", name, "file"}, schema["file"]);
  for (const auto& [name, publisher, at] : tree["publishers"].entries()) {
    offer({"publishers", name, "rate", "file"}, publisher["rate"]["file"]);
    const std::span<const Value> payloads = publisher["payloads"].items();
    for (size_t i = 0; i < payloads.size(); ++i) {
      offer({"publishers", name, "payloads", std::to_string(i), "file"}, payloads[i]["file"]);
    }
  }
}

Value WithFilesNamedFromHere(Value tree) {
  ForEachAttachment(Value(tree), [&tree](const Path& path, const Value& name) {
    tree.SetPath(path, Value::Text(FileNamedBy(name))).IgnoreError();  // The path was just found.
  });
  return tree;
}

template <class Result, class Make>
absl::StatusOr<Result> Attachments::Remember(Memo<Result>& memo,
                                             const std::pair<std::string, std::string>& key, Make make) {
  const std::scoped_lock lock(mutex_);
  auto found = memo.find(key);
  if (found == memo.end()) found = memo.emplace(key, make()).first;
  return found->second;
}

absl::StatusOr<std::string> Attachments::Bytes(const Value& name) {
  const std::filesystem::path file = FileNamedBy(name);
  return Remember(contents_, {file, "bytes"}, [&file] { return ReadFileBytes(file); });
}

absl::StatusOr<std::string> Attachments::Text(const Value& name) {
  const std::filesystem::path file = FileNamedBy(name);
  return Remember(contents_, {file, "text"}, [&file] { return ReadTextFile(file); });
}

absl::StatusOr<std::vector<config::LoadShape::Point>> Attachments::RecordedLoad(const Value& name,
                                                                                const std::string& column) {
  const std::filesystem::path file = FileNamedBy(name);
  return Remember(loads_, {file, column}, [&]() -> absl::StatusOr<std::vector<config::LoadShape::Point>> {
    const absl::StatusOr<std::string> text = Text(name);
    return text.ok() ? ParseRecordedLoad(*text, file, column) : text.status();
  });
}

absl::StatusOr<std::shared_ptr<const MessageSchema>> Attachments::Compiled(const config::Schema& schema) {
  const bool is_avro = schema.type == config::SchemaType::kAvro;
  return Remember(schemas_, {schema.definition, is_avro ? "avro" : "proto"},
                  [&] { return (is_avro ? CompileAvro : CompileProtocolBuffer)(schema.definition); });
}

std::map<std::string, std::string> Attachments::Contents() {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, std::string> contents;
  for (const auto& [key, read] : contents_) {
    if (read.ok()) contents.emplace(key.first, *read);
  }
  return contents;
}

void Attachments::Supply(const std::map<std::string, std::string>& contents) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [file, body] : contents) {
    for (const char* form : {"bytes", "text"}) contents_.insert_or_assign({file, form}, body);
  }
}

}  // namespace pubsim
