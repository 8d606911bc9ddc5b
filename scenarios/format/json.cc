#include "scenarios/format/json.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "fmt/core.h"
#include "scenarios/format/units.h"
#include "scenarios/format/yaml.h"

namespace pubsim {
namespace {

constexpr std::string_view kJsonSpace = " \t\r\n";

// The parser tells its handler no positions, but this iterator shows how far it has read.
struct SharedCursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return **at; }
  SharedCursor& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const SharedCursor& other) const { return *at == *other.at; }

  const char** at;
};

// The middle of "syntax error while parsing value - invalid literal; last read: '...'", whose end may hold a
// secret.
std::string_view ReasonOf(const nlohmann::json::exception& error) {
  const std::string_view message = error.what();
  const size_t dash = message.find(" - ");
  if (dash == std::string_view::npos) return "this number is too large";  // Its one other complaint.
  const std::string_view reason = message.substr(dash + 3);
  return reason.substr(0, reason.find("; last read"));
}

class JsonTreeBuilder final : public nlohmann::json::json_sax_t {
 public:
  JsonTreeBuilder(std::string_view text, Position file, SkipRule skip, Diagnostics& errors)
      : start_(text.data()),
        at_(start_),
        end_(text.data() + text.size()),
        counted_(at_),
        line_start_(at_),
        file_(std::move(file)),
        skip_(skip),
        errors_(errors) {}

  std::vector<Value> ReadAll() {
    while (std::string_view(at_, end_).find_first_not_of(kJsonSpace) != std::string_view::npos) {
      if (!nlohmann::json::sax_parse(SharedCursor{&at_}, SharedCursor{&end_}, this,
                                     nlohmann::json::input_format_t::json, /*strict=*/false)) {
        return {};
      }
    }
    return std::move(documents_);
  }

  bool null() override { return Skipping() || Add(Value()); }
  bool boolean(bool value) override { return AddScalar(value ? "true" : "false"); }
  bool number_integer(int64_t value) override { return AddScalar(std::to_string(value)); }
  bool number_unsigned(uint64_t value) override { return AddScalar(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) override { return AddScalar(text); }
  bool string(std::string& text) override { return Skipping() || Add(Value::Text(text, Here())); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(size_t /*size*/) override { return Open(Skipping() ? Value() : Value::Map(Here())); }
  bool start_array(size_t /*size*/) override { return Open(Skipping() ? Value() : Value::List({}, Here())); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(std::string& text) override {
    Level& level = open_.back();
    if (level.container.IsNull()) return true;
    if (level.container.Find(text) != nullptr) return Fail(fmt::format("{} is given twice", Quoted(text)));
    level.skipping = skip_ != nullptr && skip_(open_.size(), text);
    level.key = text;
    return true;
  }

  bool parse_error(size_t /*byte*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view read(start_, at_);
    const std::string_view reason = ReasonOf(error);
    const bool is_at_bracket = read.ends_with('}') || read.ends_with(']');
    if (is_at_bracket && reason.starts_with("unexpected '") && read.size() > 1 &&
        read.substr(0, read.find_last_not_of(kJsonSpace, read.size() - 2) + 1).ends_with(',')) {
      return Fail("not valid JSON: remove the comma before this bracket");
    }
    if (reason.starts_with("unexpected end") || (at_ == end_ && !open_.empty() && !is_at_bracket)) {
      return Fail("the JSON stops before its end; was the file cut short?");
    }
    if (read.ends_with('/') || read.ends_with('#')) return Fail("not valid JSON: it cannot hold comments");
    return Fail(fmt::format("not valid JSON: {}", reason));
  }

 private:
  struct Level {
    Value container;  // Null inside what is passed over.
    bool skipping = false;
    std::string key;
  };

  bool Skipping() const { return !open_.empty() && open_.back().skipping; }

  // Of the last character read, which is the end of the token at hand.
  Position Here() {
    for (; counted_ + 1 < at_; ++counted_) {
      if (*counted_ != '\n') continue;
      ++line_;
      line_start_ = counted_ + 1;
    }
    return {file_.file, line_, static_cast<int>(at_ - line_start_)};
  }

  bool Fail(std::string message) {
    errors_.Add(Here(), "", std::move(message));
    return false;
  }

  bool AddScalar(std::string text) { return Skipping() || Add(Value::Scalar(std::move(text), Here())); }

  bool Add(Value value) {
    if (++values_ > kMaxValues)
      return Fail(fmt::format("more than the limit of {} values", DisplayCount(kMaxValues)));
    if (open_.empty()) {
      documents_.push_back(std::move(value));
    } else if (Level& level = open_.back(); level.container.IsList()) {
      level.container.Append(std::move(value));
    } else {
      level.container.Set(level.key, std::move(value));
    }
    return true;
  }

  bool Open(Value container) {
    if (open_.size() == kMaxNesting) return Fail(fmt::format("nested more than {} deep", kMaxNesting));
    const bool skipping = container.IsNull();
    open_.push_back({std::move(container), skipping});
    return true;
  }

  bool Close() {
    Value container = std::move(open_.back().container);
    open_.pop_back();
    return Skipping() || Add(std::move(container));
  }

  const char* start_;
  const char* at_;
  const char* end_;
  const char* counted_;
  const char* line_start_;
  int line_ = 1;
  int64_t values_ = 0;
  Position file_;
  SkipRule skip_;
  Diagnostics& errors_;
  std::vector<Level> open_;
  std::vector<Value> documents_;
};

void AppendJson(const Value& value, int indent, int depth, std::string& json) {
  if (value.IsNull() || value.IsScalar()) {
    const std::string& text = value.text();
    const bool is_typed =
        !value.quoted() && text.find_first_of("\"[{") == std::string::npos && nlohmann::json::accept(text);
    const auto quoted = [&text] {
      return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    };
    json += value.IsNull() ? "null" : (is_typed ? text : quoted());
    return;
  }
  json += value.IsList() ? '[' : '{';
  const size_t start = json.size();
  const auto break_line = [&](int level) {
    if (indent >= 0) json += "\n" + std::string(static_cast<size_t>(indent * level), ' ');
  };
  const auto add = [&](const std::string* key, const Value& child) {
    if (json.size() > start) json += ',';
    break_line(depth + 1);
    if (key != nullptr) json += WriteJson(Value::Text(*key)) + ": ";
    AppendJson(child, indent, depth + 1, json);
  };
  for (const Value& item : value.items()) add(nullptr, item);
  for (const Value::Entry& entry : value.entries()) add(&entry.key, entry.value);
  if (json.size() > start) break_line(depth);
  json += value.IsList() ? ']' : '}';
}

}  // namespace

std::string WriteJson(const Value& value, int indent) {
  std::string json;
  AppendJson(value, indent, 0, json);
  return json;
}

bool StartsLikeJson(std::string_view text) {
  const size_t start = text.find_first_not_of(kJsonSpace);
  if (start == std::string_view::npos || (text[start] != '{' && text[start] != '[')) return false;
  const size_t content = text.find_first_not_of("{}[] \t\r\n", start);
  return content == std::string_view::npos || text[content] == '"';
}

std::vector<Value> ParseJsonDocuments(std::string_view text, const Position& file, SkipRule skip,
                                      Diagnostics& errors) {
  return JsonTreeBuilder(text, file, skip, errors).ReadAll();
}

}  // namespace pubsim
