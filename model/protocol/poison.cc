#include "model/protocol/poison.h"

#include <algorithm>

namespace pubsim {

uint8_t Poison::Add(uint8_t mark, const config::Fault& fault) {
  Faults faults = marks_[mark];
  faults.insert(std::ranges::upper_bound(faults, &fault), &fault);
  const auto known = std::ranges::find(marks_, faults) - marks_.begin();
  if (known > config::kMaxPoisonFaults) {
    ran_out_of_marks_ = true;
    return mark;
  }
  if (known == std::ssize(marks_)) marks_.push_back(std::move(faults));
  return static_cast<uint8_t>(known);
}

bool Poison::Has(uint8_t mark, const config::Fault& fault) const {
  return std::ranges::count(marks_[mark], &fault) > 0;
}

int64_t Poison::FailingRuns(uint8_t mark, std::string_view consumer) const {
  int64_t runs = 0;
  for (const config::Fault* fault : marks_[mark]) {
    if (fault->consumer.empty() || fault->consumer == consumer) runs = std::max(runs, fault->fails);
  }
  return runs;
}

bool Poison::IsPoisonTo(uint8_t mark, const config::Subscription& subscription) const {
  return std::ranges::any_of(marks_[mark], [&](const config::Fault* fault) {
    return fault->consumer.empty() ||
           scenario_.consumers[config::IndexOf(scenario_.consumers, fault->consumer)].subscription ==
               subscription.name;
  });
}

bool Poison::Chokes(const Message& message, int subscription, std::string_view consumer) {
  const int64_t runs = FailingRuns(message.poison, consumer);
  return runs >= config::kUnlimited || (runs > 0 && ++runs_[{subscription, message.event()}] <= runs);
}

}  // namespace pubsim
