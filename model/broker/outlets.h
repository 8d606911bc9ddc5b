#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "model/broker/quota_meter.h"
#include "model/protocol/calls.h"
#include "sim/prefetch.h"
#include "sim/slab.h"

namespace pubsim {

// A way out of a subscription, with its own flow control (STREAM-1).
struct alignas(64) Outlet {  // So that an ack touches one cache line, and a delivery two.
  enum class Kind : uint8_t { kStream, kPull, kPush, kExport, kRedrive };

  bool HasRoom() const { return messages < max_messages && bytes < max_bytes; }
  bool IsClient() const { return kind == Kind::kStream || kind == Kind::kPull; }
  bool IsInLine() const { return next_in_line != kNoSlot; }
  void SetPerResponse(int64_t most) {
    per_response = static_cast<int32_t>(std::min<int64_t>(most, INT32_MAX));
  }

  int64_t messages = 0;  // Outstanding.
  int64_t bytes = 0;
  int64_t max_messages = config::kUnlimited;
  int64_t max_bytes = config::kUnlimited;
  Time not_before = 0;
  Duration deadline = 0;  // 0: the subscription's.
  uint32_t next_in_line = kNoSlot;
  int32_t per_response = 1;
  int region = 0;
  Kind kind = Kind::kStream;
  bool is_open = false;
  bool is_retired : 1 = false;  // Its slot is freed when its last lease ends.
  bool is_in_quota_line : 1 = false;
  uint8_t router = 0;

  Time last_arrival = 0;  // A stream never reorders.
  Time bandwidth_paid_at = RateLimit::kFull;
  Receiver* receiver = nullptr;
  Link* link = nullptr;
  uint64_t token = 0;
  Time wake_at = -1;
  Assignment assignment;
  uint32_t openings = 0;  // Tells timers of an earlier connection apart.
  int32_t number = -1;    // For transitions.
};

// A subscription's outlets. Those with room take turns (STREAM-11).
class Outlets {
 public:
  explicit Outlets(int regions) : last_in_line_(regions, kNoSlot) {}

  Outlet& operator[](uint32_t slot) { return outlets_[slot]; }
  uint32_t extent() const { return outlets_.extent(); }

  uint32_t Add(Outlet::Kind kind, int region);
  void Retire(uint32_t slot);

  // Puts it in line, if it is open and has room.
  bool Queue(uint32_t slot) {
    Outlet& outlet = outlets_[slot];
    if (outlet.IsInLine() || !outlet.is_open || !outlet.HasRoom()) return false;
    const uint32_t before = std::exchange(last_in_line_[outlet.region], slot);
    outlet.next_in_line = before == kNoSlot ? slot : std::exchange(outlets_[before].next_in_line, slot);
    return true;
  }

  // The first in line in the first of these regions that has one (ARCH-11), or kNoSlot.
  uint32_t Next(const std::vector<int>& regions) {
    for (const int region : regions) {
      while (last_in_line_[region] != kNoSlot) {
        const uint32_t slot = outlets_[last_in_line_[region]].next_in_line;
        if (outlets_[slot].is_open && outlets_[slot].HasRoom()) [[likely]] {
          return slot;
        }
        EndTurn(slot, false);
        FreeIfUnused(slot);
      }
    }
    return kNoSlot;
  }

  // Of the first in line.
  void EndTurn(uint32_t slot, bool goes_again) {
    Outlet& outlet = outlets_[slot];
    uint32_t& last = last_in_line_[outlet.region];
    Prefetch<2>(&outlets_[outlet.next_in_line]);
    if (goes_again) {
      last = slot;
    } else {
      outlets_[last].next_in_line = outlet.next_in_line;
      outlet.next_in_line = kNoSlot;
      if (last == slot) last = kNoSlot;
    }
  }

  void FreeIfUnused(uint32_t slot) {
    Outlet& outlet = outlets_[slot];
    if (!outlet.is_retired || outlet.IsInLine() || outlet.messages > 0) return;
    outlet.is_retired = false;
    outlets_.Remove(slot);
  }

 private:
  Slab<Outlet> outlets_;
  std::vector<uint32_t> last_in_line_;  // By region. Each line is a circle.
  int32_t streams_ = 0;
};

}  // namespace pubsim
