// The parts that text for a terminal is made of. All of them make users' text Printable.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pubsim {

struct TextStyle {
  int width = 100;
  bool colour = false;
};

enum class Ink : uint8_t { kPlain, kBold, kFaint, kGood, kBad, kWarning };

std::string Paint(const TextStyle& style, Ink ink, std::string_view text);
// In terminal columns, of text without colour.
int DisplayWidth(std::string_view text);

// Lines that fit the width, each ending in a newline. The first starts with `lead`, which may be painted
// and must be `indent` columns wide if it is given; the others are indented.
std::string Paragraph(const TextStyle& style, int indent, std::string_view text, Ink ink = Ink::kPlain,
                      std::string_view lead = "");

// In bold, after a blank line.
std::string SectionTitle(std::string_view title, const TextStyle& style);
// Counts what a list left out, if it left out anything.
std::string MoreLine(size_t count, size_t shown);

// At most `width` bars from 0 to the largest value. A bar shows the largest of the values that it covers.
std::string Sparkline(std::span<const double> values, int width);

// Columns as wide as their widest cell, two spaces apart.
class TextTable {
 public:
  struct Cell {
    std::string text;
    Ink ink = Ink::kPlain;
  };

  // One letter a column: 'l' aligns it left, 'r' right.
  explicit TextTable(std::string alignments) : alignments_(std::move(alignments)) {}

  void AddHeader(const std::vector<std::string>& titles);
  void AddRow(std::vector<Cell> cells);  // It may be short.
  int Width() const;
  size_t Height() const { return rows_.size(); }
  std::string Render(const TextStyle& style, int indent) const;

 private:
  std::vector<int> ColumnWidths() const;

  std::string alignments_;
  std::vector<std::vector<Cell>> rows_;
};

}  // namespace pubsim
