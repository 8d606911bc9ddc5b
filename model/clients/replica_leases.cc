// What a replica tells the service about the messages that it holds: answers, and the sweeps that renew
// leases.
#include <algorithm>
#include <utility>

#include "model/clients/consumer.h"
#include "model/clients/replica.h"

namespace pubsim {

LeaseCall& Replica::AddEntry(LeaseCall::Kind kind, uint32_t slot, uint64_t luck) {
  const Job& job = jobs_[slot];
  LeaseCall& call = outbox_.Open(kind, luck);
  call.entries.emplace_back(job.delivery.ack_id, job.sent, slot);
  call.to_another_region |= job.from_another_region;
  return call;
}

void Replica::Answer(uint32_t slot, LeaseCall::Kind kind) {
  Job& job = jobs_[slot];
  if (job.is_answered) return;
  job.is_answered = true;
  const bool is_ack = kind == LeaseCall::Kind::kAck;
  if (program_->is_http) kind = LeaseCall::Kind::kPushReply;
  LeaseCall& call = AddEntry(kind, slot, job.delivery.luck);
  call.handler_ran = true;
  call.http_status = is_ack ? kNoContent : job.http_status;
  // Python and Node keep a message, with its lease, its slot and its key, until the call returns (CLI-8).
  job.awaits_reply = profile().slot_freed == SubscriberProfile::SlotFreed::kOnCallDone;
  call.wants_reply |= job.awaits_reply;
  if (!job.awaits_reply) StopRenewing(job);
  if (profile().percentile > 0 && (is_ack || profile().samples_nacks))
    period_.Sample(clock_.now() - job.received);
  if (profile().slot_freed == SubscriberProfile::SlotFreed::kOnAnswer) FreeSlot(job);
  outbox_.Added(kind);
}

void Replica::OnAnswered(LeaseCall* call) {
  if (call->notes.incarnation != incarnation_) {
    stage_.network.answers.Return(call);
    return;
  }
  if (frozen_) {
    frozen_replies_.push_back(call);
    return;
  }
  const Outbox::Fate fate = outbox_.Returned(call);
  if (fate == Outbox::Fate::kRetrying) return;
  if (call->kind != LeaseCall::Kind::kModack) {
    if (profile().slot_freed == SubscriberProfile::SlotFreed::kOnCallDone) OnAnswerDone(*call);
  } else if (exactly_once_ || profile().waits_for_receipt) {
    OnModackDone(*call);
  }
  stage_.network.answers.Return(call);
  if (fate == Outbox::Fate::kOutOfRetries && profile().stops_when_retries_end) {
    Kill();  // CLI-25
  } else {
    Proceed();
  }
}

void Replica::OnAnswerDone(const LeaseCall& call) {
  for (const auto& [ack_id, sent, slot, result] : call.entries) {
    Job& job = jobs_[slot];
    if (!job.awaits_reply || job.delivery.ack_id != ack_id) continue;
    job.awaits_reply = false;
    DropLease(slot);
  }
}

// CLI-28 and CLI-30.
void Replica::OnModackDone(const LeaseCall& call) {
  const bool call_failed = call.code != Code::kOk && !profile().waits_for_receipt;
  for (const auto& [ack_id, sent, slot, result] : call.entries) {
    const Job& job = jobs_[slot];
    if (job.phase == Job::Phase::kFree || job.delivery.ack_id != ack_id) continue;
    const bool is_refused = call_failed || (call.code == Code::kOk && result == LeaseCall::Result::kInvalid);
    if (job.phase == Job::Phase::kAwaitingReceipt) {
      is_refused ? Skip(slot) : Arrive(slot);
    } else if (is_refused && job.is_leased && !profile().renews_after_refusal) {
      DropLease(slot);
    }
  }
}

void Replica::BeginLease(Job& job) {
  using Sweep = SubscriberProfile::Sweep;
  const Time now = clock_.now();
  job.is_leased = true;
  job.lease_start = profile().limit == SubscriberProfile::Limit::kHoldExcess ? kNever : now;  // CLI-18
  if (leased_++ > 0 || profile().sweep == Sweep::kAfterResponses) return;
  if (profile().sweep == Sweep::kRandomWhileHolding) {
    PlanSweep(now + SweepGap(period_.Get()));
  } else if (!sweep_is_planned_) {
    // The library's timer has run all along. The sweeps that had nothing to do are worked out now, and of a
    // long idle spell only the end matters.
    const Duration period = sweep_due_ <= now ? period_.GetAtSweep() : period_.Get();
    const Duration cycle = 4 * std::max(period - (5 * kSecond), kSecond);
    sweep_due_ += std::max<int64_t>(0, ((now - sweep_due_) / cycle) - 1) * cycle;
    while (sweep_due_ <= now) sweep_due_ += SweepGap(period);
    PlanSweep(sweep_due_);
  }
}

// Nobody nacks it or stops its handler (CLI-19, CLI-21).
void Replica::DropLease(uint32_t slot) {
  Job& job = jobs_[slot];
  StopRenewing(job);
  if (profile().slot_freed != SubscriberProfile::SlotFreed::kOnReturn) FreeSlot(job);
  if (profile().key_freed == SubscriberProfile::KeyFreed::kWithLease) FreeKey(job);
  if (job.phase == Job::Phase::kDone && !job.awaits_reply) Forget(slot);
}

// A timer that is set already is kept if it comes sooner, and sets itself again.
void Replica::PlanSweep(Time due) {
  sweep_due_ = due;
  if (std::exchange(sweep_is_planned_, true) && sweep_timer_ <= due) return;
  sweep_timer_ = due;
  clock_.At<&Replica::OnSweep>(due, this, TokenFor(0));
}

// CLI-16 and CLI-54.
Duration Replica::SweepGap(Duration period) {
  constexpr Duration kShortestSnooze = 10 * kMillisecond;
  constexpr Duration kUsualModackLatency = 1'100 * kMillisecond;
  switch (profile().sweep) {
    case SubscriberProfile::Sweep::kRandom:
      return kShortestSnooze + Scaled((period / 10 * 9) - kShortestSnooze, draws_.Unit());
    case SubscriberProfile::Sweep::kRandomWhileHolding:
      return Scaled((period / 10 * 9) - kUsualModackLatency, draws_.Unit());
    case SubscriberProfile::Sweep::kAfterResponses:
      return period - (2 * kSecond);
    default:
      return period - (5 * kSecond);
  }
}

void Replica::OnSweep(Token token) {
  if (token.incarnation != incarnation_ || !sweep_is_planned_ || sweep_timer_ != clock_.now() || frozen_)
    return;
  sweep_is_planned_ = false;
  if (sweep_due_ <= clock_.now()) {
    const Duration period = profile().sweep == SubscriberProfile::Sweep::kAfterResponses
                                ? SmallestAllowance()
                                : period_.GetAtSweep();
    if (leased_ > 0) Sweep(period);
    sweep_due_ = clock_.now() + SweepGap(period);
  }
  if (leased_ > 0) PlanSweep(sweep_due_);
  Proceed();
}

// CLI-54. Three seconds at least, which leaves out the burst of CLI-55.
Duration Replica::SmallestAllowance() const {
  const config::Lease& lease = program_->settings.lease;
  Duration allowance = lease.max_extension_period.value_or(kLongestLease);
  for (uint32_t slot = 0; slot < jobs_.extent(); ++slot) {
    const Job& job = jobs_[slot];
    if (job.is_leased)
      allowance = std::min(allowance, job.lease_start + lease.max_total_extension - clock_.now());
  }
  return std::max(allowance / kSecond * kSecond, lease.min_extension_period.value_or(3 * kSecond));
}

// CLI-19.
void Replica::Sweep(Duration period) {
  constexpr auto kModack = LeaseCall::Kind::kModack;
  const bool is_batched = profile().batching == SubscriberProfile::Batching::kAfterFirst;
  const bool ends_with_sweep =
      profile().ends_lease_exactly || profile().sweep == SubscriberProfile::Sweep::kAfterResponses;
  std::vector<std::pair<Duration, uint32_t>> ending;
  const auto renew = [&](uint32_t slot, Duration extension) {
    AddEntry(kModack, slot, draws_.Bits()).extension = extension;
    outbox_.Added(kModack);
  };
  if (!is_batched) outbox_.Flush(kModack);
  for (uint32_t slot = 0; slot < jobs_.extent(); ++slot) {
    if (!jobs_[slot].is_leased) continue;
    const Duration left =
        jobs_[slot].lease_start + program_->settings.lease.max_total_extension - clock_.now();
    if (ends_with_sweep && left < period + (profile().ends_lease_exactly ? 1 : kSecond)) {
      ending.emplace_back(std::max(kSecond, left / kSecond * kSecond), slot);
    } else if (left < 0) {
      ending.emplace_back(0, slot);
    } else {
      renew(slot, period);
    }
  }
  std::ranges::sort(ending);
  Duration last_extension = period;
  for (const auto& [extension, slot] : ending) {
    if (extension > 0 && std::exchange(last_extension, extension) != extension) outbox_.Flush(kModack);
    if (extension > 0) renew(slot, extension);
    if (extension > 0 && jobs_[slot].phase != Job::Phase::kDone) {
      clock_.After<&Replica::OnLastExtensionOver>(extension, this, TokenFor(slot));
    } else if (!jobs_[slot].is_answered) {
      meters_.Count(Metric::kExtensionsExhausted);
    }
    DropLease(slot);
  }
  if (!is_batched) outbox_.Flush(kModack);
}

// A last extension can be minutes long, and most messages are answered within it.
void Replica::OnLastExtensionOver(Token token) {
  if (token.incarnation != incarnation_) return;
  const Job& job = jobs_[token.index];
  // A later job in the same slot has more time left.
  const bool is_due = job.lease_start + program_->settings.lease.max_total_extension < clock_.now() + kSecond;
  if (job.phase != Job::Phase::kFree && !job.is_answered && is_due)
    meters_.Count(Metric::kExtensionsExhausted);
}

}  // namespace pubsim
