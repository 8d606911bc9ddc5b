// One run of the handler, on one message or a batch: cpu, time, calls to dependencies, a publish, the
// outcome.
#include <algorithm>
#include <bit>
#include <utility>

#include "model/clients/consumer.h"
#include "model/clients/replica.h"

namespace pubsim {
namespace {

constexpr Duration kHandlerPublishTimeout = 5 * kSecond;

constexpr bool GoesOn(RunOutcome outcome) {
  return outcome == RunOutcome::kSucceeded || outcome == RunOutcome::kWrongResult;
}

}  // namespace

// False if nothing can start yet.
bool Replica::StartRun() {
  if (running_ >= program_->settings.concurrency) return false;
  const uint32_t first = waiting_.front();
  if (profile().skips_stale_work &&
      clock_.now() > jobs_[first].received + program_->settings.lease.max_total_extension + period_.Get()) {
    Skip(waiting_.Pop(jobs_));  // CLI-22
    return true;
  }
  int64_t size = 1;
  if (const auto& batch = program_->handler.batch) {
    size = std::min(batch->size, waiting_.size());
    if (const Time due = jobs_[first].due + batch->wait; size < batch->size && due > clock_.now()) {
      if (std::exchange(batch_timer_, due) != due) clock_.At<&Replica::Proceed>(due, this);
      return false;
    }
  }

  // Each request of a batch has a handler waiting on it.
  CountRunning(program_->is_http ? size : 1);
  consumer_.subscription_meters().Count(Metric::kHandlerRuns, size);
  bool hangs = BeginJob(waiting_.Pop(jobs_));
  for (uint32_t last = first; --size > 0; last = jobs_[last].next) {
    jobs_[last].next = waiting_.front();

    hangs |= BeginJob(waiting_.Pop(jobs_));
  }

  if (hangs) return true;
  if (program_->cpu == nullptr) {
    SpendTime(first);
  } else {
    cpu_->Add(first, Slowed((*program_->cpu)(program_->other_key.Bits(TimeLuck(jobs_[first])))));
  }
  return true;
}

// True if it hangs.
bool Replica::BeginJob(uint32_t slot) {
  Job& job = jobs_[slot];
  job.phase = Job::Phase::kComputing;
  if (stage_.observer.is_watched()) [[unlikely]] {
    Tell(Step::kRunStarted, job);
  }
  if (program_->handler.ack == config::AckTiming::kBefore) Answer(slot, LeaseCall::Kind::kAck);
  if (job.delivery.message.poison == 0 || program_->handler.on_poison == config::OnPoison::kSucceed)
    return false;
  job.chokes = stage_.poison.Chokes(job.delivery.message, consumer_.subscription(), program_->settings.name);
  if (!job.chokes) return false;
  consumer_.subscription_meters().Count(Metric::kPoisonRuns);
  book_.Note(ExampleKind::kFirstPoison, job.delivery.message);
  return program_->handler.on_poison == config::OnPoison::kHang;
}

void Replica::CountRunning(int64_t change) {
  const bool was_idle = running_ == 0;
  running_ += change;
  if (was_idle != (running_ == 0)) meters_.Move(Metric::kBusyReplicas, was_idle ? 1 : -1);
  consumer_.CountRunning(change);
}

uint64_t Replica::TimeLuck(const Job& job) const {
  return program_->handler.time_per == config::TimePer::kMessage ? job.delivery.message.event()
                                                                 : job.delivery.luck;
}

Duration Replica::Slowed(Duration time) {
  const Disturbances& slowdowns = consumer_.slowdowns();
  if (slowdowns.empty()) return time;
  return Scaled(
      time, slowdowns.Factor(clock_.now(), [&](const Disturbance& slow) { return seat_ < slow.replicas; }));
}

void Replica::SpendTime(uint32_t slot) {
  Job& job = jobs_[slot];
  const Duration time = Slowed(program_->time(program_->time_key.Bits(TimeLuck(job))));
  job.phase = Job::Phase::kWorking;
  job.due = clock_.now() - frozen_for_ + time;
  clock_.AtTouching<&Replica::OnTimeUp>(&job, clock_.now() + time, this, TokenFor(slot));
}

void Replica::OnTimeUp(Token token) {
  if (token.incarnation == incarnation_) Continue(token.index);
}

// Takes the run that this job leads to its next wait, or to its end.
void Replica::Continue(uint32_t slot) {
  Job& leader = jobs_[slot];
  if (frozen_) [[unlikely]] {
    frozen_runs_.push_back(slot);
    return;
  }
  if (leader.due + frozen_for_ > clock_.now()) [[unlikely]] {
    clock_.At<&Replica::OnTimeUp>(leader.due + frozen_for_, this, TokenFor(slot));
    return;
  }
  if (leader.phase == Job::Phase::kWorking) {
    for (uint32_t member = slot; member != kNoSlot; member = jobs_[member].next) {
      if (Judge(jobs_[member])) continue;
      Kill();
      return;
    }
    leader.phase = Job::Phase::kCalling;
  }
  if (program_->reaches_out && leader.phase == Job::Phase::kCalling && CallOrPublish(slot)) return;
  EndRun(slot);
  Proceed();
}

// Decides a job's outcome, once its time is up. False if it takes the process down.
bool Replica::Judge(Job& job) {
  using OnPoison = config::OnPoison;
  using OnThrow = SubscriberProfile::OnThrow;
  const config::Handler& handler = program_->handler;
  if (job.chokes) [[unlikely]] {
    const auto does = [&](OnPoison named, OnThrow thrown) {
      return handler.on_poison == named ||
             (handler.on_poison == OnPoison::kThrow && profile().on_throw == thrown);
    };
    job.outcome = handler.on_poison == OnPoison::kAck ? RunOutcome::kGaveUp : RunOutcome::kFailed;
    if (does(OnPoison::kNoReply, OnThrow::kNoReply)) job.outcome = RunOutcome::kNoReply;
    return !does(OnPoison::kCrash, OnThrow::kCrash);
  }
  for (Disturbance* errors : consumer_.handler_errors()) {
    if (seat_ >= errors->replicas || !errors->Picks(clock_.now(), job.delivery.luck)) continue;
    job.outcome = RunOutcome::kFailed;
    job.http_status = static_cast<uint16_t>(errors->fault->status);
    return true;
  }
  const double draw = program_->outcome_key.Unit(job.delivery.luck);
  if (draw >= handler.nack_share + handler.no_reply_share + handler.wrong_result_share) return true;
  if (draw < handler.nack_share) {
    job.outcome = RunOutcome::kFailed;
  } else {
    job.outcome =
        draw < handler.nack_share + handler.no_reply_share ? RunOutcome::kNoReply : RunOutcome::kWrongResult;
  }
  return true;
}

// A batch makes each call once, and publishes each of its messages. False if there is nothing to wait for.
bool Replica::CallOrPublish(uint32_t slot) {
  Job& leader = jobs_[slot];
  bool any_goes_on = false;
  for (uint32_t member = slot; member != kNoSlot; member = jobs_[member].next)
    any_goes_on |= GoesOn(jobs_[member].outcome);
  if (!any_goes_on) return false;
  if (leader.steps < program_->calls.size()) {
    const uint32_t step = leader.steps++;
    program_->calls[step]->Call(this, std::bit_cast<uint64_t>(TokenFor(slot)), leader.delivery.luck + step);
    return true;
  }
  if (program_->publish_topic < 0) return false;
  leader.phase = Job::Phase::kPublishing;
  leader.steps = 0;
  // By event, so that a redelivery makes the same choice.
  const RandomKey chosen = program_->other_key.For(0);
  for (uint32_t member = slot; member != kNoSlot; member = jobs_[member].next) {
    const Job& job = jobs_[member];
    if (!GoesOn(job.outcome) ||
        !chosen.Chance(job.delivery.message.event(), program_->handler.publish->share))
      continue;
    ++leader.steps;
    Publish(member, slot);
  }
  return leader.steps > 0;
}

void Replica::OnCallDone(uint64_t token, bool succeeded) {
  const auto [slot, incarnation] = std::bit_cast<Token>(token);
  if (incarnation != incarnation_) return;
  for (uint32_t member = slot; !succeeded && member != kNoSlot; member = jobs_[member].next) {
    if (GoesOn(jobs_[member].outcome)) jobs_[member].outcome = RunOutcome::kFailed;
  }
  Continue(slot);
}

void Replica::Publish(uint32_t slot, uint32_t leader) {
  const Delivery& delivery = jobs_[slot].delivery;
  PublishCall* call = stage_.network.publishes.Take();
  *call = {.messages = {delivery.message.Republished(delivery.luck)},
           .bytes = delivery.message.size,
           .topic = program_->publish_topic,
           .deadline = clock_.now() + kHandlerPublishTimeout,
           .luck = Mix(delivery.luck),
           .link = &consumer_.link(),
           .assignment = &publish_assignment_,
           .caller = this,
           .notes = {.token = std::bit_cast<uint64_t>(TokenFor(slot)), .owner = static_cast<int>(leader)}};
  stage_.network.Relay<&PublishService::Publish>(
      call, consumer_.link().Trip(config::Call::kPublish, call->luck), &consumer_.publish_service());
}

void Replica::OnPublished(PublishCall* call) {
  const auto [slot, incarnation] = std::bit_cast<Token>(call->notes.token);
  const bool succeeded = call->code == Code::kOk;
  const auto leader = static_cast<uint32_t>(call->notes.owner);
  stage_.network.publishes.Return(call);
  if (incarnation != incarnation_) return;
  if (!succeeded) jobs_[slot].outcome = RunOutcome::kFailed;
  if (--jobs_[leader].steps == 0) Continue(leader);
}

void Replica::EndRun(uint32_t slot) {
  CountRunning(-1);
  while (slot != kNoSlot) {
    Job& job = jobs_[slot];
    if (job.next != kNoSlot && program_->is_http) CountRunning(-1);
    if (stage_.observer.is_watched()) [[unlikely]] {
      Tell(Step::kRunEnded, job, static_cast<int64_t>(job.outcome));
    }
    if (job.outcome == RunOutcome::kSucceeded) [[likely]] {
      book_.Succeeded(job.delivery.message, program_->handler.idempotent);
    } else {
      book_.Abandoned(job.delivery.message);
    }
    if (job.outcome != RunOutcome::kNoReply) {
      Answer(slot, job.outcome == RunOutcome::kFailed ? LeaseCall::Kind::kNack : LeaseCall::Kind::kAck);
    }
    Finish(std::exchange(slot, job.next));
  }
}

}  // namespace pubsim
