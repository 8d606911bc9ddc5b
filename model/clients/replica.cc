// A subscribing process starts, may be frozen, and shuts down or dies.
#include "model/clients/replica.h"

#include <utility>

#include "model/clients/consumer.h"

namespace pubsim {

Replica::Replica(Stage& stage, Consumer& consumer)
    : stage_(stage),
      clock_(stage.clock),
      consumer_(consumer),
      meters_(consumer.meters()),
      book_(stage.observer.book(consumer.subscription())),
      outbox_(stage) {}

void Replica::Start(const Program& program, int64_t seat, RandomKey key) {
  program_ = &program;
  seat_ = seat;
  state_ = State::kUp;
  draws_ = RandomStream(key);
  period_ = LeasePeriod(profile(), program.settings.lease, program.untaught_period);
  sweep_due_ = clock_.now() + profile().first_sweep;
  publish_assignment_ = {};
  outbox_.Reset(
      {&profile(), &consumer_.service(), &consumer_.link(), this, &period_, incarnation_, program.streams});
  if (program.cpu != nullptr && cpu_ == nullptr) {
    cpu_ =
        std::make_unique<CpuShare>(clock_, consumer_.cpu_load(), [this](uint32_t slot) { SpendTime(slot); });
  }
  if (cpu_ != nullptr) cpu_->Reset(program.settings.cpus);
  streams_.clear();
  streams_.resize(program.streams);
  for (uint32_t index = 0; index < streams_.size(); ++index) {
    streams_[index].client_id = draws_.Bits();
    Connect(TokenFor(index));
  }
}

// Does whatever has become possible. Each event ends here, so the steps never call each other in circles.
void Replica::Proceed() {
  while (!frozen_ && ((!waiting_.empty() && StartRun()) || (!gate_.empty() && AdmitFromGate()) ||
                      (unread_ > 0 && ReadUnread()))) {
  }
  if (state_ == State::kDraining && held_ == 0) [[unlikely]] {
    Exit();
  } else if (program_->is_http) {
    consumer_.OnRoom(*this);
  }
}

void Replica::SetFrozen(bool frozen) {
  if (std::exchange(frozen_, frozen) == frozen) return;
  if (cpu_ != nullptr) cpu_->SetFrozen(frozen);
  outbox_.SetFrozen(frozen);
  if (frozen) {
    frozen_since_ = clock_.now();
    return;
  }
  frozen_for_ += clock_.now() - frozen_since_;
  for (const uint32_t slot : std::exchange(frozen_runs_, {}))
    clock_.After<&Replica::OnTimeUp>(0, this, TokenFor(slot));
  for (LeaseCall* call : std::exchange(frozen_replies_, {}))
    clock_.After<&Replica::OnAnswered>(0, this, call);
  if (sweep_is_planned_ && sweep_timer_ <= clock_.now()) {
    sweep_is_planned_ = false;
    PlanSweep(clock_.now());
  }
  Proceed();
}

// CLI-35 and CLI-36.
void Replica::ShutDown() {
  const config::Shutdown& shutdown = program_->settings.shutdown;
  if (shutdown.mode == config::ShutdownMode::kAbandon || frozen_) {
    Kill();
    return;
  }
  CloseStreams();
  state_ = State::kDraining;
  if (shutdown.mode == config::ShutdownMode::kNack) {
    NackHeld();
    Exit();
    return;
  }
  while (profile().nacks_unadmitted_on_drain && !gate_.empty()) {
    const uint32_t slot = gate_.Pop(jobs_);
    Answer(slot, LeaseCall::Kind::kNack);
    Skip(slot);
  }
  clock_.After<&Replica::OnGraceOver>(shutdown.grace, this, TokenFor(0));
  Proceed();
}

void Replica::NackHeld() {
  // Chosen first, since a nack passes its key on.
  std::vector<uint32_t> chosen;
  for (uint32_t slot = 0; slot < jobs_.extent(); ++slot) {
    const Job& job = jobs_[slot];
    const bool is_behind_key = job.delivery.message.has_key() && !job.holds_key;
    if (job.phase != Job::Phase::kFree && (!job.IsRunning() || profile().nacks_running_work) &&
        (!is_behind_key || profile().nacks_behind_keys)) {
      chosen.push_back(slot);
    }
  }
  for (const uint32_t slot : chosen) {
    jobs_[slot].http_status = kServiceUnavailable;
    Answer(slot, LeaseCall::Kind::kNack);
  }
}

void Replica::OnGraceOver(Token token) {
  if (token.incarnation == incarnation_) Kill();
}

void Replica::Exit() {
  outbox_.FlushAll();
  Kill();
}

// It releases no lease: what it held comes back at its deadline.
void Replica::Kill() {
  if (state_ == State::kUp) CloseStreams();
  for (uint32_t slot = 0; slot < jobs_.extent(); ++slot) {
    const Job& job = jobs_[slot];
    if (job.phase == Job::Phase::kFree || job.phase == Job::Phase::kDone) continue;
    if (job.IsRunning() && stage_.observer.is_watched()) {
      Tell(Step::kRunEnded, job, static_cast<int64_t>(RunOutcome::kInterrupted));
    }
    book_.Abandoned(job.delivery.message);
  }
  for (LeaseCall* call : std::exchange(frozen_replies_, {})) stage_.network.answers.Return(call);
  meters_.Move(Metric::kHeld, -std::exchange(held_, 0));
  meters_.Move(Metric::kMemory, -std::exchange(memory_, 0));
  CountRunning(-running_);
  jobs_.Clear();
  keys_.clear();
  waiting_ = gate_ = {};
  frozen_runs_.clear();
  admitted_ = admitted_bytes_ = leased_ = 0;
  frozen_ = ordered_ = exactly_once_ = reading_is_paused_ = sweep_is_planned_ = false;
  state_ = State::kDown;
  outbox_.Reset({.profile = &profile(), .incarnation = ++incarnation_});
  if (cpu_ != nullptr) cpu_->Reset(std::nullopt);
  consumer_.OnDown(*this);
}

void Replica::Tell(Step step, const Job& job, int64_t value) {
  const Message& message = job.delivery.message;
  stage_.observer.Tell({.step = step,
                        .subject = consumer_.subscription(),
                        .event = EventOf(message),
                        .bytes = message.size,
                        .lease = static_cast<int64_t>(job.delivery.ack_id.serial()),
                        .consumer = consumer_.index(),
                        .actor = static_cast<int>(seat_),
                        .value = value});
}

}  // namespace pubsim
