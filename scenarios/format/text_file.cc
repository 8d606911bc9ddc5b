#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <system_error>

#include "fmt/core.h"
#include "scenarios/format/units.h"
#include "scenarios/format/yaml.h"

namespace pubsim {
namespace {

absl::Status UnreadableFile(const std::filesystem::path& file, std::string_view why) {
  return absl::InvalidArgumentError(Printable(fmt::format("{}: {}", file.string(), why)));
}

}  // namespace

absl::StatusOr<std::string> ReadFileBytes(const std::filesystem::path& file) {
  std::error_code unknown;
  if (std::filesystem::is_directory(file, unknown))
    return UnreadableFile(file, "this is a folder, not a file");
  std::ifstream input(file, std::ios::binary);
  if (!input) return UnreadableFile(file, "cannot be read: " + std::generic_category().message(errno));
  // By chunks, since a pipe has no size to ask for.
  std::string bytes;
  if (const uintmax_t size = std::filesystem::file_size(file, unknown); size <= kMaxFileBytes)
    bytes.reserve(size);
  for (std::array<char, 1 << 16> chunk; input.read(chunk.data(), chunk.size()) || input.gcount() > 0;) {
    bytes.append(chunk.data(), static_cast<size_t>(input.gcount()));
    if (bytes.size() > kMaxFileBytes) {
      return UnreadableFile(file, "it is larger than the limit of " + FormatSize(kMaxFileBytes));
    }
  }
  if (input.bad()) return UnreadableFile(file, "cannot be read: " + std::generic_category().message(errno));
  return bytes;
}

absl::StatusOr<std::string> ReadTextFile(const std::filesystem::path& file) {
  absl::StatusOr<std::string> bytes = ReadFileBytes(file);
  if (!bytes.ok()) return bytes;
  // Windows PowerShell and Excel save UTF-16, always with its mark.
  const bool is_wide = bytes->starts_with("\xFF\xFE") || bytes->starts_with("\xFE\xFF");
  std::string text(is_wide ? bytes->size() * 2 : bytes->size(), '\0');
  char* from = bytes->data();
  char* to = text.data();
  size_t unread = bytes->size();
  size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", is_wide ? "UTF-16" : "UTF-8");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(std::min(text.size() - room, text.find('\0')));
  if (unread > 0 || text.data() + text.size() != to) {
    return absl::InvalidArgumentError(
        Printable(fmt::format("{}:{}: this is not UTF-8 text; save the file as UTF-8", file.string(),
                              std::ranges::count(text, '\n') + 1)));
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

}  // namespace pubsim
