#include "model/observe/event_states.h"

#include <algorithm>

#include "model/protocol/message.h"

namespace pubsim {

bool EventStates::Release(uint64_t event) {
  const Digit digit = DigitOf(event);
  if (digit.value() == kHeldOnce) {
    digit.Add(kLost - kHeldOnce);
    return true;
  }
  const auto further = digit.value() == kMostHeld ? further_holds_.find(event) : further_holds_.end();
  if (further == further_holds_.end()) {
    digit.Add(-uint64_t{1});
  } else if (--further->second == 0) {
    further_holds_.erase(further);
  }
  return false;
}

uint64_t& EventStates::FindWord(uint64_t event) {
  const int publisher = Message::PublisherOf(event);
  if (first_publisher_ < 0) first_publisher_ = publisher;
  latest_ = publisher == first_publisher_ ? &first_words_ : &other_words_[publisher];
  Words& words = *latest_;
  if (words.end_number() == 0) words.Restart(Message::FirstEventOf(publisher) / kEventsPerWord);

  const uint64_t number = event / kEventsPerWord;
  if (number < words.first_number()) return all_succeeded_;
  if (number >= words.end_number()) {
    while (!words.empty() && words.front() == all_succeeded_) words.PopFront();
    // A busy subscription takes several at once, so as to come here less often.
    const uint64_t last = number + std::min<uint64_t>(words.size(), 32);
    while (words.end_number() <= last) words.PushBack(0);
  }
  return words[number];
}

}  // namespace pubsim
