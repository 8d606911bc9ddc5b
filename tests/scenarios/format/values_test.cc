// Units, paths, the value tree, and YAML in and out.
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "fmt/core.h"
#include "scenarios/format/json.h"
#include "scenarios/format/units.h"
#include "scenarios/format/yaml.h"
#include "tests/scenarios/format/refusals.h"
#include "tests/support/scenario_text.h"
#include "tests/support/temp_folder.h"

namespace pubsim {
namespace {

Value TreeOf(std::string_view yaml) { return OrThrow(ParseYaml(yaml, "f.yaml")); }
std::string YamlErrorOf(std::string_view yaml) { return ErrorOf(ParseYaml(yaml, "f.yaml")); }

TEST(Units, DurationsAreExact) {
  const std::vector<std::pair<std::string, Duration>> cases = {{"250ms", 250 * kMillisecond},
                                                               {"1.5s", 1'500 * kMillisecond},
                                                               {"1h30m", 90 * kMinute},
                                                               {"7d", 7 * kDay},
                                                               {"604800s", 7 * kDay},
                                                               {"0", 0},
                                                               {"49.95s", 49'950 * kMillisecond},
                                                               {"10 min", 10 * kMinute},
                                                               {"3000d0.000000001s", (3'000 * kDay) + 1}};
  for (const auto& [text, duration] : cases) {
    EXPECT_EQ(OrThrow(ParseDuration(text)), duration) << text;
    EXPECT_EQ(OrThrow(ParseDuration(FormatDuration(duration))), duration) << text;
  }
  EXPECT_TRUE(Mentions(ErrorOf(ParseDuration("30")), "needs a unit"));
  EXPECT_TRUE(Mentions(ErrorOf(ParseDuration("-1s")), "negative"));
  EXPECT_TRUE(Mentions(ErrorOf(ParseDuration("99999999999999999999d")), "limit of 3650d"));
  for (const char* bad : {"", "s", "1M", "1m1h", "1h30", "1.2.3s", "1,5s"})
    EXPECT_FALSE(ParseDuration(bad).ok()) << bad;
}

TEST(Units, SizesRatesSharesAndCounts) {
  EXPECT_EQ(OrThrow(ParseSize("1kB")), 1'000);
  EXPECT_EQ(OrThrow(ParseSize("1.5MiB")), 1'572'864);
  EXPECT_EQ(OrThrow(ParseSize("512Mi")), 512 << 20);
  EXPECT_EQ(OrThrow(ParseSize("2048")), 2'048);
  EXPECT_FALSE(ParseSize("10Mb").ok());  // Bits or bytes?
  EXPECT_EQ(OrThrow(ParseByteRate("8Mbit/s")), 1e6);
  EXPECT_EQ(OrThrow(ParseRate("30/min")), 0.5);
  EXPECT_FALSE(ParseRate("200").ok());
  EXPECT_EQ(OrThrow(ParseShare("0.7%")), 0.007);
  EXPECT_EQ(OrThrow(ParseCount("010")), 10);  // Not octal.
  EXPECT_EQ(OrThrow(ParseCount("1_000")), 1'000);
  for (const char* bad : {"1.5", "-1", "nan", "inf", "0x10", "1e400", "1,000"})
    EXPECT_FALSE(ParseCount(bad).ok()) << bad;
}

TEST(Units, AreWrittenAsPeopleWriteThem) {
  EXPECT_EQ(FormatDuration(45 * kSecond), "45s");
  EXPECT_EQ(FormatDuration(90 * kMinute), "1h30m");
  EXPECT_EQ(FormatSize(100 << 20), "100MiB");
  EXPECT_EQ(FormatRate(5.0 / 60), "5/min");
  EXPECT_EQ(FormatShare(0.07), "7%");
  EXPECT_EQ(FormatShare(0.001), "0.1%");
  EXPECT_EQ(DisplayValue(0.08534, Unit::kSeconds), "85.3ms");
  EXPECT_EQ(DisplayValue(59.99, Unit::kSeconds), "1m");
  EXPECT_EQ(DisplayValue(252.4, Unit::kSeconds), "4m12s");
  EXPECT_EQ(DisplayValue(1'204'000, Unit::kCount), "1,204,000");
  EXPECT_EQ(DisplayValue(10'240'000, Unit::kBytes), "10.2MB");
  EXPECT_EQ(DisplayValue(0.8, Unit::kShare), "80%");
}

TEST(Paths, TakeQuotedNamesAndIndexes) {
  EXPECT_EQ(OrThrow(ParsePath(R"(topics."a.b".x)")), (Path{"topics", "a.b", "x"}));
  EXPECT_EQ(OrThrow(ParsePath("faults[2].at")), (Path{"faults", "2", "at"}));
  const Path awkward = {"a b", "", R"(q"\)", "it's"};
  EXPECT_EQ(OrThrow(ParsePath(FormatPath(awkward))), awkward);
  for (const char* bad : {"", "a.", "a..b", "a[1", "a.\"b", "a b"}) EXPECT_FALSE(ParsePath(bad).ok()) << bad;
}

TEST(Values, ACopyIsNotChangedByAnEdit) {
  const Value original = TreeOf("{a: {b: 1}, list: [{name: x, n: 1}, 2]}");
  Value edited = original;
  OrThrow(edited.SetPath({"a", "c", "d"}, Value::Scalar("2")));
  OrThrow(edited.SetPath({"list", "x", "n"}, Value::Scalar("3")));
  edited.RemovePath({"list", "1"});
  EXPECT_FALSE(edited.SetPath({"list", "5"}, Value()).ok());
  EXPECT_EQ(WriteInlineYaml(edited), "{a: {b: 1, c: {d: 2}}, list: [{name: x, n: 3}]}");
  EXPECT_EQ(WriteInlineYaml(original), "{a: {b: 1}, list: [{name: x, n: 1}, 2]}");
}

TEST(Values, ALargeMapFindsItsKeysAfterARemoval) {
  Value map;
  for (int i = 0; i < 100; ++i) map.Set(std::to_string(i), Value::Scalar(std::to_string(i * i)));
  map.Remove("3");
  EXPECT_EQ(map.Find("3"), nullptr);
  EXPECT_EQ(map["99"].text(), "9801");
}

TEST(Yaml, DuplicateKeysAreErrors) {
  EXPECT_EQ(YamlErrorOf("a:\n  b: 1\n  b: 2\n"),
            "f.yaml:3:3: a.b: duplicate key 'b'; its first value is on line 2");
}

TEST(Yaml, MergesYieldToOwnKeysAndToEarlierMerges) {
  const Value tree = TreeOf("x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz: {<<: [*x, *y], a: 3}\n");
  EXPECT_EQ(tree["z"], TreeOf("{a: 3, b: 1, c: 2}"));
  EXPECT_TRUE(Mentions(YamlErrorOf("z: {<<: 1}"), "'<<' takes a map"));
}

TEST(Yaml, AStrayCommaEndsTheParse) {
  EXPECT_EQ(YamlErrorOf("{a: 1}\n,\n"), "f.yaml:2:1: unexpected ','");
  EXPECT_EQ(YamlErrorOf(","), "f.yaml:1:1: unexpected ','");
}

TEST(Yaml, ALaterDocumentIsNotIgnored) {
  EXPECT_TRUE(Mentions(YamlErrorOf("a: 1\n---\nb: 2\n"), "f.yaml:3:1: a second YAML document"));
  Diagnostics errors;
  EXPECT_EQ(ParseYamlDocuments("---\na: 1\n---\n---\nb: 2\n...\n", "f.yaml", errors).size(), 2);
}

TEST(Yaml, AnUnclosedQuoteDoesNotSwallowTheFile) {
  EXPECT_EQ(YamlErrorOf("a: \"x\nb: 1\n"), "f.yaml:1:4: this quote is never closed");
  EXPECT_EQ(YamlErrorOf("a: 'it''s\nb: 1"), "f.yaml:1:4: this quote is never closed");
  EXPECT_TRUE(Mentions(YamlErrorOf("a: \"x\nb: \"y\"\n"), "is the quote on line 1 closed?"));
}

TEST(Yaml, AliasBombsAndCyclesAreRefused) {
  std::string bomb = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 40; ++i) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_TRUE(Mentions(YamlErrorOf(bomb), "limit of 2,000,000 values"));
  EXPECT_TRUE(Mentions(YamlErrorOf("a: &a [*a]"), "inside the value that it refers to"));
}

TEST(Yaml, NestingIsLimited) {
  const auto nested = [](size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_EQ(YamlErrorOf(nested(kMaxNesting)), "");
  for (const std::string& text :
       {nested(kMaxNesting + 1), std::string(5'000'000, '['),
        "a: &a " + nested(40) + "\nb: " + std::string(40, '[') + "*a" + std::string(40, ']')}) {
    EXPECT_TRUE(Mentions(YamlErrorOf(text), "limit of 64 levels"));
  }
}

TEST(Yaml, AFloodOfTokensIsRefusedBeforeItIsParsed) {
  EXPECT_TRUE(
      Mentions(YamlErrorOf("[" + std::string(1'100'000, '&')), "limit of 1,000,000 punctuation marks"));
  EXPECT_TRUE(Mentions(YamlErrorOf(std::string(kMaxValues + 1, '\n')), "limit of 2,000,000 values"));
  std::string dashes;  // The parser would have stopped at their depth.
  for (int i = 0; i < kMaxValues + 2; ++i) dashes += "- ";
  EXPECT_TRUE(Mentions(YamlErrorOf(dashes), "limit of 2,000,000 values"));
}

TEST(Yaml, SyntaxErrorsHintAtTheirCause) {
  EXPECT_TRUE(Mentions(YamlErrorOf("a:\n\tb: 1\n"), "not tabs"));
  EXPECT_TRUE(Mentions(YamlErrorOf("a: 1\nb:\u00A02\nc: 3\n"), "no-break spaces"));
  EXPECT_TRUE(Mentions(YamlErrorOf("- \"a.b\".lost == 0\n"), "quoted as a whole"));
  EXPECT_TRUE(Mentions(YamlErrorOf("a: !include b\n"), "the tag '!include' is not supported"));
}

TEST(Yaml, AnyTextReadsBackTheSame) {
  const std::vector<std::string> texts = {
      "",           " ",      "null",     "~",        "true",        "007",      "a: b",
      "a #b",       "- a",    "[x]",      "it's",     "\"q\"",       "\"it's\"", "back\\slash",
      "two\nlines", "ends\n", "ends\n\n", "\nstarts", " in\ndented", "tab\t",    "\x1b[31m",
      "é\u0085",    "<<",     "*a",       "a,b",      "---"};
  for (const std::string& text : texts) {
    Value tree;
    tree.Set(text, Value::Text(text));
    tree.Set("inner", Value::MapOf({{"list", Value::List({Value::Text(text)})}, {text, Value::Text(text)}}));
    EXPECT_EQ(TreeOf(WriteYaml(tree)), tree) << WriteYaml(tree);
    EXPECT_EQ(TreeOf(WriteInlineYaml(tree)), tree) << WriteInlineYaml(tree);
  }
}

TEST(Yaml, AKeyOfAnyLengthReadsBack) {
  const Value entry = Value::MapOf({{std::string(300, '\x7f'), Value::List({Value::Scalar("1")})}});
  const Value tree = Value::MapOf({{std::string(2'000, 'k'), entry}, {"list", Value::List({entry})}});
  EXPECT_EQ(TreeOf(WriteYaml(tree)), tree) << WriteYaml(tree);
  EXPECT_EQ(TreeOf(WriteInlineYaml(tree)), tree) << WriteInlineYaml(tree);
}

TEST(Yaml, CommentsStayComments) {
  const Value entity =
      Value::MapOf({{"rate", Value::Scalar("1/s").WithComment("made up")}}).WithComment("from\nx: 1");
  EXPECT_EQ(WriteYaml(Value::MapOf({{"publishers", Value::MapOf({{"one", entity}})}}).WithComment("Head")),
            "# Head\n\npublishers:\n  # from\n  # x: 1\n  one:\n    rate: 1/s  # made up\n");
}

TEST(TextFiles, ReadTheSameHoweverTheyWereSaved) {
  const TempFolder folder;
  const std::string wide(
      "\xFF\xFE"
      "a\0:\0 \0\xE9\0\r\0\n\0b\0:\0 \0c\0",
      22);
  for (const std::string& bytes : {std::string("\xEF\xBB\xBF"
                                               "a: é\r\nb: c\r\n"),
                                   std::string("a: é\rb: c"), wide}) {
    EXPECT_EQ(TreeOf(OrThrow(ReadTextFile(folder.Write("f", bytes)))), TreeOf("{a: é, b: c}"));
  }
}

TEST(TextFiles, ErrorsNameTheCause) {
  const TempFolder folder;
  EXPECT_TRUE(
      Mentions(ErrorOf(ReadTextFile(folder.Write("f", "a: 1\nb: caf\xE9\n"))), "f:2: this is not UTF-8"));
  EXPECT_TRUE(Mentions(ErrorOf(ReadTextFile(folder / "none")), "No such file"));
  EXPECT_TRUE(Mentions(ErrorOf(ReadTextFile(folder.path())), "a folder"));
  std::filesystem::resize_file(folder / "f", kMaxFileBytes + 1);
  EXPECT_TRUE(Mentions(ErrorOf(ReadTextFile(folder / "f")), "limit of 64MB"));
}

TEST(Json, KeepsTheTypesOfBareValues) {
  EXPECT_EQ(WriteJson(TreeOf(R"({a: [1, "1", true, null, 007, 'x"y']})")),
            R"({"a": [1,"1",true,null,"007","x\"y"]})");
}

TEST(Diagnostics, GuessAtWhatWasMeantAndCannotActOnATerminal) {
  const std::vector<std::string_view> keys = {"replicas", "ack_deadline", "at"};
  EXPECT_EQ(DidYouMean("replicsa", keys), " (did you mean 'replicas'?)");
  EXPECT_EQ(DidYouMean("deadline", keys), " (did you mean 'ack_deadline'?)");
  EXPECT_EQ(DidYouMean("colour", keys), "");
  EXPECT_EQ(Quoted("a\x1b[2J\n"), R"('a\x1b[2J\n')");
}

}  // namespace
}  // namespace pubsim
