// A subscription is created, updated and removed.
#include <algorithm>

#include "model/broker/subscription.h"

namespace pubsim {
namespace {

constexpr int64_t kExportsPerResponse = 1'000;

}  // namespace

absl::Status Subscription::CheckActive() {
  if (state_ == State::kAbsent) return absl::NotFoundError("the subscription does not exist");
  return is_active() ? absl::OkStatus() : absl::FailedPreconditionError("the subscription is detached");
}

// It starts empty, and gets whatever is published from now on (ARCH-10, RET-8).
absl::Status Subscription::Create() {
  if (state_ != State::kAbsent) return absl::AlreadyExistsError("the subscription exists already");
  if (topic_.is_deleted()) return absl::NotFoundError("the topic has been deleted");
  state_ = State::kActive;
  book_.Open();
  retained_acks_ = SnapshotParts();
  for (int region = 0; region < backlog_.regions(); ++region)
    member_from_[region] = backlog_.log(region).end();
  Configure(*settings_);
  return absl::OkStatus();
}

absl::Status Subscription::Update(const config::Subscription& settings) {
  if (absl::Status status = CheckActive(); !status.ok()) return status;
  // Without a policy the service counts no attempts (DLQ-2, DLQ-4), and has no backoff to grow (RETRY-3).
  for (uint32_t slot = 0; slot < tickets_.extent(); ++slot) {
    if (settings.dead_letter_policy && !settings_->dead_letter_policy) tickets_[slot].counted_failures = 0;
    if (settings.retry_policy && !settings_->retry_policy) tickets_[slot].failures = 0;
  }
  if (settings.retain_acked_messages && !settings_->retain_acked_messages) retained_acks_ = SnapshotParts();
  aged_out_until_ = std::max(aged_out_until_, clock_.now() - Retention());
  Configure(settings);
  return absl::OkStatus();
}

void Subscription::Configure(const config::Subscription& settings) {
  for (int region = 0; region < backlog_.regions() && settings.retain_acked_messages; ++region) {
    backlog_.log(region).KeepAtLeastFor(settings.message_retention_duration);
  }
  const bool held_keys_back = HoldsKeysBack();
  settings_ = &settings;
  if (HoldsKeysBack() != held_keys_back) {  // Each key starts again from its oldest.
    RevokeAll();
    TrackBacklog();
    Wake();
  }
  if (settings.retain_acked_messages || stage_.scenario.duration > kDay) StartBilling();
  if (bill_ != nullptr) bill_->Configure(settings);
  ConfigureDelivery();
  WatchRetention();
  lost_and_found_.ReviewAll();
  last_active_ = expiry_due_ = clock_.now();
  CheckExpiry(expiry_due_);
}

void Subscription::StartBilling() {
  if (bill_ != nullptr) return;
  bill_ = std::make_unique<StorageBill>(stage_, meters_, backlog_, topic_.retention(),
                                        [this](Place place) { return PassesFilter(place); });
}

// Opens or shuts the outlet of a push or an export (PUSH-12, EXP-1).
void Subscription::ConfigureDelivery() {
  const Outlet::Kind kind = settings_->push_config ? Outlet::Kind::kPush : Outlet::Kind::kExport;
  const bool is_wanted = is_active() && !settings_->IsPull();
  if (push_outlet_ != kNoSlot && (!is_wanted || outlets_[push_outlet_].kind != kind)) {
    outlets_.Retire(std::exchange(push_outlet_, kNoSlot));
    meters_.Set(Metric::kPushWindow, 0);
    meters_.Set(Metric::kPushBackoff, 0);
  }
  if (!is_wanted) return;
  if (kind == Outlet::Kind::kExport) {
    if (exporter_ == nullptr) exporter_ = std::make_unique<Exporter>(stage_, *this, key_.For("export"));
    exporter_->Configure(*settings_);
  }
  if (push_outlet_ != kNoSlot) return;

  DisconnectClients(Code::kFailedPrecondition);
  pacer_ = std::make_unique<PushPacer>(stage_.assumptions, key_.For("push"));
  uint64_t refused = 0;  // LOC-3
  for (int region = 0; region < backlog_.regions(); ++region)
    refused |= static_cast<uint64_t>(topic_.RefusesCallsFrom(region)) << region;
  const int region = kind == Outlet::Kind::kPush ? endpoint_->Avoid(refused) : 0;
  push_outlet_ = outlets_.Add(kind, std::max(region, 0));
  Outlet& outlet = outlets_[push_outlet_];
  if (kind == Outlet::Kind::kPush) {
    outlet.is_open = region >= 0;
    outlet.max_messages = pacer_->window();
    meters_.Set(Metric::kPushWindow, pacer_->window());
  } else {
    outlet.is_open = true;
    outlet.per_response = kExportsPerResponse;
    outlet.deadline = kNever;
  }
  Offer(push_outlet_);
}

absl::Status Subscription::Delete() {
  if (state_ == State::kAbsent) return CheckActive();
  Remove(State::kAbsent, Code::kNotFound);
  return absl::OkStatus();
}

absl::Status Subscription::Detach() {
  if (absl::Status status = CheckActive(); !status.ok()) return status;
  Remove(State::kDetached, Code::kFailedPrecondition);
  return absl::OkStatus();
}

// RET-7 and RET-8.
void Subscription::Remove(State state, Code code) {
  if (is_active()) book_.Close();
  state_ = state;
  DisconnectClients(code);
  ConfigureDelivery();
  RevokeAll();
  while (backlog_.oldest() != kNever) Drop(backlog_.OldestPlace(), DropReason::kDeletion);
  lost_and_found_.ReviewAll();
  if (bill_ != nullptr) bill_->Clear();
}

// RET-5 and RET-6.
void Subscription::CheckExpiry(Time due) {
  if (due != expiry_due_ || state_ == State::kAbsent) return;
  if (meters_.level(Metric::kOpenStreams) > 0) last_active_ = due;
  expiry_due_ = last_active_ + settings_->expiration_ttl;
  if (expiry_due_ > due) {
    clock_.At<&Subscription::CheckExpiry>(expiry_due_, this, expiry_due_);
  } else {
    Remove(State::kAbsent, Code::kNotFound);
  }
}

// Takes back every ticket: ack ids become void, and attempts and backoffs start again (SEEK-6, SEEK-8).
void Subscription::RevokeAll() {
  std::vector<std::pair<Place, uint32_t>> issued;
  for (uint32_t slot = 0; slot < tickets_.extent(); ++slot) {
    if (tickets_[slot].state != Ticket::State::kFree) issued.emplace_back(tickets_[slot].place(), slot);
  }
  std::ranges::sort(issued);
  for (const auto& [place, slot] : issued) {
    const uint32_t key = tickets_[slot].key;
    if (tickets_[slot].deliveries > 0) tickets_.MarkSentBefore(place);
    Retire(slot);
    if (key != kNoSlot) keys_.Review(key);
  }
  tickets_.Rewind();
  unreachable_.clear();
  DropOldAcks(kNever);
}

}  // namespace pubsim
