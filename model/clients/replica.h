#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "model/clients/cpu_share.h"
#include "model/clients/dependency.h"
#include "model/clients/job.h"
#include "model/clients/lease_period.h"
#include "model/clients/outbox.h"
#include "model/clients/program.h"
#include "model/protocol/calls.h"
#include "model/stage.h"
#include "sim/ring.h"
#include "sim/slab.h"

namespace pubsim {

class Consumer;

// One subscribing process, of any client: its Program says how it differs from the others. The object
// outlives the process and is used again, so whatever arrives for it carries the incarnation that it is meant
// for.
//
//   replica.cc          start, freeze, shut down, die
//   replica_streams.cc  streams and pulls, and responses not yet read
//   replica_intake.cc   a message's way to a handler: flow control, ordering keys
//   replica_handler.cc  a run: cpu, time, calls, publish, outcome
//   replica_leases.cc   answers, receipts and renewals
class Replica final : public Receiver, public Answerer, public Publishing, public DependencyCaller {
 public:
  enum class State : uint8_t { kDown, kUp, kDraining };

  Replica(Stage& stage, Consumer& consumer);

  State state() const { return state_; }
  int64_t seat() const { return seat_; }
  const Program& program() const { return *program_; }
  int64_t held() const { return held_; }
  int64_t running() const { return running_; }

  void Start(const Program& program, int64_t seat, RandomKey key);
  void SetFrozen(bool frozen);
  void ShutDown();
  [[gnu::noinline]] void Kill();

  // For push requests.
  bool HasRoom() const { return state_ == State::kUp && held_ < program_->settings.concurrency; }
  void Serve(Response* request);
  bool is_in_rotation = false;

  [[gnu::flatten]] void OnResponse(Response* response) override;
  bool IsUnread(uint64_t token, AckId ack_id) const override;
  [[gnu::flatten]] void OnAnswered(LeaseCall* call) override;
  void OnPublished(PublishCall* call) override;
  void OnCallDone(uint64_t token, bool succeeded) override;

 private:
  // A stream or a job of one incarnation.
  struct Token {
    uint32_t index;
    uint32_t incarnation;
  };
  struct Stream {
    int64_t at_gate = 0;  // Read, and waiting for the client's flow control.
    int64_t in_hand = 0;  // Unary: what is left of its last response.
    int failures = 0;
    Ring<Response*> unread;
    uint64_t client_id = 0;
    Assignment assignment;
    Time silent_since = 0;
    Time last_arrival = 0;  // Its calls do not overtake each other.
  };
  Token TokenFor(uint32_t index) const { return {index, incarnation_}; }
  const SubscriberProfile& profile() const { return program_->profile; }

  // replica.cc
  void Proceed();
  void NackHeld();
  void OnGraceOver(Token token);
  [[gnu::noinline]] void Exit();
  [[gnu::noinline]] void Tell(Step step, const Job& job, int64_t value = 0);

  // replica_streams.cc
  [[gnu::noinline]] void Connect(Token stream);
  void SendPullCall(uint32_t index, PullCall::Kind kind);
  Duration StreamDeadline();
  [[gnu::noinline]] void Reconnect(uint32_t index, Code code);
  void CloseStreams();
  [[gnu::noinline]] void Discard(Response* response);
  bool MayRead(const Stream& stream) const;
  [[gnu::noinline]] bool ReadUnread();
  void Read(Response* response, uint32_t stream);
  [[gnu::noinline]] void LearnExactlyOnce(bool exactly_once);

  // replica_intake.cc
  void Receive(const Delivery& delivery, const Response& response, uint32_t stream);
  void Arrive(uint32_t slot);
  void ApproachGate(uint32_t slot);
  bool FitsGate(const Job& job) const;
  [[gnu::noinline]] bool AdmitFromGate();
  void Admit(uint32_t slot);
  void AwaitHandler(uint32_t slot);
  bool IsFull(double load) const;
  void Occupy(int64_t messages, int64_t bytes);
  [[gnu::noinline]] bool TakeKey(uint32_t slot);
  void FreeKey(Job& job) {
    if (job.holds_key) PassKeyOn(job);
  }
  [[gnu::noinline]] void PassKeyOn(Job& job);
  void FreeSlot(Job& job);
  [[gnu::noinline]] void Skip(uint32_t slot);
  void Finish(uint32_t slot);
  void Forget(uint32_t slot);

  // replica_handler.cc
  bool StartRun();
  bool BeginJob(uint32_t slot);
  void CountRunning(int64_t change);
  uint64_t TimeLuck(const Job& job) const;
  Duration Slowed(Duration time);
  void SpendTime(uint32_t slot);
  [[gnu::flatten]] void OnTimeUp(Token token);
  void Continue(uint32_t slot);
  bool Judge(Job& job);
  [[gnu::noinline]] bool CallOrPublish(uint32_t slot);
  void Publish(uint32_t slot, uint32_t leader);
  void EndRun(uint32_t slot);

  // replica_leases.cc
  void Answer(uint32_t slot, LeaseCall::Kind kind);
  LeaseCall& AddEntry(LeaseCall::Kind kind, uint32_t slot, uint64_t luck);
  void BeginLease(Job& job);
  void StopRenewing(Job& job) {
    if (job.is_leased) --leased_;
    job.is_leased = false;
  }
  void DropLease(uint32_t slot);
  [[gnu::noinline]] void PlanSweep(Time due);
  [[gnu::noinline]] Duration SweepGap(Duration period);
  void OnSweep(Token token);
  Duration SmallestAllowance() const;
  void Sweep(Duration period);
  void OnLastExtensionOver(Token token);
  void OnAnswerDone(const LeaseCall& call);
  void OnModackDone(const LeaseCall& call);

  // What every message touches comes first, within the few cache lines that the clock fetches ahead.
  Stage& stage_;
  Clock& clock_;
  Consumer& consumer_;
  Meters& meters_;
  EventBook& book_;
  const Program* program_ = nullptr;
  uint32_t incarnation_ = 0;
  State state_ = State::kDown;
  bool frozen_ = false;
  bool ordered_ = false;
  bool exactly_once_ = false;
  Duration frozen_for_ = 0;
  int64_t held_ = 0;
  int64_t memory_ = 0;
  int64_t running_ = 0;
  int64_t unread_ = 0;
  int64_t leased_ = 0;
  Slab<Job> jobs_;
  JobQueue waiting_;  // For a handler.
  JobQueue gate_;     // For the client's flow control.
  Outbox outbox_;
  absl::InlinedVector<Stream, 1> streams_;

  int64_t admitted_ = 0;
  int64_t admitted_bytes_ = 0;
  bool reading_is_paused_ = false;
  bool sweep_is_planned_ = false;
  Time sweep_due_ = 0;
  Time sweep_timer_ = 0;
  LeasePeriod period_;
  RandomStream draws_;
  absl::flat_hash_map<uint64_t, JobQueue> keys_;  // Those that are taken, and the jobs that wait for each.

  int64_t seat_ = 0;
  Time batch_timer_ = 0;
  Time frozen_since_ = 0;
  std::vector<uint32_t> frozen_runs_;
  std::vector<LeaseCall*> frozen_replies_;
  std::unique_ptr<CpuShare> cpu_;
  Assignment publish_assignment_;
};

}  // namespace pubsim
