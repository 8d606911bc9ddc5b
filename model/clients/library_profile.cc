#include "model/clients/library_profile.h"

namespace pubsim {

SubscriberProfile SubscriberProfileOf(config::Client client) {
  using Profile = SubscriberProfile;
  switch (client) {
    case config::Client::kJava:
      return {.limit = Profile::Limit::kBlockReader,
              .batching = Profile::Batching::kOnTick,
              .sweep = Profile::Sweep::kBeforeDeadline,
              .first_sweep = 100 * kMillisecond,
              .percentile = 0.999,
              .seeds_histogram = true,
              .learns_at_sweeps = true,
              .max_period_wins = true,
              .sends_receipts = true,
              .ends_lease_exactly = true,
              .skips_stale_work = true,
              .retries_unavailable = true,
              .reconnect = {{100 * kMillisecond, 2, 10 * kSecond}},
              .free_reconnects = 0};
    case config::Client::kGoV1:
    case config::Client::kGoV2:
      return {.limit = Profile::Limit::kBlockReader,
              .slot_freed = Profile::SlotFreed::kOnReturn,
              .batching = Profile::Batching::kOnTick,
              .sweep = Profile::Sweep::kBeforeDeadline,
              .on_throw = Profile::OnThrow::kCrash,
              .first_sweep = 5 * kSecond,
              .percentile = 0.99,
              .samples_nacks = true,
              .rounds_samples_down = true,
              .sends_receipts = true,
              .renews_after_refusal = true,
              .one_call_at_a_time = true,
              .ids_per_call = 2'500,
              .exactly_once_retry = {{kSecond, 2, 64 * kSecond}, 1},
              .exactly_once_retry_limit = 600 * kSecond,
              .exactly_once_modack_tries = 4,
              .nacks_unadmitted_on_drain = true,
              .reconnect = {{kSecond, 2, 30 * kSecond}, 1},
              .free_reconnects = 0,
              .silence_spares_wait = true};
    case config::Client::kPython:
      return {.limit = Profile::Limit::kHoldExcess,
              .slot_freed = Profile::SlotFreed::kOnCallDone,
              .key_freed = Profile::KeyFreed::kWithLease,
              .batching = Profile::Batching::kWorker,
              .sweep = Profile::Sweep::kRandom,
              .percentile = 0.99,
              .learns_at_sweeps = true,
              .learns_lazily = true,
              .sends_receipts = true,
              .waits_for_receipt = true,
              .one_call_at_a_time = true,
              .retries_unavailable = true,
              .stops_when_retries_end = true,
              .exactly_once_retry = {{kSecond, 2, 600 * kSecond}, 1},
              .nacks_running_work = false,
              .nacks_behind_keys = false,
              .reconnect = {{10 * kSecond, 1, 10 * kSecond}},
              .free_reconnects = 5,
              .reconnects_per_wait = 5};
    case config::Client::kNode:
      return {.limit = Profile::Limit::kPauseStreams,
              .slot_freed = Profile::SlotFreed::kOnCallDone,
              .key_freed = Profile::KeyFreed::kAtOnce,
              .batching = Profile::Batching::kAfterFirst,
              .sweep = Profile::Sweep::kRandomWhileHolding,
              .on_throw = Profile::OnThrow::kNoReply,
              .percentile = 0.99,
              .walks_newest_buckets = true,
              .max_period_wins = true,
              .stream_deadline_is_period = true,
              .sends_receipts = true,
              .ids_per_call = 2'999,
              .retries_unavailable = true,
              .exactly_once_retry = {{kSecond, 2, 64 * kSecond}, 0, kSecond},
              .exactly_once_retry_limit = 600 * kSecond,
              .exactly_once_modack_tries = 3,
              .reconnect = {{100 * kMillisecond, 2, 60 * kSecond}, 0, kSecond},
              .free_reconnects = 0,
              .keeps_client_id = false};
    case config::Client::kCpp:
      return {.sweep = Profile::Sweep::kAfterResponses,
              .first_sweep = 8 * kSecond,
              .stream_deadline_is_period = true,
              .reconnect = {{100 * kMillisecond, 2, 60 * kSecond}}};
    case config::Client::kHttp:
      return {.is_library = false, .key_freed = Profile::KeyFreed::kAtOnce};
    default:
      return {.is_library = false};
  }
}

PublisherProfile PublisherProfileOf(config::Client client) {
  using GivesUp = PublisherProfile::GivesUp;
  switch (client) {
    case config::Client::kJava:
      return {.most_messages = config::kUnlimited,
              .most_bytes = config::kUnlimited,
              .timer_skips_busy_key = true};
    case config::Client::kGoV1:
    case config::Client::kGoV2:
      // 25 calls for each of four assumed processors.
      return {.gives_up = GivesUp::kAtTimeout, .calls_in_flight = 100};
    case config::Client::kPython:
      return {.most_messages = config::kUnlimited, .batch_shortfall = 1, .refusal_pauses_key = false};
    case config::Client::kNode:
      return {.gives_up = GivesUp::kAfterBackoff,
              .most_bytes = 9 * config::kMebibyte,
              .timer_skips_busy_key = true,
              .grows_behind_busy_key = true};
    case config::Client::kCpp:
      return {.gives_up = GivesUp::kAtTimeout};
    default:
      return {.is_library = false, .refusal_pauses_key = false};
  }
}

}  // namespace pubsim
