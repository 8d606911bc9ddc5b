// The built program, run as users run it.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "cli/starters.h"
#include "reports/writers/shell.h"
#include "reports/writers/terminal.h"
#include "tests/support/small_scenario.h"
#include "tests/support/temp_folder.h"

namespace pubsim {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

struct ShellResult {
  int status = 0;
  std::string out;
  std::string err;

  nlohmann::json Json() const { return nlohmann::json::parse(out); }
};

class CommandLine : public testing::Test {
 protected:
  CommandLine() {
    folder_.Write("good.yaml", std::string(kSmallScenario) + "expect: [work.lost == 0]\n");
    folder_.Write("bad.yaml",
                  "extends: good.yaml\nname: poisoned\nfaults: [{name: pill, type: poison, topic: jobs, "
                  "count: 1, at: 1m}]\n"
                  "also_expect: [max(work.oldest_unacked_age) < 5m]\n");
  }

  // In the folder, with `pubsim` on the path.
  ShellResult Shell(const std::string& command) const {
    const TempFolder streams;
    const std::string script = "cd " + ShellQuote(folder_.path().string()) +
                               "; PATH=" + ShellQuote(PUBSIM_BINARY_DIR) +
                               ":$PATH; unset NO_COLOR COLUMNS; export TERM=xterm\n" + command;
    const int status =
        std::system(("cd " + ShellQuote(streams.path().string()) + " && bash " +
                     ShellQuote(streams.Write("script", script).string()) + " >out 2>err </dev/null")
                        .c_str());
    return {WEXITSTATUS(status), streams.Read("out"), streams.Read("err")};
  }

  auto FileCount() const { return std::distance(std::filesystem::directory_iterator(folder_.path()), {}); }
  const TempFolder& folder() const { return folder_; }

 private:
  TempFolder folder_;
};

TEST_F(CommandLine, APassIsQuietAndWritesNoFile) {
  const ShellResult run = Shell("pubsim run good.yaml");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, StartsWith("PASS  small: 1 expectation held\n"));
  EXPECT_THAT(run.out, testing::ContainsRegex("unfinished +[0-9]+ +lost +0"));
  EXPECT_THAT(run.out, HasSubstr("▁"));
  EXPECT_EQ(run.err, "");
  EXPECT_EQ(FileCount(), 2);
}

TEST_F(CommandLine, AFailurePrintsACommandThatReplaysIt) {
  const ShellResult run =
      Shell("pubsim run bad.yaml --seed 7 --set 'consumers.workers.handler.time={exponential: 1s}'");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, StartsWith("FAIL  poisoned: 1 of 2 expectations failed\n"));
  EXPECT_THAT(run.out, HasSubstr("broke at 6m"));
  const size_t start = run.out.find("pubsim run");
  EXPECT_EQ(Shell(run.out.substr(start, run.out.find('\n', start) - start)).out, run.out);
}

TEST_F(CommandLine, APrintedRemedyCanBePasted) {
  const std::string out = Shell("pubsim run bad.yaml").out;
  const size_t start = out.find("--set");
  const ShellResult mended =
      Shell("pubsim run bad.yaml " + out.substr(start, out.find("\n\n", start) - start));
  EXPECT_EQ(mended.status, 0) << mended.out << mended.err;
}

TEST_F(CommandLine, JsonIsTheSameInEveryProcessAndLocale) {
  const ShellResult first = Shell("pubsim run bad.yaml --json -");
  EXPECT_EQ(first.out, Shell("LC_ALL=de_DE.UTF-8 TZ=Asia/Tokyo pubsim run bad.yaml --audit --json -").out);
  Shell("pubsim run bad.yaml --json out.json");
  EXPECT_EQ(first.out, folder().Read("out.json"));
  EXPECT_NE(first.Json()["fingerprint"],
            Shell("pubsim run bad.yaml --seed 2 --json -").Json()["fingerprint"]);
}

TEST_F(CommandLine, JsonHasTheDocumentedShape) {
  const nlohmann::json run = Shell("pubsim run bad.yaml --json -").Json();
  EXPECT_EQ(run.at("scenario"), "poisoned");
  EXPECT_EQ(run.at("passed"), false);
  EXPECT_THAT(run.at("fingerprint").get<std::string>(), testing::MatchesRegex("[0-9a-f]{16}"));
  const nlohmann::json& work = run.at("subscriptions").at("work");
  EXPECT_TRUE(work.at("acked").is_number_integer());
  EXPECT_NEAR(work.at("oldest_unacked_age").at("max").get<double>(), 540, 2);
  EXPECT_NEAR(work.at("end_to_end_latency").at("p50").get<double>(), 0.25, 0.05);
  EXPECT_EQ(work.at("duplicate_ratio"), 0);
  EXPECT_EQ(run.at("faults").at(0).at("affected"), 1);
  EXPECT_EQ(run.at("expectations").at(0),
            R"({"text": "work.lost == 0", "passed": true, "observed": 0})"_json);
  EXPECT_EQ(run.at("findings").at(0).at("code"), "poison_loop");
  EXPECT_EQ(run.at("findings").at(0).at("subject"), "work");
}

TEST_F(CommandLine, FoldersAndSeedsComeInOrderOnAnyNumberOfThreads) {
  folder().Write(".hidden/broken.yaml", "{");
  const ShellResult serial = Shell("pubsim run . --seed 5 --seeds 3 --jobs 1 --json -");
  EXPECT_EQ(serial.status, 1);
  EXPECT_EQ(serial.out, Shell("pubsim run . --seed 5 --seeds 3 --jobs 4 --json -").out);
  const nlohmann::json runs = serial.Json();
  ASSERT_EQ(runs.size(), 6);
  EXPECT_EQ(runs[4], Shell("pubsim run good.yaml --seed 6 --json -").Json());
  EXPECT_THAT(Shell("pubsim run . --seeds 3").out, HasSubstr("1 of 2 scenarios failed: ./bad.yaml"));
}

TEST_F(CommandLine, BadUsageExitsWithTwo) {
  for (const char* arguments :
       {"", "rnu good.yaml", "run", "run absent.yaml", "run good.yaml --seed -1", "run good.yaml --seed 0x10",
        "run good.yaml --seeds 0", "run good.yaml --set replicas",
        "run good.yaml --set consumers.workers.replcas=2", "run good.yaml --json ''", "run good.yaml --frob",
        "run --json bad.yaml good.yaml", "init nothing", "explain good.yaml --message source",
        "explain good.yaml --message nobody:1", "explain good.yaml --worst --message source:1",
        "compare good.yaml", "compare good.yaml absent.db:1"}) {
    const ShellResult result = Shell(std::string("pubsim ") + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_EQ(result.out, "") << arguments;
    EXPECT_NE(result.err, "") << arguments;
  }
}

TEST_F(CommandLine, EveryFilesErrorsComeBeforeAnyRun) {
  folder().Write("x.yaml", "extends: good.yaml\nduratoin: 1m\n");
  folder().Write("y.yaml", "extends: good.yaml\nduration: 5\n");
  const ShellResult run = Shell("pubsim run good.yaml x.yaml y.yaml");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, testing::AllOf(StartsWith("x.yaml:2:1:"), HasSubstr("\ny.yaml:2:")));
  EXPECT_EQ(run.out, "");
}

constexpr const char* kEndlessRun =
    "pubsim run good.yaml --set duration=3000d --set publishers.source.rate=20/s";

TEST_F(CommandLine, AnUnwritablePathIsReportedBeforeTheRun) {
  const ShellResult run = Shell(std::string(kEndlessRun) + " --json absent/out.json");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, HasSubstr("absent/out.json"));
}

constexpr const char* kSmallStudies =
    "extends: good.yaml\nsweep: {vary: {consumers.workers.replicas: [2]}, seeds: 1}\n"
    "plan: {vary: {consumers.workers.replicas: [2]}, seeds: 1}\nhunt: {runs: 1}\n";
constexpr std::array kCommandsThatRun = {
    "run study.yaml",  "explain study.yaml", "compare study.yaml good.yaml --seeds 2",
    "plan study.yaml", "sweep study.yaml",   "hunt study.yaml"};

TEST_F(CommandLine, AnInterruptLeavesTheOldFile) {
  folder().Write("study.yaml",
                 std::string(kSmallStudies) + "duration: 3000d\npublishers: {source: {rate: 1/s}}\n");
  folder().Write("out.json", "old");
  for (const char* command : kCommandsThatRun) {
    for (const int signal : {SIGINT, SIGTERM}) {
      const ShellResult run = Shell("timeout --foreground --preserve-status --signal " +
                                    std::to_string(signal) + " 0.3 pubsim " + command + " --json out.json");
      EXPECT_EQ(run.status, 128 + signal) << command << run.err;
      EXPECT_EQ(folder().Read("out.json"), "old") << command;
      EXPECT_EQ(FileCount(), 4) << command;
    }
  }
}

// Two pipes hold the command between its first file and its second.
TEST_F(CommandLine, AnInterruptAmongTheFilesFinishesThemAndStillEndsAScript) {
  const ShellResult run = Shell(
      "mkfifo first second; pubsim run good.yaml --json first --junit second --markdown last.md &\n"
      "cat first; kill -TERM $!; cat second; wait $!");
  EXPECT_EQ(run.status, 128 + SIGTERM);
  EXPECT_THAT(folder().Read("last.md"), HasSubstr("small"));
}

TEST_F(CommandLine, AFullDiskLeavesTheOldFile) {
  Shell("pubsim run good.yaml --db runs.db");
  folder().Write("out.json", "old");
  for (const char* command : {"run good.yaml", "report runs.db"}) {
    const ShellResult run =
        Shell("(ulimit -f 1; pubsim " + std::string(command) + " --json out.json > /dev/null)");
    EXPECT_EQ(run.status, 3) << command;
    EXPECT_THAT(run.err, HasSubstr("out.json"));
    EXPECT_EQ(folder().Read("out.json"), "old");
    EXPECT_EQ(FileCount(), 4);
  }
}

TEST_F(CommandLine, AClosedPipeEndsItQuietlyWithTheFilesWritten) {
  folder().Write("study.yaml", kSmallStudies);
  Shell("pubsim run good.yaml --db runs.db");
  std::vector<std::string> commands = {"run .", "run good.yaml --html -", "sweep study.yaml --csv -",
                                       "report runs.db"};
  commands.insert(commands.end(), kCommandsThatRun.begin(), kCommandsThatRun.end());
  const std::string closed = "rm -f out.*; exec 3> >(true); wait $!; env --default-signal=PIPE pubsim ";
  for (const std::string& command : commands) {
    const ShellResult run = Shell(closed + command + " --json out.json >&3; exit $?");
    EXPECT_EQ(run.status, 128 + SIGPIPE) << command;
    EXPECT_EQ(run.err, "") << command;
    EXPECT_TRUE(nlohmann::json::accept(folder().Read("out.json"))) << command;
  }
  Shell(closed + "report runs.db --json - --html out.html >&3");
  EXPECT_THAT(folder().Read("out.html"), HasSubstr("</html>"));
}

TEST_F(CommandLine, NoOutputReplacesAFileThatTheScenarioReads) {
  const std::string load = "time,rate\n0,1\n";
  folder().Write("load.csv", load);
  folder().Write("study.yaml",
                 std::string(kSmallStudies) + "publishers: {source: {rate: {file: load.csv}}}\n");
  for (const char* command : kCommandsThatRun) {
    EXPECT_EQ(Shell("pubsim " + std::string(command) + " --json ./load.csv").status, 2) << command;
    EXPECT_EQ(folder().Read("load.csv"), load) << command;
  }
  folder().Write("varied.yaml",
                 "extends: good.yaml\nsweep: {vary: {publishers.source.rate: [{file: load.csv}]}}\n");
  EXPECT_EQ(Shell("pubsim sweep varied.yaml --csv load.csv").status, 2);
  EXPECT_EQ(folder().Read("load.csv"), load);
  EXPECT_EQ(Shell("pubsim sweep study.yaml --db -").status, 2);
}

TEST_F(CommandLine, ColourAndProgressNeedATerminal) {
  const auto on_terminal = [this](const std::string& command) {
    return Shell("script -qec " + ShellQuote(command) + " /dev/null").out;
  };
  EXPECT_THAT(on_terminal("pubsim run good.yaml"), HasSubstr("\x1b[32mPASS"));
  EXPECT_THAT(on_terminal("NO_COLOR=1 pubsim run good.yaml"), Not(HasSubstr("\x1b[32m")));
  EXPECT_THAT(Shell("pubsim run good.yaml").out, Not(HasSubstr("\x1b")));
}

TEST_F(CommandLine, TextFitsTheWidthAndStaysText) {
  for (const char* command : {"run bad.yaml", "run bad.yaml --seeds 2", "explain bad.yaml",
                              "explain bad.yaml --worst", "compare good.yaml bad.yaml --seeds 2"}) {
    std::istringstream lines(Shell(std::string("COLUMNS=80 pubsim ") + command).out);
    for (std::string line; std::getline(lines, line);) EXPECT_LE(DisplayWidth(line), 80) << line;
  }
  const std::string hostile = "pubsim run bad.yaml --set " + ShellQuote(R"(name="\e[2J\nPASS")");
  EXPECT_THAT(Shell(hostile).out, testing::AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr("\nPASS"))));
  EXPECT_EQ(Shell(hostile + " --json -").Json()["scenario"], "\x1b[2J\nPASS");
}

TEST_F(CommandLine, CheckLintsWithoutRunning) {
  const std::string check =
      "pubsim check good.yaml --set duration=3000d --set consumers.workers.handler.time=1m";
  EXPECT_EQ(Shell(check).status, 0);
  EXPECT_THAT(Shell(check).out, HasSubstr("deadline_too_short on work"));
  EXPECT_EQ(Shell(check + " --strict").status, 1);
  EXPECT_EQ(Shell("pubsim check good.yaml --strict").out, "good.yaml: valid\n");
}

TEST_F(CommandLine, AResolvedScenarioRunsTheSame) {
  EXPECT_EQ(Shell("pubsim check bad.yaml --resolved > whole.yaml && pubsim run whole.yaml --json -").out,
            Shell("pubsim run bad.yaml --json -").out);
}

TEST_F(CommandLine, EveryStarterPassesWithoutFindingsAndGatesOnUnfinished) {
  for (const Starter& starter : Starters()) {
    const ShellResult run = Shell("pubsim init " + std::string(starter.name) +
                                  " > new.yaml && pubsim run new.yaml --audit --json -");
    ASSERT_EQ(run.status, 0) << starter.name << run.err;
    EXPECT_EQ(run.Json()["findings"].size(), 0) << starter.name;
    EXPECT_THAT(run.Json()["expectations"][0]["text"].get<std::string>(), HasSubstr(".unfinished"));
  }
  EXPECT_EQ(Shell("pubsim init").out, Starters().front().text);
}

TEST_F(CommandLine, ExplainShowsBeforeAndAfter) {
  const ShellResult explained = Shell("pubsim explain bad.yaml --json why.json");
  EXPECT_EQ(explained.status, 1);
  EXPECT_THAT(explained.out, HasSubstr("Tried: cleared, and the run passes."));
  EXPECT_EQ(nlohmann::json::parse(folder().Read("why.json"))["findings"][0]["trial"]["cleared"], true);
  EXPECT_THAT(Shell("pubsim explain good.yaml --message source:0").out,
              testing::AllOf(HasSubstr("router"), HasSubstr("acked")));
}

TEST_F(CommandLine, CompareTakesFilesSettingsAndStoredRuns) {
  const nlohmann::json files = Shell("pubsim compare good.yaml bad.yaml --seeds 3 --json -").Json();
  EXPECT_EQ(files["a"]["passes"], 3);
  EXPECT_EQ(files["b"]["passes"], 0);
  Shell("pubsim run good.yaml bad.yaml --db runs.db");
  for (const char* stored : {"runs.db", "runs.db:1 runs.db:2", "good.yaml runs.db"}) {
    EXPECT_EQ(Shell(std::string("pubsim compare --seeds 3 --json - ") + stored).Json()["differences"],
              files["differences"])
        << stored;
  }
  EXPECT_THAT(Shell("pubsim compare good.yaml --set consumers.workers.replicas=2").out,
              HasSubstr("consumers.workers.replicas: 1 → 2"));
}

TEST_F(CommandLine, EveryCommandHasHelpWithExamples) {
  for (const auto& command : AllCommands()) {
    const std::string name = command->Describe().name;
    const ShellResult help = Shell("pubsim " + name + " --help");
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, testing::ContainsRegex("Examples:\n.*pubsim " + name)) << name;
  }
  EXPECT_TRUE(Shell("pubsim schema").Json().contains("properties"));
}

}  // namespace
}  // namespace pubsim
