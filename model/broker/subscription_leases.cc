// A lease's life: it is extended, and ends with an ack, a nack or its deadline.
#include <algorithm>

#include "model/broker/subscription.h"

namespace pubsim {
namespace {

// PUSH-1.
constexpr bool IsPushAck(int status) {
  return status == 102 || status == 200 || status == 201 || status == 202 || status == 204;
}

constexpr int64_t kAckIdBytes = 200;  // Assumed, for QUOTA-3.

}  // namespace

void Subscription::Answer(LeaseCall* call) {
  call->code = call->kind == LeaseCall::Kind::kPushReply ? Code::kOk : Accept(*call);
  if (call->code != Code::kOk) [[unlikely]] {
    // Nothing was done.
  } else if (call->kind == LeaseCall::Kind::kAck) {
    meters_.Count(Metric::kAckCalls);
    if (call->entries.front().sent == clock_.now()) [[unlikely]] {
      instant_turns_ += std::ssize(call->entries);
    }
    for (LeaseCall::Entry& entry : call->entries) entry.result = Acknowledge(entry.ack_id, entry.sent);
  } else if (call->kind == LeaseCall::Kind::kPushReply) {
    OnPushReply(*call);
  } else {
    if (call->kind == LeaseCall::Kind::kModack) {
      meters_.Count(Metric::kModackCalls);
      meters_.Count(Metric::kModackMessages, std::ssize(call->entries));
    }
    const Duration extension = call->kind == LeaseCall::Kind::kModack ? call->extension : 0;
    for (LeaseCall::Entry& entry : call->entries) entry.result = Modify(entry.ack_id, extension);
  }
  stage_.network.Reply(call);
}

Code Subscription::Accept(const LeaseCall& call) {
  Region& region = regions_[call.link->region()];
  if (const Code code = Refusal(region.index()); code != Code::kOk) return code;
  // Ack state is kept with the message (ARCH-5).
  for (size_t i = 0; call.to_another_region && i < call.entries.size(); ++i) {
    const Ticket* ticket = tickets_.Find(call.entries[i].ack_id);
    if (ticket != nullptr && !regions_[ticket->region].ServesMessages()) return Code::kUnavailable;
  }
  const int64_t ids = std::ssize(call.entries);
  const bool fits =
      region.quota(config::Quota::kAcknowledge).TryUse(clock_.now(), QuotaBytes(ids * kAckIdBytes)) &&
      (!settings_->enable_exactly_once_delivery ||
       region.quota(config::Quota::kExactlyOnceAcks).TryUse(clock_.now(), ids));
  return fits ? Code::kOk : Code::kResourceExhausted;
}

LeaseCall::Result Subscription::Acknowledge(AckId ack_id, Time sent) {
  if (!IsLive(ack_id)) [[unlikely]] {
    return AcknowledgeLate(ack_id, sent);
  }
  const Ticket& ticket = tickets_[ack_id.slot()];
  if (ticket.key != kNoSlot && settings_->enable_exactly_once_delivery &&
      keys_.Front(ticket.key) != ack_id.slot()) {
    // ORD-10. Behind a message that has failed, no retry could succeed.
    meters_.Count(Metric::kFailedAcks);
    if (stage_.observer.is_watched()) Tell(Step::kAckRefused, ticket);
    if (tickets_[keys_.Front(ticket.key)].state == Ticket::State::kLeased)
      return LeaseCall::Result::kTryAgain;
    EndLease(ack_id.slot(), Step::kRevoked);
    Requeue(ack_id.slot());
    return LeaseCall::Result::kInvalid;
  }
  TimeAck(sent);
  EndLease(ack_id.slot(), Step::kAckTaken);
  TakeAck(ack_id.slot());
  return LeaseCall::Result::kOk;
}

// MET-7 and HEALTH-4.
void Subscription::TimeAck(Time sent) {
  meters_.Sample(Metric::kAckLatency, clock_.now() - sent);
  health_.SeeAck(clock_.now() - sent);
}

// LEASE-6, LEASE-7 and LEASE-10.
LeaseCall::Result Subscription::AcknowledgeLate(AckId ack_id, Time sent) {
  FreeExpiredRoom(ack_id);
  const Ticket* ticket = tickets_.Find(ack_id);
  const bool is_refused = settings_->enable_exactly_once_delivery;
  const bool takes_effect = !is_refused && ticket != nullptr && ticket->state != Ticket::State::kAckHeld &&
                            stage_.assumptions.late_ack == config::LateCall::kAccepted;
  meters_.Count(Metric::kLateAcks);
  if (is_refused) meters_.Count(Metric::kFailedAcks);
  if (stage_.observer.is_watched()) {
    const Step step = is_refused ? Step::kAckRefused : Step::kAckLate;
    Transition late = ticket == nullptr
                          ? Transition{.step = step, .subject = index_}
                          : TransitionOf(step, index_, ticket->place(), backlog_[ticket->place()].message);
    late.lease = ack_id.serial();
    late.value = static_cast<int64_t>(takes_effect);
    stage_.observer.Tell(late);
  }
  if (takes_effect) {
    TimeAck(sent);
    if (ticket->state == Ticket::State::kLeased) EndLease(ack_id.slot(), Step::kRevoked);
    TakeAck(ack_id.slot());
  }
  return is_refused ? LeaseCall::Result::kInvalid : LeaseCall::Result::kOk;
}

// With its lease ended.
void Subscription::TakeAck(uint32_t slot) {
  Ticket& ticket = tickets_[slot];
  ticket.state = Ticket::State::kAckHeld;
  if (ticket.key == kNoSlot) {
    SettleAck(slot);
  } else {
    ReviewKey(ticket.key);
  }
}

void Subscription::SettleAck(uint32_t slot) {
  const Ticket& ticket = tickets_[slot];
  const Place place = ticket.place();
  // LEASE-5.
  const bool comes_again =
      !duplicate_deliveries_.empty() && ticket.deliveries == 1 && !IsExactlyOnce() &&
      duplicate_deliveries_.Pick(clock_.now(), backlog_[place].message.luck()) != nullptr;
  if (forwarders_can_fail_) RememberAck(ticket);
  Retire(slot);
  Settle(place, ticket.message, Step::kAcked);
  if (comes_again) [[unlikely]] {
    Replay(place, ReplayReason::kDuplicate);
    Track(place, 1);
  }
}

// LEASE-3, LEASE-4 and LEASE-11.
LeaseCall::Result Subscription::Modify(AckId ack_id, Duration extension) {
  if (!IsLive(ack_id)) {
    if (extension == 0) FreeExpiredRoom(ack_id);
    if (settings_->enable_exactly_once_delivery) return LeaseCall::Result::kInvalid;
    if (stage_.assumptions.late_modack == config::LateCall::kIgnored) return LeaseCall::Result::kOk;
    const Ticket* ticket = tickets_.Find(ack_id);
    if (ticket == nullptr || ticket->state != Ticket::State::kLeased ||
        !outlets_[ticket->outlet].IsClient()) {
      return LeaseCall::Result::kOk;
    }
  }
  if (extension == 0) {
    Fail(ack_id.slot(), Step::kNacked);
  } else {
    SetDeadline(ack_id.slot(), extension);
    if (stage_.observer.is_watched())
      Tell(Step::kExtended, tickets_[ack_id.slot()], tickets_[ack_id.slot()].deadline);
  }
  return LeaseCall::Result::kOk;
}

void Subscription::OnPushReply(const LeaseCall& call) {
  const AckId ack_id = call.entries.front().ack_id;
  if (!IsLive(ack_id)) return;  // PUSH-15
  const bool is_ack = IsPushAck(call.http_status);
  Pace(tickets_[ack_id.slot()], is_ack);
  if (is_ack) {
    Acknowledge(ack_id, call.entries.front().sent);
    return;
  }
  meters_.Count(Metric::kPushErrors);
  if (!call.handler_ran) meters_.Count(Metric::kPushRejected);
  Fail(ack_id.slot(), Step::kNacked);
}

void Subscription::Exported(const Delivery& delivery, ExportResult result) {
  const AckId ack_id = delivery.ack_id;
  // An export's lease has no deadline. Whatever ended it also stopped the write (EXP-6).
  if (!IsLive(ack_id)) {
    book_.Abandoned(delivery.message);
    return;
  }
  const Ticket& ticket = tickets_[ack_id.slot()];
  if (result != ExportResult::kRefusedWithoutBackoff) Pace(ticket, result == ExportResult::kWritten);
  if (result == ExportResult::kWritten) {
    book_.Succeeded(delivery.message, false);
    Acknowledge(ack_id, ticket.sent);
  } else {
    book_.Abandoned(delivery.message);
    Fail(ack_id.slot(), Step::kNacked, result != ExportResult::kDestinationError);  // EXP-8
  }
}

// Most leases end long before their deadline, so they get no timer. Instead a scan every few seconds gives
// one to each that would end by the next scan. A lease may so get two, of which the second does nothing.
void Subscription::SetDeadline(uint32_t slot, Duration length) {
  Ticket& ticket = tickets_[slot];
  const Time latest = std::max(clock_.now(), ticket.sent + stage_.assumptions.max_total_lease);
  ticket.deadline =
      length == kNever ? kNever : std::min(clock_.now() + length, latest) + stage_.assumptions.expiry_slack;
  if (!scan_is_due_) [[unlikely]] {
    PlanScan();
  }
  if (ticket.deadline <= next_scan_) [[unlikely]] {
    clock_.At<&Subscription::OnDeadline>(ticket.deadline, this, AckId{slot, ticket.serial});
  }
}

void Subscription::PlanScan() {
  // Shorter than the margin by which libraries renew, unless so many tickets make scanning the dearer way.
  next_scan_ = clock_.now() + std::max(4 * kSecond, 100 * kMicrosecond * tickets_.extent());
  scan_is_due_ = true;
  clock_.At<&Subscription::ScanDeadlines>(next_scan_, this);
}

void Subscription::ScanDeadlines() {
  scan_is_due_ = false;
  if (meters_.level(Metric::kOutstanding) == 0) return;
  PlanScan();
  std::vector<AckId> ending;
  for (uint32_t slot = 0; slot < tickets_.extent(); ++slot) {
    const Ticket& ticket = tickets_[slot];
    if (ticket.deadline <= next_scan_ && ticket.state == Ticket::State::kLeased)
      ending.emplace_back(slot, ticket.serial);
  }
  // Those of one instant expire in the order in which they were sent.
  std::ranges::sort(ending);
  for (const AckId ack_id : ending) {
    const Ticket& ticket = tickets_[ack_id.slot()];
    clock_.AtTouching<&Subscription::OnDeadline>(&ticket, ticket.deadline, this, ack_id);
  }
}

void Subscription::OnDeadline(AckId ack_id) {
  const Ticket& ticket = tickets_[ack_id.slot()];
  if (!IsLive(ack_id) || ticket.deadline > clock_.now()) return;
  const Outlet& outlet = outlets_[ticket.outlet];
  if (!stage_.assumptions.unread_messages_expire && outlet.kind == Outlet::Kind::kStream && outlet.is_open &&
      clock_.now() < ticket.sent + stage_.assumptions.max_total_lease &&
      outlet.receiver->IsUnread(outlet.token, ack_id)) {
    Modify(ack_id, DeadlineOf(outlet));
    return;
  }
  if (outlet.kind == Outlet::Kind::kPush) {  // PUSH-2
    meters_.Count(Metric::kPushTimeouts);
    Pace(ticket, false);
  }
  book_.Note(ExampleKind::kFirstExpired, ticket.message);
  Fail(ack_id.slot(), Step::kExpired);
}

void Subscription::EndLease(uint32_t slot, Step how) {
  Ticket& ticket = tickets_[slot];
  const int64_t bytes = ticket.message.size;
  if (stage_.observer.is_watched()) [[unlikely]] {
    Tell(how, ticket);
  }
  ticket.state = Ticket::State::kBehindKey;
  meters_.Move(Metric::kOutstanding, -1);
  if (ticket.key != kNoSlot) keys_.CountLeases(ticket.key, -1);
  if (how == Step::kExpired && !stage_.assumptions.expiry_frees_flow_control &&
      outlets_[ticket.outlet].kind == Outlet::Kind::kStream) {
    expired_room_[ticket.serial] = {ticket.outlet, bytes};
  } else {
    FreeRoom(ticket.outlet, bytes);
  }
}

void Subscription::FreeRoom(uint32_t slot, int64_t bytes) {
  Outlet& outlet = outlets_[slot];
  --outlet.messages;
  outlet.bytes -= bytes;
  if (outlet.IsInLine()) return;
  Offer(slot);
  outlets_.FreeIfUnused(slot);
}

void Subscription::FreeExpiredRoom(AckId ack_id) {
  if (const auto room = expired_room_.extract(ack_id.serial()))
    FreeRoom(room.mapped().first, room.mapped().second);
}

}  // namespace pubsim
