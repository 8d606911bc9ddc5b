#include "reports/writers/shell.h"

#include <fmt/core.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace pubsim {

std::string ShellQuote(std::string_view word) {
  const auto is_plain = [](char letter) {
    return absl::ascii_isalnum(letter) ||
           std::string_view("_-+=/.,:@%").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  if (std::ranges::none_of(word, absl::ascii_iscntrl)) {
    return "'" + absl::StrReplaceAll(std::string(word), {{"'", "'\\''"}}) + "'";
  }
  // The one kind of quotes in which a control character can be printed.
  std::string quoted = "$'";
  for (const char letter : word) {
    const bool escaped = absl::ascii_iscntrl(letter) || letter == '\'' || letter == '\\';
    quoted += escaped ? fmt::format("\\{:03o}", static_cast<unsigned char>(letter)) : std::string(1, letter);
  }
  return quoted + "'";
}

std::string SetArguments(std::span<const Setting> settings) {
  std::string arguments;
  for (const Setting& setting : settings) {
    arguments += (arguments.empty() ? "--set " : " --set ") + ShellQuote(setting.path + "=" + setting.value);
  }
  return arguments;
}

std::string FileArgument(const std::string& path) {
  if (path.empty()) return "FILE";
  return ShellQuote(path.starts_with('-') ? "./" + path : path);
}

std::string ReplayCommand(const RunResult& run, std::string_view command) {
  std::string line = fmt::format("pubsim {} {} --seed {}", command, FileArgument(run.path), run.seed);
  if (!run.settings.empty()) line += " " + SetArguments(run.settings);
  return line;
}

}  // namespace pubsim
