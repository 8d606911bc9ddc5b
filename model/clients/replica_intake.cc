// A message's way from being read to being handled, and what it gives back afterwards.
#include <utility>

#include "model/clients/consumer.h"
#include "model/clients/replica.h"

namespace pubsim {

void Replica::Receive(const Delivery& delivery, const Response& response, uint32_t stream) {
  const uint32_t slot = jobs_.Add();
  Job& job = jobs_[slot];
  Overwrite(job, delivery, response, clock_.now(), stream);
  if (stage_.observer.is_watched()) [[unlikely]] {
    Tell(Step::kReceived, job);
  }
  if (program_->renews) BeginLease(job);
  if (program_->sends_receipts) {
    const bool waits = exactly_once_ || profile().waits_for_receipt;
    AddEntry(LeaseCall::Kind::kModack, slot, delivery.luck).wants_reply |= waits;
    outbox_.Added(LeaseCall::Kind::kModack);
    if (waits) return;
  }
  Arrive(slot);
}

// Python queues for the key first, so that what waits there takes no slot (CLI-32).
void Replica::Arrive(uint32_t slot) {
  jobs_[slot].phase = Job::Phase::kQueued;
  if (profile().key_freed != SubscriberProfile::KeyFreed::kWithLease || TakeKey(slot)) ApproachGate(slot);
}

void Replica::ApproachGate(uint32_t slot) {
  const SubscriberProfile::Limit limit = profile().limit;
  if (limit == SubscriberProfile::Limit::kServerOnly || limit == SubscriberProfile::Limit::kPauseStreams ||
      (gate_.empty() && FitsGate(jobs_[slot]))) {
    Admit(slot);
    return;
  }
  ++streams_[jobs_[slot].stream].at_gate;
  gate_.Push(jobs_, slot);
}

bool Replica::FitsGate(const Job& job) const {
  const bool blocks_on_size = profile().limit == SubscriberProfile::Limit::kBlockReader && admitted_ > 0;
  return !IsFull(1) && (!blocks_on_size || admitted_bytes_ + job.delivery.message.size <=
                                               program_->settings.flow_control.max_outstanding_bytes);
}

bool Replica::AdmitFromGate() {
  if (!FitsGate(jobs_[gate_.front()])) return false;
  --streams_[jobs_[gate_.front()].stream].at_gate;
  Admit(gate_.Pop(jobs_));
  return true;
}

void Replica::Admit(uint32_t slot) {
  if (profile().limit != SubscriberProfile::Limit::kServerOnly) {
    Job& job = jobs_[slot];
    job.holds_slot = true;
    if (job.lease_start == kNever) job.lease_start = clock_.now();
    Occupy(1, job.delivery.message.size);
  }
  if (!ordered_ || profile().key_freed != SubscriberProfile::KeyFreed::kOnReturn || TakeKey(slot))
    AwaitHandler(slot);
}

void Replica::AwaitHandler(uint32_t slot) {
  jobs_[slot].due = clock_.now();
  waiting_.Push(jobs_, slot);
}

// Whether the larger of the count and the size has reached this share of its limit.
bool Replica::IsFull(double load) const {
  const config::FlowControl& limits = program_->settings.flow_control;
  return static_cast<double>(admitted_) >= load * static_cast<double>(limits.max_outstanding_messages) ||
         static_cast<double>(admitted_bytes_) >= load * static_cast<double>(limits.max_outstanding_bytes);
}

void Replica::Occupy(int64_t messages, int64_t bytes) {
  admitted_ += messages;
  admitted_bytes_ += bytes;
  if (profile().limit != SubscriberProfile::Limit::kHoldExcess) return;
  reading_is_paused_ = reading_is_paused_ ? !gate_.empty() || IsFull(0.8) : IsFull(1);  // CLI-4
}

void Replica::FreeSlot(Job& job) {
  if (std::exchange(job.holds_slot, false)) Occupy(-1, -int64_t{job.delivery.message.size});
}

// False if the job has to wait for its key.
bool Replica::TakeKey(uint32_t slot) {
  Job& job = jobs_[slot];
  if (!job.delivery.message.has_key()) return true;
  const auto [entry, was_free] = keys_.try_emplace(job.delivery.message.topic_wide_key());
  job.holds_key = was_free;
  if (was_free) return true;
  entry->second.Push(jobs_, slot);
  return false;
}

void Replica::PassKeyOn(Job& job) {
  job.holds_key = false;
  const auto entry = keys_.find(job.delivery.message.topic_wide_key());
  if (entry->second.empty()) {
    keys_.erase(entry);
    return;
  }
  const uint32_t slot = entry->second.Pop(jobs_);
  jobs_[slot].holds_key = true;
  if (profile().key_freed == SubscriberProfile::KeyFreed::kWithLease) {
    ApproachGate(slot);
  } else {
    AwaitHandler(slot);
  }
}

// For a job that will never run.
void Replica::Skip(uint32_t slot) {
  Job& job = jobs_[slot];
  book_.Abandoned(job.delivery.message);
  StopRenewing(job);
  Finish(slot);
}

// The handler is done with it. Unanswered, it stays for as long as its lease is renewed (INC-09).
void Replica::Finish(uint32_t slot) {
  Job& job = jobs_[slot];
  job.phase = Job::Phase::kDone;
  if (program_->is_unary && --streams_[job.stream].in_hand == 0) Connect(TokenFor(job.stream));
  if (!job.is_leased && !job.awaits_reply) {
    Forget(slot);
    return;
  }
  if (profile().slot_freed == SubscriberProfile::SlotFreed::kOnReturn) FreeSlot(job);
  if (profile().key_freed == SubscriberProfile::KeyFreed::kOnReturn) FreeKey(job);
}

void Replica::Forget(uint32_t slot) {
  Job& job = jobs_[slot];
  FreeSlot(job);
  FreeKey(job);
  const int64_t memory = job.delivery.message.size + program_->memory_per_message;
  --held_;
  memory_ -= memory;
  meters_.Move(Metric::kHeld, -1);
  meters_.Move(Metric::kMemory, -memory);
  job.phase = Job::Phase::kFree;
  jobs_.Remove(slot);
}

}  // namespace pubsim
