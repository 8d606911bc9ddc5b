#include "model/observe/event_states.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <utility>

#include "model/protocol/message.h"
#include "sim/random.h"

namespace pubsim {
namespace {

using EventState = EventStates::State;

TEST(EventStates, AgreeWithAPlainCountOfHolds) {
  struct Plain {
    EventState state = EventState::kUnseen;
    int holds = 0;
  };
  RandomStream random(RandomKey(5));
  EventStates states;
  std::map<uint64_t, Plain> plain;
  int most_holds = 0;
  for (uint64_t step = 0; step < 100'000; ++step) {
    const auto publisher = static_cast<int>(ToBelow(random.Bits(), 3));
    const uint64_t event = Message::FirstEventOf(publisher) + (step / 500) + ToBelow(random.Bits(), 8);
    auto& [state, holds] = plain[event];
    ASSERT_EQ(states.IsHeld(event), state == EventState::kHeld);
    const double choice = random.Unit();
    if (choice < 0.55 || state < EventState::kSucceeded) {
      ASSERT_EQ(states.Hold(event), state);
      if (state == EventState::kSucceeded) continue;
      state = EventState::kHeld;
      most_holds = std::max(most_holds, ++holds);
    } else if (choice < 0.56) {
      ASSERT_EQ(states.Succeed(event), std::exchange(state, EventState::kSucceeded) == EventState::kHeld);
    } else if (state == EventState::kHeld) {
      ASSERT_EQ(states.Release(event), --holds == 0);
      if (holds == 0) state = EventState::kLost;
    }
  }
  EXPECT_GT(most_holds, 20);  // More than four bits can count.
}

TEST(EventStates, DropOldEventsOnlyUpToOneThatHasNotSucceeded) {
  EventStates states;
  for (uint64_t event = 0; event < 10'000; ++event) {
    states.Hold(event);
    if (event != 5'000) states.Succeed(event);
  }
  EXPECT_TRUE(states.IsFarBehind(4'000));
  EXPECT_FALSE(states.Succeed(4'000));
  EXPECT_FALSE(states.IsFarBehind(6'000));
  EXPECT_TRUE(states.Succeed(5'000));
}

}  // namespace
}  // namespace pubsim
