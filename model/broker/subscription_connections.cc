// Streams and pulls: how they open, and how they end.
#include <algorithm>
#include <bit>

#include "model/broker/subscription.h"

namespace pubsim {
namespace {

constexpr int64_t kMaxPullMessages = 1'000;  // PULL-1

}  // namespace

void Subscription::Pull(PullCall* call) {
  if (call->kind == PullCall::Kind::kOpenStream || call->kind == PullCall::Kind::kPull) {
    if (const Code code = Connect(*call); code != Code::kOk) {
      Response* refusal = stage_.network.NewResponse(call->token, code);
      refusal->assignment = call->assignment;
      clock_.After<&Receiver::OnResponse>(call->link->QuietTrip(clock_.now()), call->receiver, refusal);
    }
  } else if (const auto known = outlet_of_client_.find(call->client_id); known != outlet_of_client_.end()) {
    if (call->kind == PullCall::Kind::kChangeDeadline) {
      outlets_[known->second].deadline = call->deadline;
    } else {
      // Its leases run to their deadlines (STREAM-9).
      Shut(known->second);
      outlets_.Retire(known->second);
      outlet_of_client_.erase(known);
    }
  }
  stage_.network.pulls.Return(call);
}

// What a client in this region is told, whatever it asks (PULL-4, RET-7, LOC-3).
Code Subscription::Refusal(int region) const {
  if (!regions_[region].TakesCalls()) return Code::kUnavailable;
  if (state_ == State::kAbsent) return Code::kNotFound;
  return state_ == State::kDetached || topic_.RefusesCallsFrom(region) ? Code::kFailedPrecondition
                                                                       : Code::kOk;
}

Code Subscription::Connect(const PullCall& call) {
  Region& region = regions_[call.link->region()];
  const Time now = clock_.now();
  const bool is_stream = call.kind == PullCall::Kind::kOpenStream;
  if (!is_stream) meters_.Count(Metric::kPullRequests);
  if (const Code code = Refusal(region.index()); code != Code::kOk) return code;
  if (!settings_->IsPull()) return Code::kFailedPrecondition;
  const RandomKey key = key_.For(call.client_id).For(now);
  Assignment assignment = call.assignment;
  if (!region.Assign(assignment, key.Bits(0))) return Code::kUnavailable;
  const bool fits_quota = is_stream ? region.quota(config::Quota::kOpenStreams).TryOpen(now)  // STREAM-6
                                    : region.quota(config::Quota::kPull).AvailableAt(now) <= now;
  if (!fits_quota) return Code::kResourceExhausted;

  const auto [known, is_new] = outlet_of_client_.try_emplace(call.client_id);
  if (is_new)
    known->second = outlets_.Add(is_stream ? Outlet::Kind::kStream : Outlet::Kind::kPull, region.index());
  const uint32_t slot = known->second;
  Shut(slot);
  Outlet& outlet = outlets_[slot];
  outlet.assignment = assignment;
  outlet.router = static_cast<uint8_t>(PickBit(region.up(Region::Part::kRouter), key.Bits(1)));
  Open(slot, call);
  const Duration lifetime =
      is_stream ? std::max(kSecond, ToDuration(stage_.assumptions.stream_lifetime.Quantile(key.Unit(2))))
                : stage_.assumptions.pull_hold;
  clock_.After<&Subscription::OnConnectionOver>(lifetime, this, Connection{slot, outlet.openings});
  return Code::kOk;
}

void Subscription::Open(uint32_t slot, const PullCall& call) {
  Outlet& outlet = outlets_[slot];
  outlet.is_open = true;
  outlet.receiver = call.receiver;
  outlet.link = call.link;
  outlet.token = call.token;
  outlet.deadline = call.deadline;
  client_regions_ |= uint64_t{1} << outlet.region;
  last_active_ = clock_.now();
  if (outlet.kind == Outlet::Kind::kPull) {
    // A Pull asks for so many more, whatever its client still holds.
    outlet.SetPerResponse(std::min(call.max_messages, kMaxPullMessages));
    outlet.max_bytes = outlet.bytes + call.max_bytes;
  } else {
    outlet.SetPerResponse(stage_.assumptions.max_messages_per_response);
    outlet.max_messages = call.max_messages;
    outlet.max_bytes = call.max_bytes;
    meters_.Move(Metric::kOpenStreams, 1);
    if (stage_.observer.is_watched()) {
      stage_.observer.Tell({.step = Step::kStreamOpened,
                            .subject = index_,
                            .region = outlet.region,
                            .bytes = call.max_bytes,
                            .stream = outlet.number,
                            .consumer = call.consumer,
                            .actor = call.replica,
                            .value = call.max_messages});
    }
  }
  Offer(slot);
}

void Subscription::Shut(uint32_t slot) {
  Outlet& outlet = outlets_[slot];
  if (!std::exchange(outlet.is_open, false)) return;
  ++outlet.openings;
  outlet.wake_at = -1;
  outlet.is_in_quota_line = false;
  last_active_ = clock_.now();
  if (outlet.kind != Outlet::Kind::kStream) return;
  meters_.Move(Metric::kOpenStreams, -1);
  regions_[outlet.region].quota(config::Quota::kOpenStreams).Close();
}

void Subscription::Disconnect(uint32_t slot, Code code, Duration noticed_after) {
  Shut(slot);
  Outlet& outlet = outlets_[slot];
  Response* end = stage_.network.NewResponse(outlet.token, code);
  end->assignment = outlet.assignment;
  outlet.last_arrival =
      std::max(outlet.last_arrival, clock_.now() + noticed_after + outlet.link->QuietTrip(clock_.now()));
  clock_.At<&Receiver::OnResponse>(outlet.last_arrival, outlet.receiver, end);
}

void Subscription::DisconnectClients(Code code) {
  for (uint32_t slot = 0; slot < outlets_.extent(); ++slot) {
    if (outlets_[slot].is_open && outlets_[slot].IsClient()) Disconnect(slot, code);
  }
}

// A stream is closed from time to time (STREAM-4), and a Pull that found nothing is answered empty (PULL-3).
void Subscription::OnConnectionOver(Connection connection) {
  const Outlet& outlet = outlets_[connection.outlet];
  if (outlet.openings != connection.opening) return;
  Disconnect(connection.outlet, outlet.kind == Outlet::Kind::kStream ? Code::kUnavailable : Code::kOk);
}

// EOD-4: the guarantee holds only while all subscribers are in one region.
bool Subscription::IsExactlyOnce() const {
  return settings_->enable_exactly_once_delivery && (client_regions_ & (client_regions_ - 1)) == 0;
}

}  // namespace pubsim
