#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

#include "model/broker/backlog.h"
#include "model/broker/ticket.h"
#include "model/config/cluster.h"
#include "sim/number_set.h"
#include "sim/slab.h"

namespace pubsim {

// A subscription's tickets, and which message goes out next (LEASE-14). Messages that were never sent need no
// ticket: a cursor in each region's log stands for them all.
class ReadyQueue {
 public:
  ReadyQueue(const Backlog& backlog, config::Redelivery redelivery);

  Ticket& operator[](uint32_t slot) { return tickets_[slot]; }
  const Ticket& operator[](uint32_t slot) const { return tickets_[slot]; }
  uint32_t extent() const { return tickets_.extent(); }

  int64_t footprint() const { return tickets_.footprint(); }

  uint64_t NewSerial() { return next_serial_++; }
  // The ticket that an ack id belongs to, though its lease may have ended; or none, once that is settled.
  const Ticket* Find(AckId ack_id) const {
    const Ticket& ticket = tickets_[ack_id.slot()];
    return ticket.state != Ticket::State::kFree && ack_id.serial() >= ticket.first_serial ? &ticket : nullptr;
  }
  // Makes the ack ids given out so far void.
  void Disown(Ticket& ticket) const { ticket.first_serial = next_serial_; }

  // Gives a message a ticket, out of turn if the cursor has not reached it.
  uint32_t Issue(Place place, const Message& message) {
    Part& part = parts_[place.region];
    const uint32_t slot = tickets_.Add();
    ++issued_;
    Overwrite(tickets_[slot], place, message, next_serial_, part.sent_before.Contains(place.position));
    if (place.position < part.cursor) [[unlikely]] {
      index_.clear();
    } else {
      part.cursor = place.position + 1;
    }
    return slot;
  }
  void Retire(uint32_t slot) {
    tickets_[slot].state = Ticket::State::kFree;
    tickets_.Remove(slot);
    --issued_;
  }
  // Of an unsettled message, or kNoSlot. For the rare paths, which mostly ask in rising order.
  uint32_t TicketOf(Place place);

  void MakeReady(uint32_t slot);
  // A cheap test that Peek may find something.
  bool HasWaiting() const { return backlog_.size() > issued_ || entries_ > 0; }
  // The next message of this region, or NumberSet::kNone.
  TopicLog::Position Peek(int region) {
    Part& part = parts_[region];
    const bool has_unsent = backlog_.Contains({part.cursor, region}) || SkipSettled(region);
    if (!part.ready.empty() && IsTicketNext(part)) [[unlikely]] {
      return part.ready.top().position;
    }
    return has_unsent ? part.cursor : NumberSet::kNone;
  }
  // The ticket of the message that Peek has just named.
  uint32_t Take(Place place, const Message& message) {
    Part& part = parts_[place.region];
    if (place.position == part.cursor) [[likely]] {
      return Issue(place, message);
    }
    const uint32_t slot = part.ready.top().slot;
    part.ready.pop();
    --entries_;
    return slot;
  }

  // For a seek, once every ticket is retired: starts again from the oldest.
  void Rewind();
  void MarkSentBefore(Place place) { parts_[place.region].sent_before.Insert(place.position); }
  // As a message that has no deliveries on a ticket is settled, and as any comes back.
  void NoteUnsent(Place place);
  void NoteReplayed(Place place);

 private:
  struct Entry {
    TopicLog::Position rank;  // It goes ahead of the unsent messages from here on.
    uint64_t turn;
    TopicLog::Position position;
    uint32_t slot;
    auto operator<=>(const Entry&) const = default;
  };
  struct Part {
    TopicLog::Position cursor = 0;  // Each unsettled message before it has a ticket.
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> ready;
    NumberSet sent_before;  // Messages that a seek took the ticket from, or brought back.
    NumberSet settled_unsent;
  };

  [[gnu::noinline]] bool SkipSettled(int region);
  [[gnu::noinline]] bool IsTicketNext(Part& part);

  const Backlog& backlog_;
  Slab<Ticket> tickets_;
  std::vector<Part> parts_;
  int64_t issued_ = 0;
  int64_t entries_ = 0;  // In all the heaps.
  uint64_t next_serial_ = 0;
  uint64_t next_turn_ = 0;
  config::Redelivery redelivery_;
  std::vector<std::pair<Place, uint32_t>> index_;  // For TicketOf: sorted, and built only when it misses.
};

}  // namespace pubsim
