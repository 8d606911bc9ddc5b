// Statistics, files, shell words and terminal text.

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <iterator>
#include <string>
#include <vector>

#include "reports/analysis/statistics.h"
#include "reports/writers/output_file.h"
#include "reports/writers/shell.h"
#include "reports/writers/terminal.h"
#include "tests/support/temp_folder.h"

namespace pubsim {
namespace {

TEST(Statistics, MeanUsesStudentsT) {
  const Estimate estimate = EstimateMean(std::array{1.0, 2.0, 3.0, 4.0, 5.0});
  EXPECT_EQ(estimate.mean, 3);
  EXPECT_NEAR(estimate.high - 3, 2.776 * 0.7071, 0.001);  // t for 4 degrees of freedom.
  EXPECT_FALSE(EstimateMean(std::array{7.0}).Excludes(0));
}

TEST(Statistics, PairingSeesASmallChangeThroughLargeNoise) {
  const Estimate change = EstimateDifference(std::array{10.0, 500.0, 90.0}, std::array{11.0, 501.1, 90.9});
  EXPECT_NEAR(change.mean, 1, 1e-9);
  EXPECT_TRUE(change.Excludes(0));
}

TEST(Statistics, SharesAreExact) {
  EXPECT_NEAR(ShareAtLeast(5, 10), 0.2224, 1e-4);
  EXPECT_EQ(ShareAtLeast(0, 10), 0);
  EXPECT_NEAR(ShareAtLeast(20, 20), 0.8609, 1e-4);  // The twentieth root of 0.05.
}

TEST(OutputFile, ReplacesThroughALinkAndKeepsPermissions) {
  const TempFolder folder;
  const std::filesystem::path file = folder.Write("report", "old");
  std::filesystem::permissions(file,
                               std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  std::filesystem::create_symlink("report", folder / "link");
  ASSERT_TRUE(CheckWritable(folder / "link").ok());
  EXPECT_EQ(folder.Read("report"), "old");
  ASSERT_TRUE(WriteWholeFile(folder / "link", "new").ok());
  EXPECT_EQ(folder.Read("report"), "new");
  EXPECT_TRUE(std::filesystem::is_symlink(folder / "link"));
  EXPECT_EQ(static_cast<int>(std::filesystem::status(file).permissions()), 0600);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST(OutputFile, RefusesWhatCannotBeWritten) {
  const TempFolder folder;
  for (const std::filesystem::path& path :
       {folder.path(), folder / "absent/report", folder / "absent/", folder / std::string(300, 'x')}) {
    EXPECT_TRUE(absl::IsUnavailable(CheckWritable(path))) << path;
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Shell, PassesAnyWordOnUnchanged) {
  const TempFolder folder;
  for (const std::string word :
       {"plain", "", "a b", "it's", "$HOME `date` \\", "*", "~", "a\nb'\\\x1b", "{a: [1]}"}) {
    const std::string script = folder.Write(
        "script", "printf %s " + ShellQuote(word) + " > " + ShellQuote((folder / "out").string()));
    ASSERT_EQ(std::system(("bash " + ShellQuote(script)).c_str()), 0);
    EXPECT_EQ(folder.Read("out"), word);
  }
}

TEST(Terminal, TablesAlignByColumnsAndDisarmControlCharacters) {
  TextTable table("lr");
  table.AddRow({{"注文"}, {"1"}});
  table.AddRow({{"é"}, {"100"}});
  EXPECT_EQ(table.Render({}, 1), " 注文    1\n é     100\n");
  table.AddRow({{"\x1b[2J\n"}});
  EXPECT_EQ(table.Render({}, 0).find('\x1b'), std::string::npos);
}

TEST(Terminal, ParagraphsWrapUnderTheirLead) {
  EXPECT_EQ(Paragraph({.width = 14}, 5, "one two three four", Ink::kPlain, "Fix: "),
            "Fix: one two\n     three\n     four\n");
}

TEST(Terminal, SparklinesKeepPeaks) {
  std::vector<double> values(1'000);
  EXPECT_EQ(Sparkline(values, 4), "▁▁▁▁");
  values[501] = 3;
  EXPECT_EQ(Sparkline(values, 4), "▁▁█▁");
}

}  // namespace
}  // namespace pubsim
