#include "reports/writers/terminal.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "scenarios/format/diagnostics.h"
#include "scenarios/format/units.h"

namespace pubsim {
namespace {

constexpr int kColumnGap = 2;

std::string Blanks(int count) { return fmt::format("{:{}}", "", std::max(count, 0)); }

}  // namespace

std::string Paint(const TextStyle& style, Ink ink, std::string_view text) {
  static constexpr std::array<const char*, 6> kCodes = {"", "1", "2", "32", "1;31", "33"};
  if (!style.colour || ink == Ink::kPlain || text.empty()) return Printable(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<size_t>(ink)], Printable(text));
}

int DisplayWidth(std::string_view text) {
  if (std::ranges::all_of(text, absl::ascii_isprint)) return static_cast<int>(text.size());
  // fmt pads by columns, so the padding that it adds tells how many the text takes.
  const size_t room = 2 * text.size() + 1;
  return static_cast<int>(room - (fmt::formatted_size("{:<{}}", text, room) - text.size()));
}

std::string Paragraph(const TextStyle& style, int indent, std::string_view text, Ink ink,
                      std::string_view lead) {
  std::string lines = lead.empty() ? Blanks(indent) : std::string(lead);
  std::string line;
  const std::vector<std::string> words = absl::StrSplit(Printable(text), ' ');
  for (const std::string& word : words) {
    if (!line.empty() && indent + DisplayWidth(line) + 1 + DisplayWidth(word) > style.width) {
      lines += Paint(style, ink, std::exchange(line, "")) + "\n" + Blanks(indent);
    }
    line += (line.empty() ? "" : " ") + word;
  }
  return lines + Paint(style, ink, line) + "\n";
}

std::string SectionTitle(std::string_view title, const TextStyle& style) {
  return "\n" + Paragraph(style, 0, title, Ink::kBold);
}

std::string MoreLine(size_t count, size_t shown) {
  if (count <= shown) return "";
  return fmt::format("  ... and {} more, which --json lists.\n", DisplayCount(count - shown));
}

std::string Sparkline(std::span<const double> values, int width) {
  static constexpr std::array<const char*, 8> kBars = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (values.empty()) return "";
  const double top = std::ranges::max(values);
  const size_t bars = std::min(values.size(), static_cast<size_t>(std::max(width, 1)));
  std::string line;
  for (size_t bar = 0; bar < bars; ++bar) {
    const size_t first = bar * values.size() / bars;
    const double value = std::ranges::max(values.subspan(first, ((bar + 1) * values.size() / bars) - first));
    line += kBars[value <= 0 ? 0 : static_cast<size_t>(std::lround(value / top * (kBars.size() - 1)))];
  }
  return line;
}

void TextTable::AddHeader(const std::vector<std::string>& titles) {
  std::vector<Cell> cells;
  cells.reserve(titles.size());
  for (const std::string& title : titles) cells.push_back({title, Ink::kFaint});
  AddRow(std::move(cells));
}

void TextTable::AddRow(std::vector<Cell> cells) {
  for (Cell& cell : cells) cell.text = Printable(cell.text);
  if (cells.size() > alignments_.size()) alignments_.resize(cells.size(), 'r');
  rows_.push_back(std::move(cells));
}

std::vector<int> TextTable::ColumnWidths() const {
  std::vector<int> widths(alignments_.size());
  for (const std::vector<Cell>& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], DisplayWidth(row[i].text));
  }
  return widths;
}

int TextTable::Width() const {
  const std::vector<int> widths = ColumnWidths();
  return std::accumulate(widths.begin(), widths.end(), kColumnGap * (static_cast<int>(widths.size()) - 1));
}

std::string TextTable::Render(const TextStyle& style, int indent) const {
  const std::vector<int> widths = ColumnWidths();
  std::string lines;
  for (const std::vector<Cell>& row : rows_) {
    std::string line = Blanks(indent);
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding = Blanks(widths[i] - DisplayWidth(row[i].text));
      const std::string text = Paint(style, row[i].ink, row[i].text);
      line += (alignments_[i] == 'l' ? text + padding : padding + text) + Blanks(kColumnGap);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    lines += line + "\n";
  }
  return lines;
}

}  // namespace pubsim
