#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "model/clients/lease_period.h"
#include "model/clients/library_profile.h"
#include "model/protocol/calls.h"
#include "model/stage.h"
#include "sim/ring.h"

namespace pubsim {

// Gathers one replica's acks, nacks and modacks into calls, sends them when its library would, and retries
// them (CLI-23 to CLI-25, CLI-29).
class Outbox {
 public:
  using Kind = LeaseCall::Kind;
  // What stays the same for as long as a process lives.
  struct Wiring {
    const SubscriberProfile* profile = nullptr;
    SubscriptionService* service = nullptr;
    Link* link = nullptr;
    Answerer* caller = nullptr;
    LeasePeriod* period = nullptr;
    uint32_t incarnation = 0;
    int64_t senders = 1;  // Where calls go one at a time: how many such lines there are.
  };
  enum class Fate : uint8_t { kDone, kRetrying, kOutOfRetries };

  explicit Outbox(Stage& stage) : stage_(stage) {}

  // Forgets whatever an earlier process left.
  void Reset(const Wiring& wiring);
  void WantReplies(bool exactly_once) { exactly_once_ = exactly_once; }
  void SetFrozen(bool frozen);

  // The call that the next entry of this kind goes in. Add it, and then call Added.
  LeaseCall& Open(Kind kind, uint64_t luck) {
    LeaseCall*& call = open_[static_cast<size_t>(kind)];
    if (call == nullptr) call = NewCall(kind, luck);
    return *call;
  }
  void Added(Kind kind) {
    const auto entries = std::ssize(open_[static_cast<size_t>(kind)]->entries);
    if (wiring_.profile->batching == SubscriberProfile::Batching::kAtOnce && kind != Kind::kModack) {
      Send(std::exchange(open_[static_cast<size_t>(kind)], nullptr));
    } else if (entries == 1 || entries >= wiring_.profile->ids_per_call || IsWorkerFull(kind, entries)) {
      Schedule(kind, entries);
    }
  }
  // Does not wait for the library's timer.
  [[gnu::noinline, gnu::flatten]] void Flush(Kind kind);
  // For a process about to exit: everything goes at once.
  void FlushAll();

  // With each call that comes back. Unless it is being retried, it is the caller's again.
  Fate Returned(LeaseCall* call);

 private:
  static constexpr size_t kKinds = 4;

  LeaseCall* NewCall(Kind kind, uint64_t luck) {
    LeaseCall* call = stage_.network.answers.Take();
    call->entries.clear();
    call->kind = kind;
    call->wants_reply = exactly_once_ || IsQueued(kind);
    call->to_another_region = false;
    call->extension = 0;
    call->luck = luck;
    call->link = wiring_.link;
    call->caller = wiring_.caller;
    call->notes = {.incarnation = wiring_.incarnation};
    return call;
  }
  // Python's one worker sends acks and nacks; its modacks go round it.
  bool IsQueued(Kind kind) const {
    return wiring_.profile->one_call_at_a_time &&
           (kind != Kind::kModack || wiring_.profile->batching != SubscriberProfile::Batching::kWorker);
  }
  bool IsWorkerFull(Kind kind, int64_t entries) const {
    return wiring_.profile->batching == SubscriberProfile::Batching::kWorker && kind != Kind::kModack &&
           entries >= 100;
  }
  void Send(LeaseCall* call) {
    if (call->kind == Kind::kModack && call->extension == 0) call->extension = wiring_.period->Get();
    call->notes.first_sent = stage_.clock.now();
    stage_.network.Send(call, wiring_.service);
  }
  [[gnu::noinline]] void Schedule(Kind kind, int64_t entries);
  [[gnu::noinline, gnu::flatten]] void SendDue();
  [[gnu::noinline]] bool Retry(LeaseCall* call, const RetryWaits& waits, Duration limit);
  void Resend(LeaseCall* call);
  [[gnu::noinline]] void RetryEarlyAcks(LeaseCall& call);

  Stage& stage_;
  Wiring wiring_;
  std::array<LeaseCall*, kKinds> open_{};
  bool exactly_once_ = false;
  bool frozen_ = false;
  int64_t in_flight_ = 0;
  std::array<Time, kKinds> due_{};
  Time timer_at_ = -1;
  Time started_ = 0;
  Time idle_since_ = 0;
  Ring<LeaseCall*> queued_;
};

}  // namespace pubsim
