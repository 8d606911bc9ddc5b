// A replica's streams or Pull loops: opening them, reading from them, and opening them again.
#include <algorithm>
#include <bit>
#include <utility>

#include "model/clients/consumer.h"
#include "model/clients/replica.h"

namespace pubsim {
namespace {

// A library gives up on these. Its process is taken to be restarted, and so to try again now and then.
constexpr Duration kRetryAfterFatalError = 10 * kSecond;
// A stream that has lived this long has answered a ping, which starts its backoff afresh (CLI-37, CLI-39).
constexpr Duration kPingPeriod = 30 * kSecond;

}  // namespace

void Replica::Connect(Token stream) {
  if (stream.incarnation != incarnation_ || state_ != State::kUp) return;
  if (frozen_) {
    clock_.After<&Replica::Connect>(kSecond, this, stream);
    return;
  }
  streams_[stream.index].silent_since = clock_.now();
  SendPullCall(stream.index, program_->is_unary ? PullCall::Kind::kPull : PullCall::Kind::kOpenStream);
}

// Each stream is given the whole limit (CLI-3).
void Replica::SendPullCall(uint32_t index, PullCall::Kind kind) {
  Stream& stream = streams_[index];
  const config::FlowControl& limits = program_->settings.flow_control;
  PullCall* call = stage_.network.pulls.Take();
  *call = {.kind = kind,
           .client_id = stream.client_id,
           .token = std::bit_cast<uint64_t>(TokenFor(index)),
           .max_messages = program_->is_unary
                               ? std::min(program_->settings.max_messages, limits.max_outstanding_messages)
                               : limits.max_outstanding_messages,
           .max_bytes = limits.max_outstanding_bytes,
           .deadline = StreamDeadline(),
           .link = &consumer_.link(),
           .receiver = this,
           .assignment = stream.assignment,
           .consumer = consumer_.index(),
           .replica = static_cast<int>(seat_)};
  stream.last_arrival =
      std::max(stream.last_arrival, clock_.now() + consumer_.link().QuietTrip(draws_.Bits()));
  clock_.At<&SubscriptionService::Pull>(stream.last_arrival, &consumer_.service(), call);
}

// CLI-9 and CLI-27. Only a bare client leaves it to the subscription (LEASE-2).
Duration Replica::StreamDeadline() {
  if (!profile().is_library) return 0;
  if (profile().stream_deadline_is_period) return period_.Get();
  return program_->settings.lease.max_extension_period.value_or(60 * kSecond);
}

void Replica::OnResponse(Response* response) {
  const auto [index, incarnation] = std::bit_cast<Token>(response->token);
  if (incarnation != incarnation_ || state_ != State::kUp) [[unlikely]] {
    Discard(response);  // INC-22
    return;
  }
  Stream& stream = streams_[index];
  stream.assignment = response->assignment;
  if (response->deliveries.empty()) [[unlikely]] {
    Reconnect(index, response->code);
    stage_.network.responses.Return(response);
    return;
  }
  stream.failures = 0;
  stream.silent_since = clock_.now();
  if (unread_ == 0 && !frozen_ && MayRead(stream)) {
    Read(response, index);
  } else {
    stream.unread.PushBack(response);  // CLI-5: nothing renews these.
    ++unread_;
  }
  Proceed();
}

void Replica::Reconnect(uint32_t index, Code code) {
  Stream& stream = streams_[index];
  const bool was_silent = clock_.now() - stream.silent_since >= kPingPeriod;
  if (code == Code::kOk || was_silent) stream.failures = 0;
  const bool may_wait = code != Code::kOk && !(was_silent && profile().silence_spares_wait);
  if (!profile().keeps_client_id) {
    SendPullCall(index, PullCall::Kind::kClose);
    stream.client_id = draws_.Bits();
  }
  Duration wait = 0;
  if (code == Code::kNotFound || code == Code::kFailedPrecondition) {
    wait = kRetryAfterFatalError;
  } else if (const int waits = stream.failures++ - profile().free_reconnects;
             may_wait && waits >= 0 && waits % profile().reconnects_per_wait == 0) {
    wait = profile().reconnect.Wait(waits, draws_.Unit());
  }
  clock_.After<&Replica::Connect>(wait, this, TokenFor(index));
}

void Replica::CloseStreams() {
  for (uint32_t index = 0; index < streams_.size(); ++index) {
    SendPullCall(index, PullCall::Kind::kClose);
    while (!streams_[index].unread.empty()) Discard(streams_[index].unread.PopFront());
  }
  unread_ = 0;
}

void Replica::Discard(Response* response) {
  for (const Delivery& delivery : response->deliveries) book_.Abandoned(delivery.message);
  stage_.network.responses.Return(response);
}

bool Replica::IsUnread(uint64_t token, AckId ack_id) const {
  const auto [index, incarnation] = std::bit_cast<Token>(token);
  if (incarnation != incarnation_ || streams_[index].unread.empty()) return false;
  return streams_[index].unread.front()->deliveries.front().ack_id.serial() <= ack_id.serial();
}

// CLI-4.
bool Replica::MayRead(const Stream& stream) const {
  switch (profile().limit) {
    case SubscriberProfile::Limit::kServerOnly:
      return true;
    case SubscriberProfile::Limit::kBlockReader:
      return stream.at_gate == 0;
    case SubscriberProfile::Limit::kHoldExcess:
      return !reading_is_paused_;
    case SubscriberProfile::Limit::kPauseStreams:
      break;
  }
  return !IsFull(1);
}

// One response, from the lowest-numbered stream that has one.
bool Replica::ReadUnread() {
  for (uint32_t index = 0; index < streams_.size(); ++index) {
    if (streams_[index].unread.empty() || !MayRead(streams_[index])) continue;
    --unread_;
    Read(streams_[index].unread.PopFront(), index);
    return true;
  }
  return false;
}

void Replica::Serve(Response* request) {
  Read(request, 0);
  Proceed();
}

void Replica::Read(Response* response, uint32_t stream) {
  ordered_ = response->ordered;
  if (response->exactly_once != exactly_once_) [[unlikely]] {
    LearnExactlyOnce(response->exactly_once);
  }
  const int64_t count = std::ssize(response->deliveries);
  int64_t memory = 0;
  if (program_->is_unary) streams_[stream].in_hand += count;
  for (const Delivery& delivery : response->deliveries) {
    Receive(delivery, *response, stream);
    memory += delivery.message.size + program_->memory_per_message;
  }
  stage_.network.responses.Return(response);
  held_ += count;
  memory_ += memory;
  meters_.Move(Metric::kHeld, count);
  meters_.Move(Metric::kMemory, memory);
  if (memory_ > program_->memory_limit) [[unlikely]] {
    meters_.Count(Metric::kOutOfMemoryKills);
    Kill();
    return;
  }
  if (!program_->sends_receipts && !program_->renews) return;
  if (profile().batching == SubscriberProfile::Batching::kAtOnce ||
      profile().batching == SubscriberProfile::Batching::kWorker) {
    outbox_.Flush(LeaseCall::Kind::kModack);
  }
  if (profile().sweep == SubscriberProfile::Sweep::kAfterResponses)
    PlanSweep(clock_.now() + profile().first_sweep);
}

// CLI-26 and CLI-27.
void Replica::LearnExactlyOnce(bool exactly_once) {
  exactly_once_ = exactly_once;
  const bool is_library = profile().is_library;
  // A bare client has only to hear of acks that came too early (ORD-10).
  outbox_.WantReplies(exactly_once && (is_library || ordered_ || program_->sends_receipts));
  if (!is_library) return;
  period_.SetExactlyOnce(exactly_once);
  for (uint32_t index = 0; profile().stream_deadline_is_period && index < streams_.size(); ++index) {
    SendPullCall(index, PullCall::Kind::kChangeDeadline);
  }
}

}  // namespace pubsim
