// Once an instant's arrivals are in, ready messages are leased to the outlets that have room.
#include <algorithm>

#include "model/broker/subscription.h"

namespace pubsim {
namespace {

constexpr int64_t kMaxResponseBytes = 10 * config::kMegabyte;           // PULL-1
constexpr RateLimit kStreamBandwidth(10 * config::kMegabyte, kSecond);  // STREAM-3

bool Fits(const Outlet& outlet, const Response& response, int64_t max_bytes, const Message& message) {
  return outlet.HasRoom() && std::ssize(response.deliveries) < outlet.per_response &&
         outlet.bytes + message.size <= max_bytes;
}

}  // namespace

void Subscription::Dispatch() {
  bool is_starved = false;
  for (Place next; tickets_.HasWaiting() && (next = OldestReady()).region >= 0;) {
    const uint32_t slot = outlets_.Next(regions_[next.region].neighbours());
    is_starved = slot == kNoSlot;
    if (is_starved) break;
    Outlet& outlet = outlets_[slot];
    const bool is_paused = outlet.not_before > clock_.now();
    const bool may_send = !is_paused && !(quotas_are_enforced_ && WaitsForQuota(slot, next.region));
    if (may_send) [[likely]] {
      Serve(slot, next);
    } else if (is_paused && std::exchange(outlet.wake_at, outlet.not_before) != outlet.not_before) {
      clock_.At<&Subscription::OfferLater>(outlet.not_before, this, Connection{slot, outlet.openings});
    }
    outlets_.EndTurn(slot, may_send && outlet.is_open && outlet.HasRoom());
  }
  health_.SetStarved(is_starved);
  dispatch_is_due_ = false;
}

void Subscription::OfferLater(Connection connection) {
  if (outlets_[connection.outlet].openings == connection.opening) Offer(connection.outlet);
}

// Its region is -1 if there is none. What a lost region stores waits for it (ARCH-13).
Place Subscription::OldestReady() {
  Place oldest{0, -1};
  for (int region = 0; region < backlog_.regions(); ++region) {
    if (!regions_[region].ServesMessages()) continue;
    const Place next{tickets_.Peek(region), region};
    if (next.position == NumberSet::kNone) continue;
    if (oldest.region < 0 || backlog_[next].publish_time < backlog_[oldest].publish_time) oldest = next;
  }
  return oldest;
}

void Subscription::Serve(uint32_t slot, Place first) {
  const int region = first.region;
  Response* response = stage_.network.NewResponse(outlets_[slot].token);
  const int64_t bytes = Fill(*response, slot, first);
  if (response->deliveries.empty()) [[unlikely]] {
    stage_.network.responses.Return(response);
    return;
  }
  Outlet& outlet = outlets_[slot];
  response->sent = clock_.now();
  CountSent(outlet, *response, bytes);
  ByteQuotaOf(outlet, region).Use(clock_.now(), QuotaBytes(bytes));
  response->from_another_region = outlet.IsClient() && outlet.region != region;
  bool leaves_region = response->from_another_region;
  if (outlet.IsClient()) {
    SendToClient(slot, response, bytes);
  } else {
    leaves_region = SendToEndpoint(outlet, response, region);
  }
  if (leaves_region) meters_.Count(Metric::kCrossRegionBytes, bytes);
}

void Subscription::CountSent(const Outlet& outlet, const Response& response, int64_t bytes) {
  const int64_t count = std::ssize(response.deliveries);
  meters_.Count(Metric::kDeliveries, count);
  meters_.Move(Metric::kOutstanding, count);
  meters_.Count(Metric::kDeliveredBytes, outlet.kind == Outlet::Kind::kExport
                                             ? BillableBytes(count, bytes)
                                             : BillableRequestBytes(count, bytes));
}

// Leases the next message and as many after it as fit, and returns their size.
int64_t Subscription::Fill(Response& response, uint32_t slot, Place place) {
  Outlet& outlet = outlets_[slot];
  const int64_t bytes_before = outlet.bytes;
  const int64_t max_bytes = bytes_before + kMaxResponseBytes;
  do {
    const Message& message = backlog_[place].message;
    const uint32_t ticket = tickets_.Take(place, message);
    if (!IsReachable(message, place.region)) [[unlikely]] {
      tickets_[ticket].state = Ticket::State::kUnreachable;
      unreachable_.push_back(ticket);
    } else {
      Lease(ticket, slot, response);
      if (tickets_[ticket].key != kNoSlot) FillWithKey(response, slot, ticket, max_bytes);
    }
    place.position = tickets_.HasWaiting() ? tickets_.Peek(place.region) : NumberSet::kNone;
  } while (place.position != NumberSet::kNone && Fits(outlet, response, max_bytes, backlog_[place].message));
  return outlet.bytes - bytes_before;
}

// Adds the rest of the batch that this ticket has begun (ORD-15).
void Subscription::FillWithKey(Response& response, uint32_t slot, uint32_t ticket, int64_t max_bytes) {
  for (uint32_t next = keys_.NextInBatch(tickets_[ticket]);
       next != kNoSlot && Fits(outlets_[slot], response, max_bytes, tickets_[next].message) &&
       IsReachable(backlog_[tickets_[next].place()].message, tickets_[next].region);
       next = keys_.NextInBatch(tickets_[ticket])) {
    ticket = next;
    Lease(ticket, slot, response);
  }
  keys_.EndBatch(tickets_[ticket]);
}

bool Subscription::IsReachable(const Message& in_log, int region) const {
  return (in_log.zones & regions_[region].up(Region::Part::kZone)) != 0;
}

void Subscription::Lease(uint32_t slot, uint32_t outlet_slot, Response& response) {
  Ticket& ticket = tickets_[slot];
  Outlet& outlet = outlets_[outlet_slot];
  const Message& message = ticket.message;
  ticket.state = Ticket::State::kLeased;
  ticket.serial = tickets_.NewSerial();
  ticket.outlet = outlet_slot;
  ticket.sent = clock_.now();
  if (ticket.deliveries++ > 0) meters_.Count(Metric::kRedeliveries);
  if (ticket.key != kNoSlot) keys_.CountLeases(ticket.key, 1);
  ++outlet.messages;
  outlet.bytes += message.size;
  SetDeadline(slot, DeadlineOf(outlet));

  const uint64_t luck = luck_key_.Bits(message.luck() + (ticket.deliveries * 0x5851f42d4c957f2dU));
  const int attempt = settings_->dead_letter_policy ? 1 + ticket.counted_failures : 0;
  response.deliveries.emplace_back(message, AckId(slot, ticket.serial), luck, attempt);
  book_.Sent(message);
  stage_.observer.Fold(Step::kDelivered, index_, message);
  if (stage_.observer.is_watched()) [[unlikely]] {
    Tell(Step::kDelivered, ticket, ticket.deadline);
  }
}

// The quota on the bytes that an outlet sends of what this region stores.
QuotaMeter& Subscription::ByteQuotaOf(const Outlet& outlet, int region) {
  using config::Quota;
  if (outlet.IsClient()) {
    return regions_[outlet.region].quota(outlet.kind == Outlet::Kind::kStream ? Quota::kStreamingPull
                                                                              : Quota::kPull);
  }
  if (outlet.kind == Outlet::Kind::kPush) return regions_[region].quota(Quota::kPush);
  return regions_[region].quota(settings_->bigquery_config ? Quota::kBigQuery : Quota::kCloudStorage);
}

// Over a quota, an outlet stays open and pauses (STREAM-6). False if it may send.
bool Subscription::WaitsForQuota(uint32_t slot, int region) {
  Outlet& outlet = outlets_[slot];
  if (outlet.is_in_quota_line) return true;
  const bool has_turn = outlet_with_turn_ == slot;
  if (has_turn) outlet_with_turn_ = kNoSlot;
  const auto waits_for = [&](QuotaMeter& quota) {
    if (quota.AvailableAt(clock_.now()) <= clock_.now() && (has_turn || !quota.HasLine())) return false;
    outlet.is_in_quota_line = true;
    quota.JoinLine(clock_,
                   [this, connection = Connection{slot, outlet.openings}] { OnQuotaTurn(connection); });
    return true;
  };
  return waits_for(ByteQuotaOf(outlet, region)) ||
         (outlet.IsClient() && settings_->enable_exactly_once_delivery &&
          waits_for(regions_[outlet.region].quota(config::Quota::kExactlyOnceMessages)));
}

void Subscription::OnQuotaTurn(Connection connection) {
  Outlet& outlet = outlets_[connection.outlet];
  if (outlet.openings != connection.opening) return;
  outlet.is_in_quota_line = false;
  outlet_with_turn_ = connection.outlet;
  Offer(connection.outlet);
}

void Subscription::SendToClient(uint32_t slot, Response* response, int64_t bytes) {
  Outlet& outlet = outlets_[slot];
  const bool is_stream = outlet.kind == Outlet::Kind::kStream;
  response->ordered = settings_->enable_message_ordering;
  response->exactly_once = settings_->enable_exactly_once_delivery;
  response->assignment = outlet.assignment;
  if (is_stream) {
    outlet.not_before = outlet.bandwidth_paid_at =
        kStreamBandwidth.Spend(outlet.bandwidth_paid_at, clock_.now(), bytes);
  } else {
    Shut(slot);
  }
  const uint64_t luck = response->deliveries.front().luck;
  Duration trip = outlet.link->UsualTrip(config::Call::kDelivery, luck);
  if (response->exactly_once) {
    regions_[outlet.region]
        .quota(config::Quota::kExactlyOnceMessages)
        .Use(clock_.now(), std::ssize(response->deliveries));
    trip = Scaled(trip, stage_.assumptions.exactly_once_latency_factor);
  }
  trip = outlet.link->WithFaults(config::Call::kDelivery, luck, trip);
  if (trip >= kLostTrip) [[unlikely]] {
    for (const Delivery& delivery : response->deliveries) book_.Abandoned(delivery.message);
    response->deliveries.clear();
    response->code = Code::kDeadlineExceeded;
    if (is_stream) {
      stage_.network.responses.Return(response);
    } else {
      clock_.After<&Receiver::OnResponse>(kCallTimeout, outlet.receiver, response);
    }
    return;
  }
  if (response->from_another_region) trip += stage_.network.between_regions();
  outlet.last_arrival = std::max(outlet.last_arrival, clock_.now() + trip);
  clock_.At<&Receiver::OnResponse>(outlet.last_arrival, outlet.receiver, response);
}

// True if it leaves the region.
bool Subscription::SendToEndpoint(Outlet& outlet, Response* response, int region) {
  pacer_->Sent(clock_.now());
  outlet.not_before = pacer_->next_send();
  if (outlet.kind == Outlet::Kind::kExport) {
    for (const Delivery& delivery : response->deliveries) exporter_->Add(delivery);
    stage_.network.responses.Return(response);
    return false;
  }
  const config::PushConfig& push = *settings_->push_config;
  response->authorized = !Lacks(config::Permission::kTokenCreator) && !Lacks(config::Permission::kInvoker);
  response->audience = nullptr;
  if (push.oidc_token)
    response->audience = push.oidc_token->audience.empty() ? &push.push_endpoint : &push.oidc_token->audience;
  return endpoint_->Post(response, region);
}

// A push request or an export's write has finished, with this lease still live.
void Subscription::Pace(const Ticket& ticket, bool succeeded) {
  if (ticket.outlet != push_outlet_) return;
  pacer_->Finished(ticket.sent, clock_.now(), succeeded);
  if (succeeded) last_active_ = clock_.now();
  Outlet& outlet = outlets_[push_outlet_];
  outlet.not_before = pacer_->next_send();
  meters_.Set(Metric::kPushBackoff, pacer_->pause());
  if (outlet.kind != Outlet::Kind::kPush) return;
  outlet.max_messages = pacer_->window();
  meters_.Set(Metric::kPushWindow, pacer_->window());
}

}  // namespace pubsim
