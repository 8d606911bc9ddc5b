// Carries calls between clients and the service.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "model/config/cluster.h"
#include "model/config/faults.h"
#include "model/protocol/calls.h"
#include "model/protocol/disturbance.h"
#include "sim/clock.h"
#include "sim/random.h"
#include "sim/sampler.h"
#include "sim/slab.h"

namespace pubsim {

// The time that a lost call takes.
inline constexpr Duration kLostTrip = kNever;
// How long a Pull, an ack or a modack is waited for (CLI-25).
inline constexpr Duration kCallTimeout = 60 * kSecond;

class Network {
 public:
  Network(Clock& clock, const config::Latency& latency)
      : clock_(clock), trip_(latency.network), between_regions_(latency.between_regions) {}

  Duration between_regions() const { return between_regions_; }
  int64_t Footprint() const;

  // Empty, and otherwise as a new one.
  Response* NewResponse(uint64_t token, Code code = Code::kOk) {
    Response* response = responses.Take();
    response->deliveries.clear();
    response->token = token;
    response->code = code;
    return response;
  }

  // Takes a publish one step further, after `delay`. If that is past its deadline, the caller is told so
  // then, and a copy goes on without it: this is how a lost reply makes a duplicate (PUB-4).
  template <auto Method, class Target>
  void Relay(PublishCall* call, Duration delay, Target* target) {
    if (clock_.now() + delay >= call->deadline) [[unlikely]] {
      call = Orphan(call);
    }
    if (delay >= kLostTrip) [[unlikely]] {
      publishes.Return(call);
      return;
    }
    clock_.After<Method>(delay, target, call);
  }
  void Reply(PublishCall* call, Code code, Duration extra = 0);

  void Send(LeaseCall* call, SubscriptionService* service);
  void Reply(LeaseCall* call);

  Pool<PublishCall> publishes;
  Pool<PullCall> pulls;
  Pool<Response> responses;
  Pool<LeaseCall> answers;

 private:
  friend class Link;

  [[gnu::noinline]] PublishCall* Orphan(PublishCall* call);

  Clock& clock_;
  Sampler trip_;
  Duration between_regions_;
};

// The way between one group of clients and the service, with the network faults on it.
class Link {
 public:
  Link(const Network& network, RandomKey key, int region);

  int region() const { return region_; }
  Disturbances& faults() { return faults_; }

  // One trip of a call, or kLostTrip.
  Duration Trip(config::Call call, uint64_t luck) const {
    return WithFaults(call, luck, UsualTrip(call, luck));
  }
  Duration UsualTrip(config::Call call, uint64_t luck) const {
    return network_.trip_(keys_[static_cast<size_t>(call)].Bits(luck));
  }
  Duration WithFaults(config::Call call, uint64_t luck, Duration trip) const {
    return faults_.empty() ? trip : Disturb(call, luck, trip);
  }
  // One trip of something that no fault names: a stream's opening, or the reply to an ack.
  Duration QuietTrip(uint64_t luck) const { return network_.trip_(keys_.back().Bits(luck)); }

 private:
  [[gnu::noinline]] Duration Disturb(config::Call call, uint64_t luck, Duration trip) const;

  const Network& network_;
  Disturbances faults_;
  std::array<RandomKey, config::kCallCount + 1> keys_;
  int region_;
};

}  // namespace pubsim
