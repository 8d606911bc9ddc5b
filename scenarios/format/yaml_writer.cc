// yaml-cpp's emitter can neither choose a style by length nor keep a comment with its key, so the layout is
// ours.
#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "fmt/core.h"
#include "scenarios/format/units.h"
#include "scenarios/format/yaml.h"

namespace pubsim {
namespace {

constexpr size_t kYamlLineWidth = 110;

// Whether some YAML reader would take the bare text for a number or a flag.
bool LooksTyped(const std::string& text) {
  static constexpr auto kWords = std::to_array<const char*>({"true", "false", "yes", "no", "on", "off"});
  if (absl::ascii_isdigit(static_cast<unsigned char>(text.front()))) return ParseNumber(text).ok();
  return std::ranges::any_of(kWords,
                             [&text](const char* word) { return absl::EqualsIgnoreCase(text, word); });
}

bool CanStandBare(const std::string& text, bool in_brackets) {
  constexpr std::string_view kSpecialAtStart = "-?:,[]{}#&*!|>'\"%@`~< .";
  const auto is_plain = [](char letter) {
    return absl::ascii_isalnum(static_cast<unsigned char>(letter)) || letter == '_' || letter == '-' ||
           letter == '.' || letter == '/';
  };
  if (text.empty() || kSpecialAtStart.find(text.front()) != std::string_view::npos ||
      absl::EqualsIgnoreCase(text, "null"))
    return false;
  if (std::ranges::all_of(text, is_plain)) return true;
  return !text.ends_with(' ') && !text.ends_with(':') && text.find(": ") == std::string::npos &&
         text.find(" #") == std::string::npos &&
         (!in_brackets || text.find_first_of(",[]{}?:") == std::string::npos) &&
         !text.starts_with("\xEF\xBB\xBF") && Printable(text) == text;
}

std::string YamlScalar(const std::string& text, bool is_text, bool in_brackets) {
  if (CanStandBare(text, in_brackets) && !(is_text && LooksTyped(text))) return text;
  const bool has_controls = Printable(text) != text;
  const char quote = !has_controls && text.find('"') != std::string::npos ? '\'' : '"';
  std::string escaped;
  for (const char letter : text) {
    if (letter == quote || (letter == '\\' && quote == '"')) escaped += quote == '"' ? '\\' : '\'';
    escaped += letter;
  }
  return quote + Printable(escaped) + quote;  // Whose escapes are YAML's too.
}

// With its colon. YAML finds the colon by itself only within 1,024 characters, so a longer key is marked, and
// `before_colon` follows it.
std::string YamlKey(const std::string& key, bool in_brackets, std::string_view before_colon) {
  const std::string written = YamlScalar(key, false, in_brackets);
  return written.size() < 1'000 ? written + ":" : fmt::format("? {}{}:", written, before_colon);
}

void AppendOnOneLine(const Value& value, bool in_brackets, std::string& line) {
  if (value.IsNull() || value.IsScalar()) {
    line += value.IsNull() ? "null" : YamlScalar(value.text(), value.quoted(), in_brackets);
    return;
  }
  line += value.IsList() ? '[' : '{';
  std::string_view separator;
  for (const Value& item : value.items()) AppendOnOneLine(item, true, line += std::exchange(separator, ", "));
  for (const Value::Entry& entry : value.entries()) {
    line.append(std::exchange(separator, ", ")).append(YamlKey(entry.key, true, " ")).append(" ");
    AppendOnOneLine(entry.value, true, line);
  }
  line += value.IsList() ? ']' : '}';
}

// Whether brackets read better than a block: for a few plain values without comments.
bool SuitsBrackets(const Value& value, int levels) {
  constexpr size_t kMostChildren = 12;
  if (value.items().empty() && value.entries().empty()) return value.text().find('\n') == std::string::npos;
  const auto suits = [levels](const Value& child) {
    return child.comment().empty() && SuitsBrackets(child, levels - 1);
  };
  return levels > 0 && value.items().size() + value.entries().size() <= kMostChildren &&
         std::ranges::all_of(value.items(), suits) &&
         std::ranges::all_of(value.entries(), suits, &Value::Entry::value);
}

// Whether a `|` block gives the text back exactly.
bool SuitsLiteralBlock(const std::string& text) {
  if (text.find('\n') == std::string::npos) return false;
  std::string flat = text;
  std::ranges::replace(flat, '\n', ' ');
  return !flat.starts_with(' ') && !text.ends_with("\n\n") && text.find(" \n") == std::string::npos &&
         !text.ends_with(' ') && Printable(flat) == flat;
}

class BlockWriter {
 public:
  std::string Write(const Value& root) && {
    AddComment(root.comment(), 0);
    if (root.entries().empty() && root.items().empty()) return text_ + WriteInlineYaml(root) + "\n";
    if (!text_.empty()) text_ += '\n';
    AddChildren(root, 0);
    return std::move(text_);
  }

 private:
  void AddComment(const std::string& comment, size_t indent) {
    if (comment.empty()) return;
    for (const std::string& line : std::vector<std::string>(absl::StrSplit(comment, '\n'))) {
      text_ += fmt::format("{:{}}#{}{}\n", "", indent, line.empty() ? "" : " ", Printable(line));
    }
  }

  void AddChildren(const Value& parent, size_t indent) {
    for (const Value& item : parent.items()) AddChild("-", item, indent);
    const std::string new_line = "\n" + std::string(indent, ' ');
    bool after_section = false;
    for (const Value::Entry& entry : parent.entries()) {
      const bool is_section = indent == 0 && !(entry.value.entries().empty() && entry.value.items().empty());
      if ((is_section || after_section) && &entry != &parent.entries().front()) text_ += '\n';
      after_section = is_section;
      AddChild(YamlKey(entry.key, false, new_line), entry.value, indent);
    }
  }

  void AddChild(const std::string& lead, const Value& value, size_t indent) {
    const bool is_leaf = value.entries().empty() && value.items().empty();
    const std::string head = std::string(indent, ' ') + lead;
    if (SuitsLiteralBlock(value.text())) return AddLiteralBlock(head, value, indent);
    if (is_leaf || (indent > 0 && SuitsBrackets(value, 3))) {
      std::string line = head + " ";
      AppendOnOneLine(value, false, line);
      if (is_leaf || line.size() <= kYamlLineWidth) return AddLine(line, value.comment(), indent);
    }
    AddComment(value.comment(), indent);
    const size_t start = text_.size();
    const bool shares_dash = lead == "-" && value.IsMap();
    if (!shares_dash) text_ += head + "\n";
    AddChildren(value, indent + 2);
    if (shares_dash) text_[start + indent] = '-';
  }

  void AddLine(const std::string& line, const std::string& comment, size_t indent) {
    const bool beside = !comment.empty() && comment.find('\n') == std::string::npos &&
                        line.size() + comment.size() + 4 <= kYamlLineWidth;
    if (!beside) AddComment(comment, indent);
    text_.append(line).append(beside ? "  # " + Printable(comment) : "").append("\n");
  }

  void AddLiteralBlock(const std::string& head, const Value& value, size_t indent) {
    AddComment(value.comment(), indent);
    std::vector<std::string> lines = absl::StrSplit(value.text(), '\n');
    text_ += head + (lines.back().empty() ? " |\n" : " |-\n");
    if (lines.back().empty()) lines.pop_back();
    for (const std::string& line : lines)
      text_ += std::string(line.empty() ? 0 : indent + 2, ' ') + line + "\n";
  }

  std::string text_;
};

}  // namespace

std::string WriteYaml(const Value& root) { return BlockWriter().Write(root); }

std::string WriteInlineYaml(const Value& value) {
  std::string line;
  AppendOnOneLine(value, false, line);
  return line;
}

}  // namespace pubsim
