#include "scenarios/format/load/recorded_load.h"

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "scenarios/format/units.h"
#include "tests/scenarios/format/refusals.h"

namespace pubsim {
namespace {

// "0s=5 1m=7", or the error.
std::string StepsOf(const std::string& text, const std::string& column = "") {
  const absl::StatusOr<LoadSteps> steps = ParseRecordedLoad(text, "load", column);
  std::string shown = ErrorOf(steps);
  for (const auto& [time, rate] : steps.value_or(LoadSteps())) {
    shown += (shown.empty() ? "" : " ") + FormatDuration(time) + "=" + FormatNumber(rate);
  }
  return shown;
}

TEST(RecordedCsv, ReadsTheSameHoweverItWasSaved) {
  for (const char* csv :
       {"time,rate\n0,1200.5\n60,7\n", "0s,1200.5/s\n1m,420/min",
        "minute,messages per minute\n0,72030\n1,420\n",
        "Orders, by minute\r\n\r\nTime;Rate\r\n13.07.2026 22:00;1.200,5\r\n;\r\n13.07.2026 22:01;7\r\n;\r\n",
        "sep=,\n\"Time\",\"Rate\",\n\"7/13/2026 11:59 PM\",\"1,200.50\",\n\"7/14/2026 12:00 AM\",\"7.00\",\n",
        "rate\ttimestamp\n7\t2026-07-13T22:01:00Z\n1200.5\t2026-07-14T00:00:00+02:00\n",
        ",Date,Time,Rate\n0,13-Jul-26,10:00:00,1200.5\n1,13-Jul-26,10:01:00,7\n",
        "time,rate\n\"Jul 13, 2026, 9:00:00 AM\",1200.5\n\"Jul 13, 2026, 9:01:00 AM\",7\n",
        "time,rate\n23:59,1.2005e3\n00:00,7\n", "time,rate\n01/02/2026 10:00,1200.5\n01/02/2026 10:01,7\n",
        "unix,rate\n1783980000,1200.5\n1783980060,7\n",
        "unix,rate\n1783980000000,1200.5\n1783980060000,7\n"}) {
    EXPECT_EQ(StepsOf(csv), "0s=1200.5 1m=7") << csv;
  }
}

TEST(RecordedCsv, ReadsMetricsExplorersDownload) {
  const std::string csv =
      "TimeSeries ID,one,two\nproject_id,shop,shop\ntopic_id,orders,refunds\nresponse_code,200,200\n"
      "Mon Jul 13 2026 22:00:00 GMT+0200 (Central European Summer Time),10,undefined\n"
      "Mon Jul 13 2026 22:01:00 GMT+0200 (Central European Summer Time),12.5,1\n";
  EXPECT_EQ(StepsOf(csv, "orders"), "0s=10 1m=12.5");
  EXPECT_EQ(StepsOf(csv, "sum"), "0s=10 1m=13.5");
  EXPECT_TRUE(Mentions(StepsOf(csv), "several columns hold numbers"));
}

TEST(RecordedCsv, APeriodThatMetricsExplorerLeavesOutHasNoTraffic) {
  std::string csv = "TimeSeries ID,one\nproject_id,shop\n";
  for (const char* clock : {"22:00", "22:05", "22:10", "23:00"})
    csv += std::string("Mon Jul 13 2026 ") + clock + ":00 GMT-0400 (Eastern Daylight Time),8\n";
  EXPECT_EQ(StepsOf(csv), "0s=8 5m=8 10m=8 15m=0 1h=8");
}

TEST(RecordedCsv, WhatIsAmbiguousOrWrongIsNamed) {
  for (const auto& [csv, message] : std::vector<std::pair<std::string, std::string>>{
           {"time,rate\n01/02/2026,1\n02/02/2026,2\n",
            "load:2: dates such as '01/02/2026' could have the day or the month first"},
           {"time;rate\n0;1.200\n60;7\n",
            "load:2: '1.200' could have a decimal mark or a thousands separator"},
           {"time,rate\n0,1,200\n60,7\n", "load:2: this row has more cells"},
           {"time,rate\n46216.5,1\n46216.6,2\n", "day numbers"},
           {"time,rate\n10:00,1\n10:00,2\n", "load:3: '10:00' is the time of line 2 too"},
           {"time,rate\n0,1\n60,\n120,3\n", "load:3: a number is missing"},
           {"time,rate\n10:00,n/a\n10:01,\n10:02,3\n", "load:2: 'n/a' is not a number"},
           {"time,rate\n0,1\n#VALUE!,2\n", "load:3: '#VALUE!'"},
           {"time,rate\n0,-1\n", "load:2: '-1' is not a number from 0 up"},
           {"time,rate\n1O:00,1\n10:01,2\n", "load:2: '1O:00' is not a time"},
           {"time,rate\n10:00,1\nTotal,1\n", "load:3: 'Total' is not a time"},
           {"time,rate\n", "no row has a time and a rate"}}) {
    EXPECT_TRUE(Mentions(StepsOf(csv), message)) << csv;
  }
}

std::string MonitoringPoint(const std::string& from, const std::string& to, const std::string& value) {
  return R"({"interval": {"startTime": "2026-07-13T10:)" + from + R"(Z", "endTime": "2026-07-13T10:)" + to +
         R"(Z"}, "value": {)" + value + "}}";
}

std::string MonitoringSeries(const std::string& kind, const std::string& topic, const std::string& points) {
  return R"({"resource": {"labels": {"topic_id": ")" + topic + R"("}}, "metricKind": ")" + kind +
         R"(", "points": [)" + points + "]}";
}

std::string MonitoringReply(const std::string& series) { return R"({"timeSeries": [)" + series + "]}"; }

TEST(RecordedMonitoring, DeltasAreDividedByTheirIntervalsAndGapsAreEmpty) {
  const std::string newest_first =
      MonitoringPoint("03:00", "05:00", R"("distributionValue": {"count": "600"})") + "," +
      MonitoringPoint("00:00.001", "01:00", R"("int64Value": "120")");
  EXPECT_EQ(StepsOf(MonitoringReply(MonitoringSeries("DELTA", "orders", newest_first))),
            "0s=2 1m=0 3m=5 5m=0");
}

TEST(RecordedMonitoring, GaugesAreRatesAndCumulativesAreDifferenced) {
  const std::string rates = MonitoringPoint("02:00", "02:00", R"("doubleValue": 3.5)") + "," +
                            MonitoringPoint("01:00", "01:00", R"("doubleValue": 2)");
  EXPECT_EQ(StepsOf(MonitoringReply(MonitoringSeries("GAUGE", "orders", rates))), "0s=2 1m=3.5 2m=0");
  const std::string totals = MonitoringPoint("00:00", "06:00", R"("int64Value": "1060")") + "," +
                             MonitoringPoint("00:00", "05:00", R"("int64Value": "1000")");
  EXPECT_EQ(StepsOf(MonitoringReply(MonitoringSeries("CUMULATIVE", "orders", totals))), "0s=1 1m=0");
}

TEST(RecordedMonitoring, SeriesOfOneTopicAddUpAndOthersNeedAChoice) {
  const std::string point = MonitoringPoint("00:00", "01:00", R"("int64Value": "60")");
  const std::string orders = MonitoringSeries("DELTA", "orders", point);
  const std::string mixed =
      MonitoringReply(orders + "," + orders + "," + MonitoringSeries("DELTA", "refunds", point));
  EXPECT_EQ(StepsOf(mixed, "orders"), "0s=2 1m=0");
  EXPECT_EQ(StepsOf(mixed, "sum"), "0s=3 1m=0");
  EXPECT_TRUE(Mentions(StepsOf(mixed), "differ in resource.labels.topic_id"));
}

TEST(RecordedMonitoring, WhatIsNotTheWholeLoadIsRefused) {
  const std::string series =
      MonitoringSeries("GAUGE", "orders", MonitoringPoint("01:00", "01:00", R"("int64Value": "9")"));
  EXPECT_TRUE(Mentions(StepsOf(R"({"nextPageToken": "x", "timeSeries": [)" + series + "]}"),
                       "part of the load is missing"));
  const std::string backlog =
      R"({"metric": {"type": "pubsub.googleapis.com/subscription/num_undelivered_messages"}, )" +
      series.substr(1);
  EXPECT_TRUE(Mentions(StepsOf(MonitoringReply(backlog)), "a level, not a rate"));
  EXPECT_TRUE(Mentions(StepsOf("{}"), "no 'timeSeries'"));
}

}  // namespace
}  // namespace pubsim
