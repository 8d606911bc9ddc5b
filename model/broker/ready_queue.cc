#include "model/broker/ready_queue.h"

#include <algorithm>

namespace pubsim {

ReadyQueue::ReadyQueue(const Backlog& backlog, config::Redelivery redelivery)
    : backlog_(backlog), parts_(backlog.regions()), redelivery_(redelivery) {}

uint32_t ReadyQueue::TicketOf(Place place) {
  if (place.position >= parts_[place.region].cursor) return kNoSlot;
  const auto look_up = [&] { return std::ranges::lower_bound(index_, std::pair(place, uint32_t{0})); };
  if (const auto found = look_up(); found != index_.end() && found->first == place) return found->second;
  index_.clear();
  for (uint32_t slot = 0; slot < extent(); ++slot) {
    if (tickets_[slot].state != Ticket::State::kFree) index_.emplace_back(tickets_[slot].place(), slot);
  }
  std::ranges::sort(index_);
  return look_up()->second;
}

void ReadyQueue::MakeReady(uint32_t slot) {
  Ticket& ticket = tickets_[slot];
  ticket.state = Ticket::State::kReady;
  const bool goes_to_back = redelivery_ == config::Redelivery::kBackOfQueue && ticket.deliveries > 0;
  const TopicLog::Position rank = goes_to_back ? backlog_.log(ticket.region).end() : ticket.position;
  ++entries_;
  parts_[ticket.region].ready.push({rank, next_turn_++, ticket.position, slot});
}

// Moves the cursor on to an unsettled message. False if it got to the end of the log.
bool ReadyQueue::SkipSettled(int region) {
  TopicLog::Position& cursor = parts_[region].cursor;
  const TopicLog::Position end = backlog_.log(region).end();
  cursor = std::min(backlog_.unsettled(region).NextFrom(cursor), end);
  return cursor < end;
}

// Entries stay in the heap when a late ack settles their message, and are thrown out here.
bool ReadyQueue::IsTicketNext(Part& part) {
  for (; !part.ready.empty(); part.ready.pop(), --entries_) {
    const Entry& entry = part.ready.top();
    const Ticket& ticket = tickets_[entry.slot];
    if (ticket.state == Ticket::State::kReady && ticket.position == entry.position &&
        &parts_[ticket.region] == &part) {
      return entry.rank <= part.cursor;
    }
  }
  return false;
}

void ReadyQueue::NoteUnsent(Place place) { parts_[place.region].settled_unsent.Insert(place.position); }

void ReadyQueue::NoteReplayed(Place place) {
  NumberSet& unsent = parts_[place.region].settled_unsent;
  if (unsent.Contains(place.position)) {
    unsent.Erase(place.position);
  } else {
    MarkSentBefore(place);
  }
}

void ReadyQueue::Rewind() {
  for (Part& part : parts_) {
    part.cursor = 0;
    part.ready = {};
  }
  entries_ = 0;
  index_.clear();
}

}  // namespace pubsim
