// Finds the table in a CSV file, below any title, and its columns of times and of rates.
#include <algorithm>
#include <boost/tokenizer.hpp>
#include <cstddef>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "fmt/core.h"
#include "scenarios/format/diagnostics.h"
#include "scenarios/format/load/readers.h"
#include "scenarios/format/units.h"
#include "scenarios/format/yaml.h"

namespace pubsim {
namespace {

constexpr size_t kMostRowsAboveTable = 200;
constexpr size_t kMostCsvColumns = 1'000;

struct CsvRow {
  const std::string& operator[](size_t column) const {
    static const std::string kBlank;
    return column < cells.size() ? cells[column] : kBlank;
  }

  std::vector<std::string> cells;  // The last is not empty.
  int line = 0;
};

// Metrics Explorer has no row for a period without data.
void SilenceMissingPeriods(LoadSteps& steps) {
  std::vector<Duration> gaps;
  for (size_t i = 1; i < steps.size(); ++i) gaps.push_back(steps[i].time - steps[i - 1].time);
  if (gaps.empty()) return;
  std::vector<Duration> sorted = gaps;
  std::ranges::sort(sorted);
  const Duration period = sorted[sorted.size() / 2];
  for (size_t i = 0; i < gaps.size(); ++i) {
    if (gaps[i] > period + (period / 2)) steps.push_back({.time = steps[i].time + period});
  }
  std::ranges::sort(steps, {}, &config::LoadShape::Point::time);
}

class CsvTable {
 public:
  explicit CsvTable(std::string_view text) {
    Split(text);
    const auto top = rows_.begin() + std::min<ptrdiff_t>(std::ssize(rows_), kMostRowsAboveTable);
    is_from_explorer_ = std::any_of(rows_.begin(), top, [](const CsvRow& row) {
      return absl::EqualsIgnoreCase(row[0], "TimeSeries ID");
    });
    const auto first = std::find_if(rows_.begin(), top, [this](const CsvRow& row) {
      return is_from_explorer_ ? LooksLikeTime(row[0]) : HasTimeAndRate(row);
    });
    if (first == top) {
      throw RecordedLoadError(
          0,
          "no row has a time and a rate, as in 2026-07-07 22:00:00,120 or 5m,120, with commas, "
          "semicolons or tabs between them");
    }
    above_.assign(rows_.begin(), first);
    rows_.erase(rows_.begin(), first);
    // A first row with a bad cell must not pass for the headings.
    const auto is_data = [](const std::string& cell) { return LooksLikeTime(cell) || LooksLikeRate(cell); };
    while (!is_from_explorer_ && !above_.empty() && std::ranges::any_of(above_.back().cells, is_data)) {
      rows_.insert(rows_.begin(), above_.back());
      above_.pop_back();
    }
    for (const CsvRow& row : rows_) width_ = std::max(width_, row.cells.size());
    if (above_.empty() || (above_.back().cells.size() < 2 && !is_from_explorer_)) above_.emplace_back();
    RefuseSplitNumbers();
  }

  LoadSteps Steps(const std::string& wanted) const {
    const std::vector<size_t> time_columns = TimeColumns();
    std::vector<CsvCell> stamps = Column(time_columns.front());
    if (time_columns.size() > 1) {
      for (size_t i = 0; i < rows_.size(); ++i) stamps[i].text += " " + rows_[i][time_columns.back()];
    }
    LoadSteps steps;
    for (const Time time : ReadTimeColumn(stamps, Heading(time_columns.front())))
      steps.push_back({.time = time});
    for (const size_t column : RateColumns(time_columns, wanted)) {
      std::vector<CsvCell> cells = Column(column);
      for (CsvCell& cell : cells) {
        if (is_from_explorer_ && (cell.text.empty() || cell.text == "undefined"))
          cell.text = "0";  // A minute without data.
      }
      const std::vector<double> rates = ReadRateColumn(cells, Heading(column), separator_);
      for (size_t i = 0; i < steps.size(); ++i) steps[i].per_second += rates[i];
    }
    std::ranges::stable_sort(steps, {}, &config::LoadShape::Point::time);
    if (is_from_explorer_) SilenceMissingPeriods(steps);
    return steps;
  }

 private:
  static bool HasTimeAndRate(const CsvRow& row) {
    const auto rate = std::find_if(row.cells.rbegin(), row.cells.rend(), LooksLikeRate);
    return rate != row.cells.rend() && std::ranges::any_of(row.cells, [&rate](const std::string& cell) {
             return &cell != &*rate && LooksLikeTime(cell);
           });
  }

  void Split(std::string_view text) {
    const std::string unix_text = absl::StrReplaceAll(
        {text.data(), text.size()}, {{"\r\n", "\n"}, {"\r", "\n"}, {"\u00A0", " "}, {"\u202F", " "}});
    // The last row shows the separator, since a title may hold any of them.
    const absl::string_view body = absl::StripTrailingAsciiWhitespace(unix_text);
    const absl::string_view last = body.substr(body.rfind('\n') + 1);
    separator_ = absl::StrContains(last, ';') ? ';' : (absl::StrContains(last, '\t') ? '\t' : ',');
    const boost::escaped_list_separator<char> fields("", std::string(1, separator_), "\"");
    int number = 0;
    int64_t cells = 0;
    for (const absl::string_view line : absl::StrSplit(body, '\n')) {
      CsvRow row{.line = ++number};
      if (line.empty() || absl::StartsWith(line, "# ")) continue;  // But #N/A is a cell.
      const std::string whole(line);
      for (const std::string& cell : boost::tokenizer(whole, fields)) {
        row.cells.emplace_back(absl::StripAsciiWhitespace(cell));
        if (++cells > kMaxValues || row.cells.size() > kMostCsvColumns) {
          throw RecordedLoadError(number, fmt::format("past the limit of {} cells in {} columns",
                                                      DisplayCount(kMaxValues), kMostCsvColumns));
        }
      }
      while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
      if (!row.cells.empty()) rows_.push_back(std::move(row));
    }
  }

  void RefuseSplitNumbers() const {
    const size_t headings = above_.back().cells.size();
    if (headings == 0 || is_from_explorer_) return;
    for (const CsvRow& row : rows_) {
      if (row.cells.size() <= headings) continue;
      throw RecordedLoadError(
          row.line, "this row has more cells than there are headings; a comma inside a cell needs quotes");
    }
  }

  // Metrics Explorer has a row for each label instead.
  std::string Heading(size_t column) const {
    return is_from_explorer_ ? "" : absl::AsciiStrToLower(above_.back()[column]);
  }

  std::vector<CsvCell> Column(size_t column) const {
    std::vector<CsvCell> cells;
    cells.reserve(rows_.size());
    for (const CsvRow& row : rows_) cells.push_back({row[column], row.line});
    return cells;
  }

  // One column, or one of dates and one of clock times.
  std::vector<size_t> TimeColumns() const {
    std::vector<size_t> named;
    for (size_t i = 0; i < width_; ++i) {
      const std::string heading = Heading(i);
      const bool says_time = absl::StrContains(heading, "time") || absl::StrContains(heading, "date");
      if (says_time && !absl::StrContains(heading, "rate") && LooksLikeTime(rows_.front()[i]))
        named.push_back(i);
    }
    if (named.size() == 2 && Heading(named[0]) == "date" && Heading(named[1]) == "time") return named;
    if (!named.empty()) return {named.front()};
    const auto is_only_time = [](const std::string& cell) {
      return LooksLikeTime(cell) && !LooksLikeRate(cell);
    };
    const std::vector<std::string>& cells = rows_.front().cells;
    auto found = std::ranges::find_if(cells, is_only_time);
    for (size_t i = 0; found == cells.end() && i < cells.size(); ++i) {
      if (!cells[i].empty() && !absl::StrContains(Heading(i), "rate"))
        found = cells.begin() + static_cast<ptrdiff_t>(i);
    }
    return {found == cells.end() ? 0 : static_cast<size_t>(found - cells.begin())};
  }

  std::vector<size_t> RateColumns(const std::vector<size_t>& time_columns, const std::string& wanted) const {
    std::vector<size_t> numeric;
    for (size_t i = 0; i < width_; ++i) {
      const auto has_number = [i](const CsvRow& row) { return LooksLikeRate(row[i]); };
      if (std::ranges::count(time_columns, i) == 0 && std::ranges::any_of(rows_, has_number))
        numeric.push_back(i);
    }
    if (numeric.empty()) throw RecordedLoadError(0, "there is no column of rates beside the times");
    if (wanted == kSumOfColumns || (wanted.empty() && numeric.size() == 1)) return numeric;
    std::vector<size_t> chosen = numeric;
    std::erase_if(chosen, [&](size_t column) {
      if (wanted.empty()) return !absl::StrContains(Heading(column), "rate");
      return std::ranges::none_of(
          above_, [&](const CsvRow& row) { return absl::EqualsIgnoreCase(row[column], wanted); });
    });
    if (chosen.size() == 1 || (is_from_explorer_ && !chosen.empty())) return chosen;
    std::string headings;
    for (const size_t column : numeric)
      headings += (headings.empty() ? "" : ", ") + Quoted(above_.back()[column]);
    throw RecordedLoadError(
        0,
        fmt::format(
            "{}; choose one with column: HEADING, or add them up with column: sum. The headings are {}",
            wanted.empty() ? "several columns hold numbers" : "no single column is headed " + Quoted(wanted),
            headings));
  }

  std::vector<CsvRow> above_;  // The last holds the headings, and may be empty.
  std::vector<CsvRow> rows_;
  size_t width_ = 0;
  char separator_ = ',';
  bool is_from_explorer_ = false;
};

}  // namespace

LoadSteps ReadCsvLoad(std::string_view text, const std::string& column) {
  return CsvTable(text).Steps(column);
}

}  // namespace pubsim
