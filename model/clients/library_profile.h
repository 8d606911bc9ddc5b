// How each client behaves, beyond the settings that a user can change: one row a client, read by the one
// subscriber (replica.h) and the one publisher (publisher.h).
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/config/publisher.h"
#include "sim/backoff.h"
#include "sim/time.h"

namespace pubsim {

// A backoff, and how much of each step is left to chance: 0 for none, 1 for full jitter.
struct RetryWaits {
  Duration Wait(int64_t earlier, double unit) const {
    const Duration step = backoff.Step(earlier);
    const Duration width = std::min(step, spread);
    return Scaled(step, 1 - (jitter * unit)) + Scaled(width, unit) - (width / 2);
  }
  Backoff backoff;
  double jitter = 0;
  Duration spread = 0;  // Or the width of a jitter that is centred on the step.
};

struct SubscriberProfile {
  // What the client does at its own flow-control limit (CLI-4).
  enum class Limit : uint8_t { kServerOnly, kBlockReader, kHoldExcess, kPauseStreams };
  // When a message stops counting towards it (CLI-8).
  enum class SlotFreed : uint8_t { kOnAnswer, kOnReturn, kOnCallDone };
  // When the next message of an ordering key may start (CLI-31).
  enum class KeyFreed : uint8_t { kAtOnce, kOnReturn, kWithLease };
  // When acks, nacks and modacks leave (CLI-23).
  enum class Batching : uint8_t { kAtOnce, kOnTick, kWorker, kAfterFirst };
  // When leases are renewed, and for how long (CLI-15, CLI-16, CLI-54).
  enum class Sweep : uint8_t { kHeartbeat, kBeforeDeadline, kRandom, kRandomWhileHolding, kAfterResponses };
  enum class OnThrow : uint8_t { kNack, kCrash, kNoReply };  // CLI-34

  bool is_library = true;  // Or else a hand-written client.
  Limit limit = Limit::kServerOnly;
  SlotFreed slot_freed = SlotFreed::kOnAnswer;
  KeyFreed key_freed = KeyFreed::kOnReturn;
  Batching batching = Batching::kAtOnce;
  Sweep sweep = Sweep::kHeartbeat;
  OnThrow on_throw = OnThrow::kNack;

  Duration first_sweep = 0;
  double percentile = 0;                   // CLI-12; 0 for a client that learns nothing.
  bool samples_nacks = false;              // CLI-13
  bool rounds_samples_down = false;        // CLI-13
  bool seeds_histogram = false;            // CLI-14
  bool learns_at_sweeps = false;           // CLI-15
  bool learns_lazily = false;              // CLI-15: only when the samples have doubled, or grown by 100.
  bool walks_newest_buckets = false;       // CLI-15
  bool max_period_wins = false;            // CLI-17, CLI-26
  bool stream_deadline_is_period = false;  // CLI-9
  bool sends_receipts = false;             // CLI-10
  bool ends_lease_exactly = false;         // CLI-19
  bool skips_stale_work = false;           // CLI-22
  bool waits_for_receipt = false;          // CLI-10: even without exactly-once.
  bool renews_after_refusal = false;       // CLI-30
  bool one_call_at_a_time = false;         // CLI-23
  int64_t ids_per_call = 1'000;            // CLI-24
  bool retries_unavailable = false;        // CLI-25
  bool stops_when_retries_end = false;     // CLI-25
  RetryWaits exactly_once_retry = {{100 * kMillisecond, 2, 10 * kSecond}};  // CLI-29
  Duration exactly_once_retry_limit = kNever;
  int exactly_once_modack_tries = 1'000'000;
  bool nacks_running_work = true;                             // CLI-35
  bool nacks_behind_keys = true;                              // CLI-35
  bool nacks_unadmitted_on_drain = false;                     // CLI-35
  RetryWaits reconnect = {{100 * kMillisecond, 2, kSecond}};  // CLI-37
  int free_reconnects = 1;                                    // So many in a row take no wait.
  int reconnects_per_wait = 1;                                // So many follow each wait.
  bool silence_spares_wait = false;  // CLI-37: none for a stream that had been silent for long.
  bool keeps_client_id = true;       // CLI-40
};

struct PublisherProfile {
  // When a batch fails whose next attempt would come too late (CLI-48).
  enum class GivesUp : uint8_t { kAtOnce, kAtTimeout, kAfterBackoff };

  bool is_library = true;
  GivesUp gives_up = GivesUp::kAtOnce;
  int64_t most_messages = 1'000;  // CLI-42
  int64_t most_bytes = 10 * config::kMegabyte;
  int64_t batch_shortfall = 0;                   // CLI-41: a batch is full this many short of its setting.
  int64_t calls_in_flight = config::kUnlimited;  // CLI-43
  bool timer_skips_busy_key = false;             // CLI-49
  bool grows_behind_busy_key = false;            // CLI-49
  bool refusal_pauses_key = true;                // CLI-50
};

SubscriberProfile SubscriberProfileOf(config::Client client);
PublisherProfile PublisherProfileOf(config::Client client);

}  // namespace pubsim
