#pragma once

#include <cstdint>
#include <utility>

#include "model/observe/transition.h"
#include "model/protocol/calls.h"
#include "sim/slab.h"
#include "sim/time.h"

namespace pubsim {

// HTTP statuses that an endpoint answers with.
inline constexpr uint16_t kNoContent = 204;
inline constexpr uint16_t kUnauthorized = 401;
inline constexpr uint16_t kForbidden = 403;
inline constexpr uint16_t kTooManyRequests = 429;
inline constexpr uint16_t kInternalServerError = 500;
inline constexpr uint16_t kServiceUnavailable = 503;

// One delivery that a replica has read. It is kept until its handler is done with it and its lease is no
// longer renewed.
struct alignas(32) Job {  // So that it lies in two cache lines.
  enum class Phase : uint8_t {
    kFree,
    kAwaitingReceipt,  // CLI-28
    kQueued,           // For the client's flow control, its key, or a handler.
    kComputing,
    kWorking,
    kCalling,
    kPublishing,
    kDone,
  };

  Job() = default;
  Job(const Delivery& read, const Response& response, Time now, uint32_t on_stream)
      : delivery(read),
        sent(response.sent),
        received(now),
        stream(static_cast<uint16_t>(on_stream)),
        phase(Phase::kAwaitingReceipt),
        from_another_region(response.from_another_region) {}

  bool IsRunning() const { return phase >= Phase::kComputing && phase <= Phase::kPublishing; }

  [[no_unique_address]] Delivery delivery;
  uint32_t next = kNoSlot;  // In its queue, or its batch.
  Time sent = 0;
  Time received = 0;
  Time lease_start = 0;  // CLI-18; kNever until its clock starts.
  // While it waits for a handler, since when. Then when its time is up, by a clock that a pause stops.
  Time due = 0;
  uint32_t steps = 0;  // Of a batch's first job: calls made, and then publishes awaited.
  uint16_t stream = 0;
  uint16_t http_status = kInternalServerError;  // Should it fail.
  Phase phase = Phase::kFree;
  RunOutcome outcome = RunOutcome::kSucceeded;
  bool is_leased : 1 = false;
  bool holds_slot = false;
  bool from_another_region : 1 = false;
  bool holds_key : 1 = false;
  bool is_answered : 1 = false;
  bool awaits_reply : 1 = false;  // To its answer.
  bool chokes : 1 = false;
};

// Jobs in line, linked through `next`.
class JobQueue {
 public:
  bool empty() const { return size_ == 0; }
  int64_t size() const { return size_; }
  uint32_t front() const { return first_; }

  void Push(Slab<Job>& jobs, uint32_t slot) {
    (size_++ == 0 ? first_ : jobs[last_].next) = slot;
    last_ = slot;
  }
  uint32_t Pop(Slab<Job>& jobs) {
    --size_;
    return std::exchange(first_, std::exchange(jobs[first_].next, kNoSlot));
  }

 private:
  uint32_t first_ = kNoSlot;
  uint32_t last_ = kNoSlot;
  uint32_t size_ = 0;
};

}  // namespace pubsim
