#include "viz/state/flow_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "scenarios/format/units.h"

namespace pubsim {
namespace {

struct FlowColumn {
  Section section;
  std::string_view key;  // By which a fault names one.
  std::string config::Fault::* member;
};

// In the order of Topology::NodeKind, from kPublisher.
constexpr std::array<FlowColumn, 5> kFlowColumns = {{
    {Section::kPublisher, "publisher", &config::Fault::publisher},
    {Section::kTopic, "topic", &config::Fault::topic},
    {Section::kSubscription, "subscription", &config::Fault::subscription},
    {Section::kConsumer, "consumer", &config::Fault::consumer},
    {Section::kDependency, "dependency", &config::Fault::dependency},
}};

// Negative for the service's own nodes.
int ColumnOfKind(Topology::NodeKind kind) {
  return static_cast<int>(kind) - static_cast<int>(Topology::NodeKind::kPublisher);
}

class FlowLayout {
 public:
  explicit FlowLayout(const config::Scenario& scenario) : scenario_(scenario), topology_(scenario) {}

  FlowMap Finish() && {
    AddBoxes();
    AddArrows();
    PlaceRows();
    AddZones();
    return std::move(map_);
  }

 private:
  using EdgeKind = Topology::EdgeKind;

  void AddBoxes() {
    std::map<std::pair<int, std::string_view>, std::vector<int>> faults_naming;
    for (int fault = 0; fault < std::ssize(scenario_.faults); ++fault) {
      for (int column = 0; column < std::ssize(kFlowColumns); ++column) {
        faults_naming[{column, scenario_.faults[fault].*kFlowColumns[column].member}].push_back(fault);
      }
    }
    for (const Topology::Node& node : topology_.nodes()) {
      const int column = ColumnOfKind(node.kind);
      box_of_node_.push_back(column < 0 ? -1 : static_cast<int>(map_.boxes.size()));
      if (column < 0) continue;
      if (node.kind == Topology::NodeKind::kTopic) topics_.emplace_back(node.layer, box_of_node_.back());
      map_.boxes.push_back({node.kind, node.index, node.name, column, 0, faults_naming[{column, node.name}]});
      map_.columns = std::max(map_.columns, column + 1);
    }
    std::ranges::sort(topics_);
  }

  void AddArrows() {
    upstream_.resize(map_.boxes.size());
    downstream_.resize(map_.boxes.size());
    for (const Topology::Edge& edge : topology_.edges()) {
      const int from = box_of_node_[edge.from];
      const int to = box_of_node_[edge.to];
      if (from < 0 || to < 0) continue;
      map_.arrows.push_back({edge.kind, from, to});
      if (edge.kind == EdgeKind::kPublishes || edge.kind == EdgeKind::kCalls) upstream_[to].push_back(from);
      if (edge.kind == EdgeKind::kFansOut || edge.kind == EdgeKind::kDelivers)
        downstream_[from].push_back(to);
    }
    for (FlowMap::Arrow& arrow : map_.arrows) arrow.flow = CounterOf(arrow);
  }

  std::optional<CurveSource> CounterOf(const FlowMap::Arrow& arrow) const {
    const int from = map_.boxes[arrow.from].subject;
    const int to = map_.boxes[arrow.to].subject;
    if (arrow.kind == EdgeKind::kPublishes) return CurveSource{Metric::kEvents, from};
    if (arrow.kind == EdgeKind::kFansOut) return CurveSource{Metric::kEnqueued, to};
    if (arrow.kind == EdgeKind::kDeadLetters) return CurveSource{Metric::kDeadLettered, from};
    if (arrow.kind == EdgeKind::kDelivers && downstream_[arrow.from].size() == 1) {
      return CurveSource{Metric::kDeliveries, from};
    }
    if (arrow.kind == EdgeKind::kCalls && upstream_[arrow.to].size() == 1)
      return CurveSource{Metric::kCalls, to};
    return std::nullopt;
  }

  // Each topic starts a band of rows that holds its publishers, its subscriptions and their consumers.
  void PlaceRows() {
    for (const auto& [layer, topic] : topics_) {
      int publisher_row = map_.rows;
      for (const int publisher : upstream_[topic]) map_.boxes[publisher].row = publisher_row++;
      map_.rows = std::max(publisher_row, PlaceTree(topic, map_.rows));
    }
    int free_row = 0;
    for (int box = 0; box < std::ssize(map_.boxes); ++box) {
      if (map_.boxes[box].kind != Topology::NodeKind::kDependency) continue;
      if (!upstream_[box].empty()) free_row = std::max(free_row, map_.boxes[upstream_[box].front()].row);
      map_.boxes[box].row = free_row++;
    }
    map_.rows = std::max(map_.rows, free_row);
  }

  // Returns the first row below the tree.
  int PlaceTree(int box, int row) {
    map_.boxes[box].row = row;
    int next = row;
    for (const int child : downstream_[box]) next = PlaceTree(child, next);
    return std::max(next, row + 1);
  }

  void AddZones() {
    for (int region = 0; region < std::ssize(scenario_.cluster.regions); ++region) {
      for (int index = 0; index < std::ssize(scenario_.cluster.regions[region].zones); ++index) {
        FlowMap::Zone& zone = map_.zones.emplace_back(FlowMap::Zone{region, index});
        for (const Topology::Node& node : topology_.Within(region, index)) {
          if (node.kind == Topology::NodeKind::kRouter) zone.routers.push_back(node.index);
          if (node.kind == Topology::NodeKind::kForwarder) zone.forwarders.push_back(node.index);
          if (ColumnOfKind(node.kind) >= 0) zone.clients.push_back(node.name);
        }
      }
    }
  }

  const config::Scenario& scenario_;
  const Topology topology_;
  FlowMap map_;
  std::vector<int> box_of_node_;
  std::vector<std::pair<int, int>> topics_;  // Layer and box.
  std::vector<std::vector<int>> upstream_;
  std::vector<std::vector<int>> downstream_;
};

// A span that reaches the end of what has been simulated still holds at that end.
bool SpanHolds(const Span& span, const Measurements& run, double seconds) {
  const Time time = std::min(FromSeconds(seconds), run.now - 1);
  return span.Contains(time);
}

bool IsFaultInForce(const Measurements& run, int fault, double time) {
  return std::ranges::any_of(run.faults[fault].spans,
                             [&](const Span& span) { return SpanHolds(span, run, time); });
}

std::string ReadingOfBox(const Measurements& run, const FlowMap::Box& box, double time, double window) {
  const auto read = [&](Metric metric) {
    return ReadingAt(run, metric, box.subject, time, window).value_or(0);
  };
  switch (box.kind) {
    case Topology::NodeKind::kPublisher:
      return DisplayCount(read(Metric::kPublishPending)) + " pending";
    case Topology::NodeKind::kTopic:
      return DisplayRate(read(Metric::kPublished)) + " stored";
    case Topology::NodeKind::kSubscription:
      return "backlog " + DisplayCount(read(Metric::kBacklog));
    case Topology::NodeKind::kConsumer:
      return fmt::format("{} up, {:.0f}% busy", DisplayCount(read(Metric::kReplicas)),
                         100 * read(Metric::kUtilization));
    default:
      return DisplayCount(read(Metric::kWaiting)) + " waiting";
  }
}

}  // namespace

FlowMap LayOutFlow(const config::Scenario& scenario) { return FlowLayout(scenario).Finish(); }

BoxState StateOfBox(const ShownRun& run, const FlowMap::Box& box, double time, double window) {
  const Measurements& measured = run.result.measurements;
  if (time > ToSeconds(measured.now)) return {.reading = "not simulated yet"};
  BoxState state = {.reading = ReadingOfBox(measured, box, time, window)};
  for (const int fault : box.faults) {
    if (!IsFaultInForce(measured, fault, time)) continue;
    state.fault = run.result.faults[fault].name;
    state.down |= run.scenario->config.faults[fault].type == config::FaultType::kDependencyOutage;
  }
  if (box.kind == Topology::NodeKind::kConsumer) {
    state.down = ReadingAt(measured, Metric::kReplicas, box.subject, time, window) == 0;
  }
  return state;
}

std::optional<double> FlowOfArrow(const ShownRun& run, const FlowMap::Arrow& arrow, double time,
                                  double window) {
  if (!arrow.flow) return std::nullopt;
  return ReadingAt(run.result.measurements, arrow.flow->metric, arrow.flow->subject, time, window);
}

bool IsDown(const ShownRun& run, Outage::Part part, int region, int index, double time) {
  const Measurements& measured = run.result.measurements;
  return std::ranges::any_of(measured.outages, [&](const Outage& outage) {
    return outage.part == part && outage.region == region && outage.index == index &&
           SpanHolds(outage.span, measured, time);
  });
}

bool HasSlowStorage(const ShownRun& run, const FlowMap::Zone& zone, double time) {
  const config::Scenario& scenario = run.scenario->config;
  const config::Region& region = scenario.cluster.regions[zone.region];
  for (int index = 0; index < std::ssize(scenario.faults); ++index) {
    const config::Fault& fault = scenario.faults[index];
    if (fault.type == config::FaultType::kSlowStorage && fault.region == region.name &&
        (fault.zone.empty() || fault.zone == region.zones[zone.index]) &&
        IsFaultInForce(run.result.measurements, index, time)) {
      return true;
    }
  }
  return false;
}

Target TargetOfBox(const FlowMap::Box& box) {
  return {box.name,
          {kFlowColumns[box.column].section, box.name},
          Value::MapOf({{kFlowColumns[box.column].key, Value::Text(box.name)}})};
}

Target TargetOfZone(const config::Scenario& scenario, const FlowMap::Zone& zone) {
  const config::Region& region = scenario.cluster.regions[zone.region];
  const std::string& name = region.zones[zone.index];
  return {fmt::format("{}-{}", region.name, name),
          {Section::kRegion, region.name},
          Value::MapOf({{"region", Value::Text(region.name)}, {"zone", Value::Text(name)}})};
}

Target TargetOfRegion(const config::Region& region) {
  return {region.name,
          {Section::kRegion, region.name},
          Value::MapOf({{"region", Value::Text(region.name)}}),
          {"region_loss", "assignment_outage", "router_loss", "forwarder_crash", "slow_storage"}};
}

}  // namespace pubsim
