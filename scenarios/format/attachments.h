// The files and schemas that a scenario refers to. Each is read or compiled once, however often the scenario
// is loaded and from however many threads.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "model/config/publisher.h"
#include "model/config/resources.h"
#include "scenarios/format/message_schema.h"
#include "scenarios/format/value.h"

namespace pubsim {

// The file that a value names: relative to the file that it is written in, or else to the working folder.
std::filesystem::path FileNamedBy(const Value& name);
// Visits each `file` key of a scenario's tree that names an attachment.
void ForEachAttachment(const Value& tree, absl::FunctionRef<void(const Path&, const Value&)> visit);
// A scenario's tree in which every file is named as from the working folder.
Value WithFilesNamedFromHere(Value tree);

class Attachments {
 public:
  absl::StatusOr<std::string> Bytes(const Value& name);
  absl::StatusOr<std::string> Text(const Value& name);
  absl::StatusOr<std::vector<config::LoadShape::Point>> RecordedLoad(const Value& name,
                                                                     const std::string& column);
  absl::StatusOr<std::shared_ptr<const MessageSchema>> Compiled(const config::Schema& schema);

  // The contents of the files read so far, by path; and the same, to be taken instead of what is on disk.
  std::map<std::string, std::string> Contents();
  void Supply(const std::map<std::string, std::string>& contents);

 private:
  template <class Result>
  using Memo = std::map<std::pair<std::string, std::string>, absl::StatusOr<Result>>;

  template <class Result, class Make>
  absl::StatusOr<Result> Remember(Memo<Result>& memo, const std::pair<std::string, std::string>& key,
                                  Make make);

  std::recursive_mutex mutex_;
  Memo<std::string> contents_;
  Memo<std::vector<config::LoadShape::Point>> loads_;
  Memo<std::shared_ptr<const MessageSchema>> schemas_;
};

}  // namespace pubsim
