#include "model/simulation.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "model/broker/broker.h"
#include "model/clients/client_side.h"
#include "model/faults/injector.h"
#include "model/stage.h"
#include "model/topology/topology.h"

namespace pubsim {

std::string_view Version() { return PUBSIM_VERSION; }

struct Simulation::World {
  World(config::Scenario given, RunOptions chosen);

  absl::Status RunUntil(Time time);
  absl::Status CheckLimits();
  absl::Status CheckProgress();
  void CutSeries();
  Measurements Measure() const;

  config::Scenario scenario;
  RunOptions options;
  Stage stage;
  Broker broker;
  ClientSide clients;
  Injector injector;

  absl::Status status;
  Time next_cut;
  std::vector<std::vector<ReplicaSample>> replica_samples;  // By consumer.
  // Limits are checked after so many events, however the run is sliced.
  static constexpr int64_t kEventsPerCheck = 200'000;
  int64_t events_until_check = kEventsPerCheck;
  std::pair<Time, int64_t> last_progress;
  int64_t events_without_progress = 0;
};

Simulation::World::World(config::Scenario given, RunOptions chosen)
    : scenario(std::move(given)),
      options(std::move(chosen)),
      stage(scenario, options),
      broker(stage, Topology(scenario)),
      injector(stage, broker, clients),
      next_cut(options.series_step > 0 ? options.series_step : kNever),
      replica_samples(options.sample_replicas ? scenario.consumers.size() : 0) {
  for (int i = 0; i < std::ssize(scenario.dependencies); ++i) clients.dependencies.emplace_back(stage, i);
  for (int i = 0; i < std::ssize(scenario.publishers); ++i)
    clients.publishers.emplace_back(stage, i, broker.publish_service());
  for (int i = 0; i < std::ssize(scenario.subscriptions); ++i) {
    broker.subscription(i).SetEndpoint(&clients.urls.emplace_back(stage, i, broker.subscription(i)));
  }
  for (int i = 0; i < std::ssize(scenario.consumers); ++i) {
    const int subscription = stage.subscription_named(scenario.consumers[i].subscription);
    Consumer& consumer = clients.consumers.emplace_back(stage, i, broker.subscription(subscription),
                                                        broker.publish_service(), clients.dependencies);
    if (consumer.is_http()) clients.urls[subscription].Add(&consumer);
  }
  for (const config::Publisher& publisher : scenario.publishers) {
    if (publisher.rate ||
        publisher.count <= options.memory_limit / static_cast<int64_t>(sizeof(StoredMessage)))
      continue;
    status = absl::ResourceExhaustedError(fmt::format(
        "{} publishes {} messages at once, more than the memory limit of {} MiB holds; give it a rate",
        publisher.name, publisher.count, options.memory_limit >> 20));
  }
  injector.Start();
  for (Consumer& consumer : clients.consumers) consumer.Start();
  for (Publisher& publisher : clients.publishers) publisher.Start();
}

absl::Status Simulation::World::RunUntil(Time time) {
  while (stage.clock.now() < time) {
    if (options.cancel != nullptr && options.cancel->load(std::memory_order_relaxed)) {
      return absl::CancelledError("the run was cancelled");
    }
    events_until_check = stage.clock.RunUntil(std::min(time, next_cut), events_until_check);
    if (events_until_check == 0) {
      events_until_check = kEventsPerCheck;
      if (absl::Status limits = CheckLimits(); !limits.ok()) return limits;
    } else if (stage.clock.now() == next_cut) {
      CutSeries();
    }
  }
  if (stage.poison.ran_out_of_marks()) {
    return absl::ResourceExhaustedError("poison faults overlap in more than 255 ways; use fewer at once");
  }
  stage.observer.CatchUpProbes();
  if (absl::Status books = stage.observer.Check(); !books.ok()) return books;
  return options.audit && time == scenario.duration ? stage.observer.Reconcile(Measure()) : absl::OkStatus();
}

absl::Status Simulation::World::CheckLimits() {
  const Observer& observer = stage.observer;
  const int64_t bytes = broker.Footprint() + stage.network.footprint() +
                        (observer.Total(Metric::kHeld) * static_cast<int64_t>(sizeof(Job))) +
                        (observer.Total(Metric::kPublishPending) * static_cast<int64_t>(sizeof(Message))) +
                        (observer.Total(Metric::kWaiting) * 48) + stage.clock.footprint();
  if (bytes <= options.memory_limit) return CheckProgress();
  return absl::ResourceExhaustedError(
      fmt::format("the run reached its memory limit of {} MiB after {:.0f} s of simulated time, with {} "
                  "messages in backlogs, {} held by "
                  "consumers and {} waiting to be published; lower the rate, the count or the duration",
                  options.memory_limit >> 20, ToSeconds(stage.clock.now()), observer.Total(Metric::kBacklog),
                  observer.Total(Metric::kHeld), observer.Total(Metric::kPublishPending)));
}

// A great many events in one instant are fine so long as work gets done, as when a backlog drains with no
// latency.
absl::Status Simulation::World::CheckProgress() {
  const Observer& observer = stage.observer;
  const std::pair progress(stage.clock.now(),
                           observer.Total(Metric::kEvents) + observer.Total(Metric::kSucceeded));
  events_without_progress =
      std::exchange(last_progress, progress) == progress ? events_without_progress + kEventsPerCheck : 0;
  const bool has_stalled = events_without_progress >= 2'000'000 + (16 * observer.Total(Metric::kEvents));
  const auto blame = [&](int i) {
    return std::pair(broker.subscription(i).is_spinning(),
                     stage.observer.meters(SubjectKind::kSubscription, i).total(Metric::kDeliveries));
  };
  if (scenario.subscriptions.empty()) return absl::OkStatus();
  int worst = 0;
  for (int i = 1; i < std::ssize(scenario.subscriptions); ++i) worst = blame(i) > blame(worst) ? i : worst;
  if (!has_stalled && !broker.subscription(worst).is_spinning()) return absl::OkStatus();
  return absl::ResourceExhaustedError(fmt::format(
      "time stopped advancing at {} s: messages of {} go round a loop that takes no time, such as an instant "
      "nack with "
      "no latency; give the handler some time, the network some latency, or the subscription a retry policy",
      ToSeconds(stage.clock.now()), scenario.subscriptions[worst].name));
}

void Simulation::World::CutSeries() {
  stage.observer.CutSeries();
  for (size_t i = 0; i < replica_samples.size(); ++i)
    replica_samples[i].push_back(clients.consumers[i].SampleReplicas());
  next_cut += options.series_step;
}

Measurements Simulation::World::Measure() const {
  Measurements measurements = stage.observer.Measure();
  broker.Report(measurements);
  injector.Report(measurements);
  const bool ends_within_point = options.series_step > 0 && measurements.now % options.series_step != 0;
  for (size_t i = 0; i < replica_samples.size(); ++i) {
    std::vector<ReplicaSample>& samples =
        measurements.subjects[static_cast<size_t>(SubjectKind::kConsumer)][i].replicas;
    samples = replica_samples[i];
    if (ends_within_point) samples.push_back(clients.consumers[i].SampleReplicas());
  }
  return measurements;
}

Simulation::Simulation(config::Scenario scenario, RunOptions options)
    : world_(std::make_unique<World>(std::move(scenario), std::move(options))) {}

Simulation::~Simulation() = default;

absl::Status Simulation::AdvanceTo(Time time) {
  time = std::min(time, world_->scenario.duration);
  if (world_->status.ok() && time > now()) world_->status = world_->RunUntil(time);
  return world_->status;
}

Time Simulation::now() const { return world_->stage.clock.now(); }

bool Simulation::AnyProbeBroke() const { return world_->stage.observer.AnyProbeBroke(); }

Summary Simulation::Summarize(Metric metric, int subject) const {
  return world_->stage.observer.Summarize(metric, subject);
}

Measurements Simulation::Measure() const { return world_->Measure(); }

}  // namespace pubsim
