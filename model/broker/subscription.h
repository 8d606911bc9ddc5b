#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "model/broker/backlog.h"
#include "model/broker/exporter.h"
#include "model/broker/key_queues.h"
#include "model/broker/lost_and_found.h"
#include "model/broker/outlets.h"
#include "model/broker/push_pacer.h"
#include "model/broker/ready_queue.h"
#include "model/broker/region.h"
#include "model/broker/storage_bill.h"
#include "model/broker/topic.h"
#include "model/observe/action_record.h"
#include "model/observe/health.h"
#include "model/protocol/calls.h"
#include "model/stage.h"
#include "sim/prefetch.h"

namespace pubsim {

class Storage;

// One subscription. Its parts keep the state (Backlog, ReadyQueue, KeyQueues, Outlets, PushPacer); this class
// holds the rules that join them, in one file for each stage of a message's stay:
//
//   subscription.cc              entering, settling, retention
//   subscription_connections.cc  streams and pulls open and close
//   subscription_dispatch.cc     ready messages go to outlets with room
//   subscription_leases.cc       acks, nacks, extensions, expiry
//   subscription_retries.cc      backoff and dead letters
//   subscription_admin.cc        create, update, delete
//   subscription_replay.cc       snapshot, seek, redrive
//   subscription_outages.cc      what the loss of a router, a forwarder or a zone does
class Subscription final : public SubscriptionService {
 public:
  enum class ExportResult : uint8_t { kWritten, kRefused, kRefusedWithoutBackoff, kDestinationError };

  Subscription(Stage& stage, std::vector<Region>& regions, std::deque<Topic>& topics, Storage& storage,
               int index);

  int index() const { return index_; }
  bool is_active() const { return state_ == State::kActive; }
  // How often a client has answered in the instant that it was sent a message which then might come round
  // again at once: as a copy, or after a great many nacks.
  int64_t instant_turns() const { return instant_turns_; }
  int64_t footprint() const { return tickets_.footprint() + lost_and_found_.footprint(); }
  bool HasInBacklog(Place place) const { return backlog_.Contains(place); }
  void SetEndpoint(PushEndpoint* endpoint) { endpoint_ = endpoint; }
  std::optional<Example> OldestUnacked() const;

  // From the topic. False if the subscription does not exist.
  bool Enqueue(Place place, const StoredMessage& stored);

  // From clients and the exporter.
  void Pull(PullCall* call) override;
  [[gnu::flatten]] void Answer(LeaseCall* call) override;
  void Foresee(const LeaseCall& call) const override {
    for (const LeaseCall::Entry& entry : call.entries) Prefetch<2>(&tickets_[entry.ack_id.slot()]);
  }
  std::optional<std::string> AttributeOf(AckId ack_id, std::string_view key) const override;
  void Exported(const Delivery& delivery, ExportResult result);

  // From operators. An error is the service's refusal. `record` counts the messages moved, now or later.
  absl::Status Create();
  absl::Status Update(const config::Subscription& settings);
  absl::Status Delete();
  absl::Status Detach();
  absl::Status TakeSnapshot(const std::string& name);
  absl::Status Seek(const config::Action& action, ActionRecord& record);
  absl::Status Redrive(const config::Action& action, ActionRecord& record);

  // From faults.
  void OnLosses(int region, const Region::Losses& losses);
  void OnRecovery();
  void LoseLastCopy(Place place);
  void OnCopiesDestroyed() { lost_and_found_.ReviewAll(); }
  Disturbances& duplicate_deliveries() { return duplicate_deliveries_; }
  Disturbances& destination_errors() { return destination_errors_; }
  Disturbances& missing_permissions() { return missing_permissions_; }

 private:
  enum class State : uint8_t { kAbsent, kActive, kDetached };
  // An outlet, as it was at one opening.
  struct Connection {
    uint32_t outlet;
    uint32_t opening;
  };
  struct RecentAck {
    Time time = 0;
    Place place;
    uint32_t deliveries = 0;
    int forwarder_region = 0;
    int forwarder = 0;
  };
  // An operator's action that goes on after its instant.
  struct Task {
    const config::Action* action = nullptr;
    ActionRecord* record = nullptr;
  };

  // subscription.cc
  void Admit(Place place, const StoredMessage& stored, bool is_new);
  // Whether a key's messages wait for each other. Cloud Storage keeps order only inside a file (ORD-13).
  bool HoldsKeysBack() const {
    return settings_->enable_message_ordering && !settings_->cloud_storage_config;
  }
  [[gnu::noinline]] void Track(Place place, uint32_t deliveries);
  void TrackBacklog();
  [[gnu::noinline]] void Replay(Place place, ReplayReason reason);
  void Settle(Place place, const Message& message, Step how, int64_t detail = 0);
  void Close(uint32_t slot, Step how, int64_t detail = 0);
  void Retire(uint32_t slot);
  [[gnu::noinline]] void ReviewKey(uint32_t key);
  void Drop(Place place, DropReason reason);
  [[gnu::noinline]] void KeepUnfinished(Place place, Metric loss);
  Time ReachableUntil(const LostAndFound::Item& item);
  [[gnu::noinline]] bool PassesFilter(Place place) const;
  Duration Retention() const;
  Time RetainedUntil(Place place) const;
  Time NextDrop() const { return std::max(backlog_.oldest(), ages_from_) + Retention(); }
  [[gnu::noinline]] void WatchRetention();
  void EnforceRetention(Time due);
  bool Lacks(config::Permission permission) const;
  [[gnu::noinline]] void Tell(Step step, const Ticket& ticket, int64_t value = 0);

  // subscription_connections.cc
  Code Connect(const PullCall& call);
  Code Refusal(int region) const;
  void Open(uint32_t slot, const PullCall& call);
  [[gnu::noinline]] void Shut(uint32_t slot);
  void Disconnect(uint32_t slot, Code code, Duration noticed_after = 0);
  void DisconnectClients(Code code);
  void OnConnectionOver(Connection connection);
  bool IsExactlyOnce() const;

  // subscription_dispatch.cc
  void Wake() {
    if (!std::exchange(dispatch_is_due_, true)) clock_.AtEndOfInstant<&Subscription::Dispatch>(this);
  }
  void Offer(uint32_t outlet) {
    if (outlets_.Queue(outlet)) Wake();
  }
  void OfferLater(Connection connection);
  [[gnu::flatten]] void Dispatch();
  Place OldestReady();
  void Serve(uint32_t slot, Place first);
  void CountSent(const Outlet& outlet, const Response& response, int64_t bytes);
  int64_t Fill(Response& response, uint32_t slot, Place place);

  bool IsReachable(const Message& in_log, int region) const;
  [[gnu::noinline]] void FillWithKey(Response& response, uint32_t slot, uint32_t ticket, int64_t max_bytes);
  void Lease(uint32_t slot, uint32_t outlet_slot, Response& response);
  void SendToClient(uint32_t slot, Response* response, int64_t bytes);
  [[gnu::noinline]] bool SendToEndpoint(Outlet& outlet, Response* response, int region);
  QuotaMeter& ByteQuotaOf(const Outlet& outlet, int region);
  [[gnu::noinline]] bool WaitsForQuota(uint32_t slot, int region);
  void OnQuotaTurn(Connection connection);
  void Pace(const Ticket& ticket, bool succeeded);

  // subscription_leases.cc
  Code Accept(const LeaseCall& call);
  LeaseCall::Result Acknowledge(AckId ack_id, Time sent);
  [[gnu::noinline]] LeaseCall::Result AcknowledgeLate(AckId ack_id, Time sent);
  void TimeAck(Time sent);
  LeaseCall::Result Modify(AckId ack_id, Duration extension);
  [[gnu::noinline]] void OnPushReply(const LeaseCall& call);
  bool IsLive(AckId ack_id) const {
    const Ticket& ticket = tickets_[ack_id.slot()];
    return ticket.state == Ticket::State::kLeased && ticket.serial == ack_id.serial();
  }
  void TakeAck(uint32_t slot);
  void SettleAck(uint32_t slot);
  Duration DeadlineOf(const Outlet& outlet) const {
    return outlet.deadline == 0 ? settings_->ack_deadline : outlet.deadline;
  }
  void SetDeadline(uint32_t slot, Duration length);
  [[gnu::noinline]] void PlanScan();
  void ScanDeadlines();
  void OnDeadline(AckId ack_id);
  void EndLease(uint32_t slot, Step how);
  void FreeRoom(uint32_t slot, int64_t bytes);
  [[gnu::noinline]] void FreeExpiredRoom(AckId ack_id);

  // subscription_retries.cc
  [[gnu::noinline]] void Fail(uint32_t slot, Step how, bool counts = true);
  bool DeadLetter(uint32_t slot);
  void OnBackoffOver(AckId ack_id);
  [[gnu::noinline]] void Requeue(uint32_t slot);

  // subscription_admin.cc
  absl::Status CheckActive();
  void Configure(const config::Subscription& settings);
  void ConfigureDelivery();
  void StartBilling();
  void Remove(State state, Code code);
  void CheckExpiry(Time due);
  void RevokeAll();

  // subscription_replay.cc
  std::vector<Snapshot::Part> SnapshotParts() const;
  bool SeekWants(const config::Action& action, const Snapshot* snapshot, Place place);
  void ApplySeek(Task* task);
  void RedriveNext(Task* task);
  bool Republish(const Delivery& delivery, Topic& topic, int region);

  // subscription_outages.cc
  std::pair<int, int> ForwarderOf(const Ticket& ticket);
  [[gnu::noinline]] void RememberAck(const Ticket& ticket);
  void ForgetAcks(int region, uint64_t forwarders);
  void DropOldAcks(Time before);

  Stage& stage_;
  Clock& clock_;
  Meters& meters_;
  EventBook& book_;
  std::vector<Region>& regions_;
  const config::Subscription* settings_;
  int index_;
  State state_ = State::kAbsent;
  bool dispatch_is_due_ = false;

  bool forwarders_can_fail_;
  bool quotas_are_enforced_;
  RandomKey key_;
  RandomKey luck_key_;  // Changes with each seek, so that a replay draws anew.
  Topic& topic_;
  Backlog backlog_;
  ReadyQueue tickets_;
  Outlets outlets_;
  Health health_;
  int64_t instant_turns_ = 0;
  Time next_scan_ = 0;  // Leases that end by then have a timer each.
  bool scan_is_due_ = false;
  Time retention_due_ = kNever;
  std::unique_ptr<StorageBill> bill_;  // Only where something could be billed.
  Disturbances duplicate_deliveries_;

  KeyQueues keys_;
  LostAndFound lost_and_found_;
  std::deque<Topic>& topics_;
  Storage& storage_;
  absl::flat_hash_map<uint64_t, uint32_t> outlet_of_client_;
  uint64_t client_regions_ = 0;          // EOD-4
  uint32_t push_outlet_ = kNoSlot;       // Or the export's.
  uint32_t outlet_with_turn_ = kNoSlot;  // It may pass the line for a quota, once.
  PushEndpoint* endpoint_ = nullptr;
  std::unique_ptr<PushPacer> pacer_;
  std::unique_ptr<Exporter> exporter_;
  // STREAM-10, if assumed otherwise: the outlet and the bytes of each expired lease, by serial.
  absl::flat_hash_map<uint64_t, std::pair<uint32_t, int64_t>> expired_room_;
  std::vector<uint32_t> unreachable_;
  Ring<RecentAck> recent_acks_;
  std::vector<TopicLog::Position> member_from_;  // By region.
  std::vector<Snapshot::Part> retained_acks_;    // What `retain_acked_messages` has been on for.
  Time aged_out_until_ = -1;                     // A longer retention brings back nothing published by then.
  Time ages_from_ = 0;                           // SEEK-8
  Time last_active_ = 0;                         // RET-6
  Time expiry_due_ = kNever;
  std::vector<std::unique_ptr<Task>> tasks_;
  Disturbances destination_errors_;
  Disturbances missing_permissions_;
};

}  // namespace pubsim
