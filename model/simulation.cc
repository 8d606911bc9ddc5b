#include "model/simulation.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "model/broker/broker.h"
#include "model/clients/client_side.h"
#include "model/faults/injector.h"
#include "model/limits.h"
#include "model/stage.h"
#include "model/topology/topology.h"

namespace pubsim {

std::string_view Version() { return PUBSIM_VERSION; }

struct Simulation::World {
  World(config::Scenario given, RunOptions chosen);

  absl::Status RunUntil(Time time);

  void CutSeries();
  Measurements Measure() const;

  config::Scenario scenario;
  RunOptions options;
  Stage stage;
  Broker broker;
  ClientSide clients;
  Injector injector;
  Limits limits;

  absl::Status status;
  Time next_cut;
  std::vector<std::vector<ReplicaSample>> replica_samples;  // By consumer.
  int64_t events_until_check = Limits::kEventsPerCheck;     // The same, however the run is sliced.
};

Simulation::World::World(config::Scenario given, RunOptions chosen)
    : scenario(std::move(given)),
      options(std::move(chosen)),
      stage(scenario, options),
      broker(stage, Topology(scenario)),
      injector(stage, broker, clients),
      limits(stage, broker, clients, options.memory_limit),
      status(limits.CheckScenario()),
      next_cut(options.series_step > 0 ? options.series_step : kNever),
      replica_samples(options.sample_replicas && status.ok() ? scenario.consumers.size() : 0) {
  if (!status.ok()) return;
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
  injector.Start();
  for (Consumer& consumer : clients.consumers) consumer.Start();
  for (Publisher& publisher : clients.publishers) publisher.Start();
}

absl::Status Simulation::World::RunUntil(Time time) {
  while (stage.clock.now() < time) {
    if (options.cancel != nullptr && options.cancel->load(std::memory_order_relaxed)) {
      return absl::CancelledError("the run was cancelled");
    }
    if (injector.next_change() == stage.clock.now()) {
      injector.MakeNextChange();
      --events_until_check;
    } else {
      events_until_check =
          stage.clock.RunUntil(std::min({time, next_cut, injector.next_change()}), events_until_check);
    }
    if (events_until_check == 0) {
      events_until_check = Limits::kEventsPerCheck;
      if (absl::Status within = limits.CheckRun(); !within.ok()) return within;
    } else if (stage.clock.now() == next_cut) {
      CutSeries();
    }
  }
  if (stage.poison.ran_out_of_marks()) {
    return absl::ResourceExhaustedError("poison faults overlap in more than 255 ways; use fewer at once");
  }
  stage.observer.CatchUpProbes();
  // The ledger is read in every subscription, so it waits until the run is over or has failed.
  const bool is_over = time == scenario.duration;
  absl::Status books = stage.observer.AuditStatus();
  if (is_over || stage.observer.AnyProbeBroke()) books.Update(stage.observer.CheckLedger());
  return books.ok() && is_over && options.audit ? stage.observer.Reconcile(Measure()) : books;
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
