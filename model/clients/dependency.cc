#include "model/clients/dependency.h"

#include <algorithm>
#include <utility>

namespace pubsim {

Dependency::Dependency(Stage& stage, int index)
    : stage_(stage),
      settings_(stage.scenario.dependencies[index]),
      meters_(stage.observer.meters(SubjectKind::kDependency, index)),
      time_(stage.SamplerOf(settings_.time)),
      key_(stage.seed.For("dependency").For(settings_.name)) {}

bool Dependency::IsOut(config::OutageMode mode, int64_t affected) {
  for (Disturbance* outage : outages_) {
    if (outage->fault->mode != mode) continue;
    outage->affected += affected;
    return true;
  }
  return false;
}

void Dependency::Call(DependencyCaller* caller, uint64_t token, uint64_t luck) {
  const uint32_t slot = requests_.Add();
  const Handle handle{slot, requests_[slot].uses + 1};
  requests_[slot] = {caller, token, luck, stage_.clock.now(), handle.use};
  meters_.Count(Metric::kCalls);
  if (IsOut(config::OutageMode::kFail, 1)) {
    stage_.clock.After<&Dependency::OnRefused>(0, this, handle);
    return;
  }
  IsOut(config::OutageMode::kHang, 1);
  stage_.clock.After<&Dependency::OnTimeout>(settings_.timeout, this, handle);
  waiting_.PushBack(handle);
  meters_.Move(Metric::kWaiting, 1);
  Serve();
}

void Dependency::OnOutagesChanged() {
  // A call that is being served fails too, though it keeps its place until its time is up.
  for (uint32_t slot = 0; slot < requests_.extent(); ++slot) {
    const Request& request = requests_[slot];
    if (request.is_being_served && request.caller != nullptr && IsOut(config::OutageMode::kFail, 1))
      stage_.clock.After<&Dependency::OnTimeout>(0, this, Handle{slot, request.uses});
  }
  for (Disturbance* outage : outages_) {  // Each hang has held up the calls that are waiting.
    if (outage->fault->mode == config::OutageMode::kHang)
      outage->affected = std::max(outage->affected, static_cast<int64_t>(waiting_.size() + hung_.size()));
  }
  if (!IsOut(config::OutageMode::kHang, 0)) {
    for (const Handle handle : std::exchange(hung_, {}))
      stage_.clock.After<&Dependency::OnServed>(0, this, handle);
  }
  while (!waiting_.empty() && IsOut(config::OutageMode::kFail, 1)) {
    meters_.Move(Metric::kWaiting, -1);
    stage_.clock.After<&Dependency::OnRefused>(0, this, waiting_.PopFront());
  }
  Serve();
}

void Dependency::Serve() {
  const Time now = stage_.clock.now();
  while (!waiting_.empty() && outages_.empty() && meters_.level(Metric::kInUse) < settings_.capacity) {
    if (next_start_ > now) {
      if (!std::exchange(waits_for_rate_, true))
        stage_.clock.At<&Dependency::OnRateAllows>(next_start_, this);
      return;
    }
    if (settings_.rate_limit) next_start_ = now + FromSeconds(1 / *settings_.rate_limit);
    const Handle handle = waiting_.PopFront();
    meters_.Move(Metric::kWaiting, -1);
    meters_.Move(Metric::kInUse, 1);
    requests_[handle.slot].is_being_served = true;
    Duration time = time_(key_.Bits(requests_[handle.slot].luck));
    if (!slowdowns_.empty())
      time = Scaled(time, slowdowns_.Factor(now, [](const Disturbance&) { return true; }));
    stage_.clock.After<&Dependency::OnServed>(time, this, handle);
  }
}

void Dependency::OnRateAllows() {
  waits_for_rate_ = false;
  Serve();
}

void Dependency::OnServed(Handle handle) {
  if (IsOut(config::OutageMode::kHang, 1)) {
    hung_.push_back(handle);
    return;
  }
  meters_.Move(Metric::kInUse, -1);
  Serve();
  Answer(handle, !IsOut(config::OutageMode::kFail, 0));
  requests_.Remove(handle.slot);
}

void Dependency::OnRefused(Handle handle) {
  Answer(handle, false);
  requests_.Remove(handle.slot);
}

void Dependency::OnTimeout(Handle handle) {
  if (requests_[handle.slot].uses == handle.use) Answer(handle, false);
}

void Dependency::Answer(Handle handle, bool succeeded) {
  Request& request = requests_[handle.slot];
  DependencyCaller* caller = std::exchange(request.caller, nullptr);
  if (caller == nullptr) return;
  meters_.Sample(Metric::kCallLatency, stage_.clock.now() - request.made);
  if (!succeeded) meters_.Count(Metric::kFailedCalls);
  caller->OnCallDone(request.token, succeeded);
}

}  // namespace pubsim
