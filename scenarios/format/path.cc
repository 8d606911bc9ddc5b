#include "scenarios/format/path.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "fmt/core.h"
#include "scenarios/format/diagnostics.h"

namespace pubsim {
namespace {

bool FitsBareName(char letter) {
  return static_cast<unsigned char>(letter) > ' ' &&
         std::string_view(".\"'[]()<>=!/,\\").find(letter) == std::string_view::npos;
}

absl::StatusOr<std::string> ConsumeQuotedName(std::string_view& text) {
  const char quote = text.front();
  std::string name;
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == quote) {
      text.remove_prefix(i + 1);
      return name;
    }
    if (text[i] == '\\' && quote == '"' && i + 1 < text.size()) ++i;
    name += text[i];
  }
  return absl::InvalidArgumentError(fmt::format("the quote in {} is never closed", Quoted(text)));
}

}  // namespace

absl::StatusOr<std::string> ConsumeName(std::string_view& text) {
  if (text.starts_with('"') || text.starts_with('\'')) return ConsumeQuotedName(text);
  std::string name(text.begin(), std::ranges::find_if_not(text, FitsBareName));
  if (name.empty()) {
    return absl::InvalidArgumentError(text.empty() ? "a name is missing at the end"
                                                   : fmt::format("expected a name at {}", Quoted(text)));
  }
  text.remove_prefix(name.size());
  return name;
}

absl::StatusOr<Path> ParsePath(std::string_view text) {
  const auto refuse = [text](const std::string& why) {
    return absl::InvalidArgumentError(
        fmt::format("{} is not a path such as consumers.billers.replicas: {}", Quoted(text), why));
  };
  Path path;
  for (std::string_view rest = text; path.empty() || !rest.empty();) {
    const bool bracketed = !path.empty() && rest.front() == '[';
    if (!path.empty()) {
      if (!bracketed && rest.front() != '.') return refuse("unexpected " + Quoted(rest));
      rest.remove_prefix(1);
    }
    absl::StatusOr<std::string> name = ConsumeName(rest);
    if (!name.ok()) return refuse(std::string(name.status().message()));
    if (bracketed) {
      if (!rest.starts_with(']')) return refuse("a ']' is missing");
      rest.remove_prefix(1);
    }
    path.push_back(*std::move(name));
    if (constexpr size_t kLongestPath = 32; path.size() > kLongestPath) return refuse("it is too long");
  }
  return path;
}

size_t EndOfPath(std::string_view assignment) {
  size_t equals = assignment.find('=');
  for (size_t later = equals; later != std::string_view::npos; later = assignment.find('=', later + 1)) {
    if (ParsePath(assignment.substr(0, later)).ok()) return later;
  }
  return equals;
}

std::string QuoteName(std::string_view name) {
  if (!name.empty() && std::ranges::all_of(name, FitsBareName)) return std::string(name);
  std::string quoted = "\"";
  for (const char letter : name) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

std::string FormatPath(const Path& path) {
  std::string text;
  for (const std::string& step : path) {
    if (!text.empty()) text += '.';
    text += QuoteName(step);
  }
  return text;
}

}  // namespace pubsim
