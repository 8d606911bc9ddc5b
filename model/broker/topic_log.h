#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "model/protocol/attributes.h"
#include "model/protocol/message.h"
#include "sim/clock.h"
#include "sim/number_set.h"
#include "sim/prefetch.h"
#include "sim/ring.h"

namespace pubsim {

struct StoredMessage {
  Message message;
  Time publish_time;
};
static_assert(sizeof(StoredMessage) == 32);

// The messages of one topic in one region, each stored once however many subscriptions want it. A chunk of
// them is freed when nothing holds it and no seek could want it, so one stuck message keeps only its own.
class TopicLog {
 public:
  using Position = uint64_t;

  Position end() const { return end_; }
  int64_t footprint() const { return live_chunks_ * static_cast<int64_t>(sizeof(Chunk)); }

  Position Append(const Message& message, Time now, const DeadLetterSource& source) {
    if (end_ % kChunkSize == 0) [[unlikely]] {
      AddChunk(now);
    }
    (*this)[end_] = {message, now};
    Prefetch<3>(&(*this)[end_]);
    if (source.subscription >= 0) [[unlikely]] {
      std::vector<DeadLetterSource>& sources = shelves_.back().chunk->sources;
      sources.resize(end_ % kChunkSize);
      sources.push_back(source);
    }
    return end_++;
  }

  // The message must not have been freed.
  StoredMessage& operator[](Position position) {
    return shelves_[position / kChunkSize].chunk->messages[position % kChunkSize];
  }
  DeadLetterSource SourceOf(Position position) const;
  // The first position from this one that has not been freed, or end().
  Position NextKept(Position position) const;

  template <class Visit>
  void ForEach(Position from, Visit visit) {
    for (Position at = NextKept(from); at < end_; at = NextKept(at + 1)) visit(at, (*this)[at]);
  }

  void Hold(Position position) { ++shelves_[position / kChunkSize].holds; }
  void Release(Position position) {
    if (--shelves_[position / kChunkSize].holds == 0) MarkIdle(position / kChunkSize);
  }
  // For retention and for snapshots.
  void KeepAtLeastFor(Duration age) { keep_for_ = std::max(keep_for_, age); }
  void KeepFrom(Position position) { keep_from_ = position; }

 private:
  static constexpr uint64_t kChunkSize = 8 * NumberSet::kBlock;
  struct Chunk {
    std::array<StoredMessage, kChunkSize> messages;
    std::vector<DeadLetterSource> sources;
  };
  struct Shelf {
    std::unique_ptr<Chunk> chunk;
    uint32_t holds = 0;
    bool is_listed_idle = false;
  };

  [[gnu::noinline]] void AddChunk(Time now);
  [[gnu::noinline]] void MarkIdle(uint64_t chunk);

  Ring<Shelf> shelves_;
  Position end_ = 0;
  Ring<uint64_t> idle_;
  Duration keep_for_ = 0;
  Position keep_from_ = ~Position{0};
  int64_t live_chunks_ = 0;
};

// Visits each message of a log as it reaches an age, with one timer. It passes over those already freed.
class LogFollower {
 public:
  using Visit = std::function<void(TopicLog::Position, const StoredMessage&)>;
  // Starts with the oldest message that the log still has.
  LogFollower(Clock& clock, TopicLog& log, Duration age, Visit visit);

  // After each append.
  void Follow() {
    if (!is_waiting_) Advance();
  }
  // Everything before this has been visited.
  TopicLog::Position position() const { return position_; }
  void SetAge(Duration age);

 private:
  void Advance();
  void OnTimer(Time due);

  Clock& clock_;
  TopicLog& log_;
  Duration age_;
  Visit visit_;
  TopicLog::Position position_ = 0;
  bool is_waiting_ = false;
  Time due_ = 0;
};

}  // namespace pubsim
