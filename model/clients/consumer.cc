// Which of a fleet's replicas run, and when.
#include "model/clients/consumer.h"

#include <cmath>
#include <utility>

namespace pubsim {
namespace {

bool ReachesSeat(const Disturbances& faults, int64_t seat) {
  return std::ranges::any_of(faults, [&](const Disturbance* fault) { return seat < fault->replicas; });
}

}  // namespace

int64_t CountOf(const config::ReplicaChoice& choice, int64_t replicas) {
  // The allowance keeps 10% of 30, which is a hair over 3 in binary, from becoming 4.
  return choice.count.value_or(
      static_cast<int64_t>(std::ceil((choice.share * static_cast<double>(replicas)) - 1e-9)));
}

Consumer::Consumer(Stage& stage, int index, SubscriptionService& service, PublishService& publish_service,
                   std::deque<Dependency>& dependencies)
    : stage_(stage),
      meters_(stage.observer.meters(SubjectKind::kConsumer, index)),
      index_(index),
      subscription_(stage.subscription_named(stage.scenario.consumers[index].subscription)),
      subscription_meters_(stage.observer.meters(SubjectKind::kSubscription, subscription_)),
      settings_(stage.scenario.consumers[index]),
      service_(service),
      publish_service_(publish_service),
      dependencies_(dependencies),
      placement_(stage, settings_.placement, [this] { Reconcile(); }),
      link_(stage.network, stage.seed.For("consumer").For(settings_.name), placement_.region()),
      program_(programs_.emplace_back(std::make_unique<Program>(stage, settings_, dependencies)).get()) {
  scales_on_requests_ =
      settings_.autoscale && settings_.autoscale->metric == config::Autoscale::Metric::kRequests;
  Scale(settings_.replicas);
}

void Consumer::Start() {
  stage_.clock.At<&Consumer::FollowSchedule>(settings_.start, this);
  if (!settings_.autoscale) return;
  autoscaler_ = std::make_unique<Autoscaler>(*settings_.autoscale);
  if (settings_.autoscale->metric == config::Autoscale::Metric::kBacklog) {
    stage_.clock.At<&Consumer::SampleBacklog>(0, this);
  }
  stage_.clock.At<&Consumer::Autoscale>(settings_.start + settings_.autoscale->interval, this);
}

void Consumer::FollowSchedule() {
  const Time now = stage_.clock.now();
  Time next_change = settings_.stop;
  is_on_duty_ = now < settings_.stop;
  if (const auto& schedule = settings_.schedule; schedule && is_on_duty_) {
    const Duration into_period = (now - settings_.start) % schedule->every;
    is_on_duty_ = into_period < schedule->length;
    next_change =
        std::min(next_change, now - into_period + (is_on_duty_ ? schedule->length : schedule->every));
  }
  if (next_change > now) stage_.clock.At<&Consumer::FollowSchedule>(next_change, this);
  Reconcile();
}

void Consumer::Scale(int64_t replicas) {
  const int64_t before = std::exchange(wanted_, replicas);
  if (std::ssize(seats_) < replicas) seats_.resize(replicas);
  placement_.Grow(replicas);
  for (int64_t seat = std::min(before, replicas); seat < std::max(before, replicas); ++seat)
    ReconcileSeat(seat);
}

bool Consumer::IsKnockedOut(int64_t seat) const {
  return placement_.IsDown(seat) || ReachesSeat(crashes_, seat);
}

void Consumer::Reconcile() {
  for (const std::unique_ptr<Replica>& replica : replicas_) {
    if (replica->state() != Replica::State::kDraining) continue;
    IsKnockedOut(replica->seat()) ? replica->Kill()
                                  : replica->SetFrozen(ReachesSeat(pauses_, replica->seat()));
  }
  for (int64_t seat = 0; seat < std::ssize(seats_); ++seat) ReconcileSeat(seat);
}

void Consumer::ReconcileSeat(int64_t index) {
  Seat& seat = seats_[index];
  const bool is_wanted = is_on_duty_ && index < wanted_;
  const bool is_knocked_out = IsKnockedOut(index);
  if (is_wanted) CountAffected(index);
  if (!is_wanted || is_knocked_out) {
    Replica* replica = std::exchange(seat.replica, nullptr);
    seat.next_is_restart = is_wanted && (seat.next_is_restart || replica != nullptr);
    if (replica != nullptr) is_knocked_out ? replica->Kill() : replica->ShutDown();
    if (std::exchange(seat.is_starting, false) && --starting_ == 0)
      stage_.clock.After<&Consumer::ContinueDeploy>(0, this);
  } else if (seat.replica != nullptr) {
    seat.replica->SetFrozen(ReachesSeat(pauses_, index));
  } else if (!seat.is_starting && !seat.awaits_restart) {
    seat.is_starting = true;
    ++starting_;
    stage_.clock.After<&Consumer::Launch>(program_->settings.startup_time, this,
                                          SeatStart{static_cast<uint32_t>(index), ++seat.starts});
  }
}

// A crash or a pause has touched the seats that were wanted while it was in force.
void Consumer::CountAffected(int64_t seat) {
  for (const Disturbances* faults : {&crashes_, &pauses_}) {
    for (Disturbance* fault : *faults) {
      if (seat < fault->replicas) fault->affected = std::max(fault->affected, seat + 1);
    }
  }
}

void Consumer::Launch(SeatStart start) {
  Seat& seat = seats_[start.seat];
  if (!seat.is_starting || seat.starts != start.start) return;
  if (spare_replicas_.empty())
    spare_replicas_.push_back(replicas_.emplace_back(std::make_unique<Replica>(stage_, *this)).get());
  Replica& replica = *(seat.replica = spare_replicas_.back());
  spare_replicas_.pop_back();
  seat.is_starting = false;
  if (std::exchange(seat.next_is_restart, false)) meters_.Count(Metric::kRestarts);
  replica.Start(*program_, start.seat, program_->other_key.For(start.seat).For(start.start));
  CountUpReplica(replica, 1);
  replica.SetFrozen(ReachesSeat(pauses_, start.seat));
  if (is_http()) OnRoom(replica);
  if (--starting_ == 0) ContinueDeploy();
}

void Consumer::CountUpReplica(const Replica& replica, int change) {
  meters_.Move(Metric::kReplicas, change);
  handler_slots_ += change * replica.program().handler_slots;
  share_per_run_ =
      handler_slots_ == 0 ? 0 : ((kWholeShare << kFinerBits) + handler_slots_ - 1) / handler_slots_;
  CountRunning(0);
}

void Consumer::OnDown(Replica& replica) {
  CountUpReplica(replica, -1);
  spare_replicas_.push_back(&replica);
  Seat& seat = seats_[replica.seat()];
  if (seat.replica != &replica) return;
  // It died of its own accord: out of memory, or of a poison message.
  seat.replica = nullptr;
  seat.awaits_restart = seat.next_is_restart = true;
  const Duration delay = replica.program().settings.memory.value_or(config::Memory{}).restart_after;
  stage_.clock.After<&Consumer::Restart>(delay, this, replica.seat());
}

void Consumer::Restart(int64_t seat) {
  seats_[seat].awaits_restart = false;
  ReconcileSeat(seat);
}

// A rolling restart: each batch is stopped once the one before is up again.
void Consumer::Deploy(const config::Action& action, ActionRecord& record) {
  program_ = programs_.emplace_back(std::make_unique<Program>(stage_, *action.deployed, dependencies_)).get();
  if (deploy_ != nullptr) deploy_->End();
  deploy_ = &record;
  record.GoOn();
  deploy_batch_ = std::max<int64_t>(1, CountOf(action.batch, wanted_));
  deploy_seat_ = 0;
  if (action.deploys_replicas) Scale(action.deployed->replicas);
  ContinueDeploy();
}

void Consumer::ContinueDeploy() {
  if (deploy_ == nullptr || starting_ > 0) return;
  for (int64_t stopped = 0; stopped < deploy_batch_ && deploy_seat_ < std::ssize(seats_); ++deploy_seat_) {
    Seat& seat = seats_[deploy_seat_];
    if (seat.replica == nullptr || &seat.replica->program() == program_) continue;
    std::exchange(seat.replica, nullptr)->ShutDown();
    seat.next_is_restart = true;
    ReconcileSeat(deploy_seat_);
    ++stopped;
    ++deploy_->impact.affected;
  }
  if (starting_ == 0) std::exchange(deploy_, nullptr)->End();
}

// As Cloud Monitoring would report it (MET-1, INC-21).
void Consumer::SampleBacklog() {
  autoscaler_->RecordBacklog(stage_.clock.now(), subscription_meters_.level(Metric::kBacklog));
  stage_.clock.After<&Consumer::SampleBacklog>(kMinute, this);
}

void Consumer::Autoscale() {
  const Duration interval = settings_.autoscale->interval;
  Gauge& gauge = scales_on_requests_ ? request_load_ : cpu_load_;
  const double load = gauge.Cut(stage_.clock.now()).Mean(interval) / kWholeShare;
  const int64_t missing = std::max<int64_t>(0, wanted_ - meters_.level(Metric::kReplicas));
  if (is_on_duty_) Rescale(autoscaler_->Decide(stage_.clock.now(), wanted_, load, missing));
  stage_.clock.After<&Consumer::Autoscale>(interval, this);
}

void Consumer::Rescale(int64_t replicas) {
  if (replicas == wanted_) return;
  meters_.Count(replicas > wanted_ ? Metric::kScaleUps : Metric::kScaleDowns);
  Scale(replicas);
}

ReplicaSample Consumer::SampleReplicas() const {
  ReplicaSample sample;
  for (const Seat& seat : seats_) {
    sample.held.push_back(seat.replica == nullptr ? -1 : static_cast<int32_t>(seat.replica->held()));
    sample.running.push_back(seat.replica == nullptr ? -1 : static_cast<int32_t>(seat.replica->running()));
  }
  return sample;
}

}  // namespace pubsim
