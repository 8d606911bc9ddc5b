#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "model/clients/arrival_process.h"
#include "model/clients/event_maker.h"
#include "model/clients/library_profile.h"
#include "model/clients/zone_placement.h"
#include "model/protocol/calls.h"
#include "model/stage.h"
#include "sim/ring.h"
#include "sim/slab.h"

namespace pubsim {

// A group of publishing processes, of any client: its PublisherProfile says how it differs from the others.
//
//   publisher.cc        events happen, and pass flow control
//   publisher_calls.cc  they are batched, sent and retried
class Publisher final : public Publishing {
 public:
  Publisher(Stage& stage, int index, PublishService& service);

  void Start();
  // In events a second, with its spikes.
  double RateNow() const {
    return arrivals_ ? RateAt(*settings_.rate, clock_.now()) * arrivals_->factor() : 0;
  }

  // For faults and actions.
  Link& link() { return link_; }
  ZonePlacement& placement() { return placement_; }
  Disturbances& spikes() { return spikes_; }
  Disturbances& invalid_messages() { return invalid_messages_; }
  void FollowSpikes();
  // CLI-50. Returns how many keys were paused.
  int64_t ResumeKeys();

  [[gnu::flatten]] void OnPublished(PublishCall* call) override;

 private:
  struct Process {
    int64_t messages = 0;  // Under flow control.
    int64_t bytes = 0;
    Ring<Message> blocked;
    Assignment assignment;
    Time wire_free_at = 0;
    uint32_t incarnation = 0;
    bool is_down = false;
  };
  // The batches of one ordering key, or a process's batches without one. Lane i is the latter for process i.
  struct Lane {
    PublishCall* open = nullptr;
    Ring<PublishCall*> sealed;
    int64_t in_flight = 0;
    uint32_t key = kNoKey;
    uint32_t batches = 0;
    int process = 0;
    bool is_overdue = false;
    bool is_paused = false;
  };
  // A lane, and one of its batches or its process's incarnation.
  struct LaneToken {
    uint32_t lane;
    uint32_t number;
  };

  // publisher.cc
  void PlanArrival();
  [[gnu::flatten]] void OnArrival(uint64_t plan);
  void Burst();
  void OnRampStep();
  void CreateEvent();
  int ProcessFor(const Message& message) const;
  bool FitsFlowControl(const Process& process, const Message& message) const;
  [[gnu::noinline]] void Unblock(int index);
  void FollowZones();
  [[gnu::noinline]] void GiveUp(const Message& message);
  [[gnu::noinline]] void Tell(Step step, const Message& message, int attempt = 0, Code code = Code::kOk);

  // publisher_calls.cc
  uint32_t LaneFor(int process, const Message& message) {
    return message.has_key() ? LaneOfKey(process, message.key) : process;
  }
  [[gnu::noinline]] uint32_t LaneOfKey(int process, uint32_t key);
  void Add(int process, const Message& message);
  PublishCall* NewBatch(uint32_t slot, const Message& first);
  void OnBatchDue(LaneToken batch);
  bool IsBusy(const Lane& lane) const {
    return lane.in_flight >= (lane.key == kNoKey ? profile_.calls_in_flight : 1);
  }
  void Seal(uint32_t slot);
  void Launch(Lane& lane, PublishCall* call);
  void Attempt(PublishCall* call);
  Time LastStart(const PublishCall& call) const;
  bool IsOrphaned(const PublishCall& call) const;
  void Conclude(PublishCall* call);
  void Release(PublishCall* call);
  [[gnu::noinline]] void FailQueued(Lane& lane);
  void CloseIfIdle(uint32_t slot);

  Stage& stage_;
  Clock& clock_;
  const config::Publisher& settings_;
  PublisherProfile profile_;
  Meters& meters_;
  PublishService& service_;
  int index_;
  int topic_;
  RandomKey key_;
  EventMaker maker_;
  ZonePlacement placement_;
  Link link_;
  std::optional<ArrivalProcess> arrivals_;
  uint64_t arrival_plan_ = 0;
  int64_t events_ = 0;
  int64_t batch_messages_;
  int64_t batch_bytes_;
  std::vector<Process> processes_;
  std::vector<int> processes_up_;
  Slab<Lane> lanes_;
  absl::flat_hash_map<uint32_t, uint32_t> lane_of_key_;
  Disturbances spikes_;
  Disturbances invalid_messages_;
  bool ramp_step_is_due_ = false;
};

}  // namespace pubsim
