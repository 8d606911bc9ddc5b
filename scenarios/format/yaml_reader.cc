// Builds value trees from yaml-cpp's parser events. Its own nodes would hide duplicate keys, ignore `<<`, and
// let aliases make cycles.
#include <algorithm>
#include <cstddef>
#include <optional>
#include <sstream>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "fmt/core.h"
#include "scenarios/format/units.h"
#include "scenarios/format/yaml.h"
#include "yaml-cpp/eventhandler.h"
#include "yaml-cpp/exceptions.h"
#include "yaml-cpp/node/node.h"  // Else clang-tidy takes its forward declaration for Value::Node's.
#include "yaml-cpp/parser.h"

namespace pubsim {
namespace {

constexpr int64_t kMaxMarksInBrackets = 1'000'000;

std::string TooDeepMessage() { return fmt::format("nested deeper than the limit of {} levels", kMaxNesting); }

std::string TooManyValuesMessage() {
  return fmt::format("more than the limit of {} values, counting each alias in full",
                     DisplayCount(kMaxValues));
}

// yaml-cpp is slow, and holds all the tokens of a line or a bracketed value before it reports any. So what is
// far past the limits is stopped beforehand, by its punctuation. Comments and strings count too, hence the
// margins.
void RefuseFloodOfTokens(std::string_view text) {
  constexpr int kMostUnclosed = 10'000;
  YAML::Mark mark;
  int unclosed = 0;
  int64_t values = 0;
  int64_t held = 0;
  for (size_t i = 0; i < text.size(); ++i, ++mark.column) {
    const char letter = text[i];
    if (absl::ascii_isalnum(static_cast<unsigned char>(letter)) || letter == ' ') continue;
    const bool opens = letter == '[' || letter == '{';
    const bool closes = letter == ']' || letter == '}';
    const bool separates = letter == ',' || letter == ':';
    const bool leads =
        letter == '?' || letter == '&' || letter == '*' || letter == '!' || letter == '"' || letter == '\'';
    unclosed = std::max(0, unclosed + (opens ? 1 : 0) - (closes ? 1 : 0));
    values += opens || separates || letter == '\n' || text.substr(i).starts_with("- - ") ? 1 : 0;
    held = letter == '\n' && unclosed == 0 ? 0 : held + (opens || closes || separates || leads ? 1 : 0);
    if (unclosed > kMostUnclosed) throw YAML::Exception(mark, TooDeepMessage());
    if (values > kMaxValues) throw YAML::Exception(mark, TooManyValuesMessage());
    if (held > kMaxMarksInBrackets) {
      throw YAML::Exception(
          mark,
          fmt::format(
              "more than the limit of {} punctuation marks in one line or pair of brackets; use block style",
              DisplayCount(kMaxMarksInBrackets)));
    }
    if (letter != '\n') continue;
    ++mark.line;
    mark.column = -1;
  }
}

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, Position file, Diagnostics& errors)
      : text_(text), file_(std::move(file)), errors_(errors) {}

  std::vector<Value> TakeDocuments() { return std::move(documents_); }

  Position PositionOf(const YAML::Mark& mark) const { return {file_.file, mark.line + 1, mark.column + 1}; }

  // What probably lies behind a syntax error.
  std::string HintAt(const YAML::Mark& mark) const {
    if (long_quote_) return fmt::format("; is the quote on line {} closed?", long_quote_->line + 1);
    if (mark.pos < mark.column || static_cast<size_t>(mark.pos) > text_.size()) return "";
    std::string_view line = text_.substr(static_cast<size_t>(mark.pos - mark.column));
    line = line.substr(0, line.find('\n'));
    if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos) {
      return "; indent with spaces, not tabs";
    }
    if (text_.substr(0, static_cast<size_t>(mark.pos)).find("\u00A0") != std::string_view::npos) {
      return "; the file has no-break spaces, as text copied from a web page does";
    }
    if (last_was_quoted_) return "; text that starts with a quote must be quoted as a whole";
    return "; check the indentation and brackets, and quote any text that holds ': '";
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // The parser makes an empty document of what it cannot read, without moving on.
    if (mark.pos == document_start_)
      throw YAML::Exception(mark, "unexpected " + Quoted(RestAt(mark).substr(0, 1)));
    document_start_ = mark.pos;
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Count(mark, 1);
    Finish({.value = Value::Null(PositionOf(mark))}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw YAML::Exception(mark, "this alias is inside the value that it refers to");
    if (open_.size() + found->second.depth > kMaxNesting) throw YAML::Exception(mark, TooDeepMessage());
    Count(mark, found->second.weight);
    Finish(found->second, YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    constexpr int64_t kBytesPerValue = 64;  // So that aliases of a long text count for what they take.
    CheckTag(mark, tag);
    last_was_quoted_ = tag == "!" && CheckQuoteCloses(mark);
    const int64_t weight = 1 + (static_cast<int64_t>(text.size()) / kBytesPerValue);
    Count(mark, weight);
    Finish({.value = (tag == "?" ? Value::Scalar : Value::Text)(text, PositionOf(mark)), .weight = weight},
           anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Open(mark, tag, anchor, Value::List({}, PositionOf(mark)));
  }
  void OnSequenceEnd() override { Close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Open(mark, tag, anchor, Value::Map(PositionOf(mark)));
  }
  void OnMapEnd() override { Close(); }

 private:
  struct Built {
    Value value;
    int64_t weight = 1;  // In values, with aliases expanded.
    size_t depth = 0;
  };
  struct Collection {
    Built built;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Value> key;  // Waiting for its value.
    std::vector<Value> merged;
  };

  std::string_view RestAt(const YAML::Mark& mark) const {
    return text_.substr(std::min(static_cast<size_t>(mark.pos), text_.size()));
  }

  void Count(const YAML::Mark& mark, int64_t weight) {
    values_ += weight;
    if (values_ > kMaxValues) throw YAML::Exception(mark, TooManyValuesMessage());
  }

  static void CheckTag(const YAML::Mark& mark, const std::string& tag) {
    if (tag.size() <= 1 || (tag.starts_with("tag:yaml.org,2002:") && !tag.ends_with(":binary"))) return;
    throw YAML::Exception(mark, fmt::format("the tag {} is not supported", Quoted(tag)));
  }

  // Whether the scalar is in quotes. The parser takes the end of the file for a closing one.
  bool CheckQuoteCloses(const YAML::Mark& mark) {
    std::string_view rest = RestAt(mark);
    if (rest.starts_with('&')) rest.remove_prefix(std::min(rest.size(), rest.find_first_of("\"'|>")));
    if (!rest.starts_with('"') && !rest.starts_with('\'')) return false;
    for (size_t i = 1; i < rest.size(); ++i) {
      if (rest[i] == '\n') long_quote_ = mark;
      const bool is_escape = rest[0] == '"' ? rest[i] == '\\' : rest.substr(i).starts_with("''");
      if (is_escape) {
        ++i;
      } else if (rest[i] == rest[0]) {
        return true;
      }
    }
    throw YAML::Exception(mark, "this quote is never closed");
  }

  void Open(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor, Value empty) {
    CheckTag(mark, tag);
    Count(mark, 1);
    if (open_.size() == kMaxNesting) throw YAML::Exception(mark, TooDeepMessage());
    open_.push_back({.built = {.value = std::move(empty), .depth = 1}, .anchor = anchor});
  }

  void Close() {
    Collection done = std::move(open_.back());
    open_.pop_back();
    for (const Value& source : done.merged) {
      for (const Value::Entry& entry : source.entries()) {
        if (done.built.value.Find(entry.key) == nullptr)
          done.built.value.Set(entry.key, entry.value, entry.position);
      }
    }
    Finish(std::move(done.built), done.anchor);
  }

  void Finish(Built built, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = built;
    if (open_.empty()) {
      if (!built.value.IsNull()) documents_.push_back(std::move(built.value));
      return;
    }
    Collection& parent = open_.back();
    parent.built.weight += built.weight;
    parent.built.depth = std::max(parent.built.depth, built.depth + 1);
    if (parent.built.value.IsList()) {
      parent.built.value.Append(std::move(built.value));
    } else if (!parent.key) {
      parent.key = std::move(built.value);
    } else {
      AddEntry(parent, *parent.key, std::move(built.value));
      parent.key.reset();
    }
  }

  void AddEntry(Collection& map, const Value& key, Value value) {
    if (!key.IsScalar()) {
      Report(key, "a key must be text: put it in quotes, or remove a stray ',' or ':'");
    } else if (key.text() == "<<" && !key.quoted()) {
      for (const Value& source : value.IsList() ? value.items() : std::span<const Value>(&value, 1)) {
        if (!source.IsMap()) Report(key, "'<<' takes a map or a list of maps, as in <<: *defaults");
        map.merged.push_back(source);
      }
    } else if (const Value* first = map.built.value.Find(key.text())) {
      Report(key, fmt::format("duplicate key {}; its first value is on line {}", Quoted(key.text()),
                              first->position().line));
    } else {
      // The parser places an empty value at whatever follows it.
      map.built.value.Set(key.text(), value.IsNull() ? Value::Null(key.position()) : std::move(value),
                          key.position());
    }
  }

  void Report(const Value& key, std::string message) {
    Path path;
    for (const Collection& outer : open_) {
      path.push_back(outer.key ? outer.key->text() : std::to_string(outer.built.value.items().size()));
    }
    if (!key.IsScalar()) path.pop_back();
    errors_.Add(key.position(), FormatPath(path), std::move(message));
  }

  std::string_view text_;
  Position file_;
  Diagnostics& errors_;
  std::vector<Value> documents_;
  std::vector<Collection> open_;
  absl::flat_hash_map<YAML::anchor_t, Built> anchors_;
  int64_t values_ = 0;
  int document_start_ = -1;
  bool last_was_quoted_ = false;
  std::optional<YAML::Mark> long_quote_;  // The latest that runs over several lines.
};

}  // namespace

std::vector<Value> ParseYamlDocuments(std::string_view text, const std::string& file, Diagnostics& errors) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::string lines = absl::StrReplaceAll({text.data(), text.size()}, {{"\r\n", "\n"}, {"\r", "\n"}}) +
                            (text.ends_with('\n') ? "" : "\n");
  TreeBuilder builder(lines, Position::In(file), errors);
  try {
    RefuseFloodOfTokens(lines);
    std::istringstream input(lines);
    for (YAML::Parser parser(input); parser.HandleNextDocument(builder);) {
    }
    return builder.TakeDocuments();
  } catch (const YAML::ParserException& error) {
    errors.Add(builder.PositionOf(error.mark), "",
               "not valid YAML: " + error.msg + builder.HintAt(error.mark));
  } catch (const YAML::Exception& error) {
    errors.Add(builder.PositionOf(error.mark), "", error.msg);
  }
  return {};
}

absl::StatusOr<Value> ParseYaml(std::string_view text, const std::string& file) {
  Diagnostics errors;
  const std::vector<Value> documents = ParseYamlDocuments(text, file, errors);
  if (documents.size() > 1) errors.Add(documents[1].position(), "", "a second YAML document starts here");
  if (!errors.empty()) return errors.ToStatus();
  return documents.empty() ? Value() : documents.front();
}

}  // namespace pubsim
