#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "sim/ring.h"

namespace pubsim {

// A set of numbers that mostly rise, at one bit for each between its least and its greatest.
class NumberSet {
 public:
  static constexpr uint64_t kNone = ~uint64_t{0};
  static constexpr uint64_t kBlock = 64;  // So many numbers in a row share a word.

  bool Contains(uint64_t number) const {
    const uint64_t word = number / kBlock;
    return words_.Spans(word) && ((words_[word] >> (number % kBlock)) & 1) != 0;
  }

  // These two return whether the number is the only one of its block.
  bool Insert(uint64_t number) {
    const uint64_t word = number / kBlock;
    if (!words_.Spans(word)) [[unlikely]] {
      Widen(word);
    }
    return std::exchange(words_[word], words_[word] | BitOf(number)) == 0;
  }
  // The number must be in the set.
  bool Erase(uint64_t number) {
    uint64_t& word = words_[number / kBlock];
    word ^= BitOf(number);
    if (word != 0) return false;
    while (!words_.empty() && words_.front() == 0) words_.PopFront();
    return true;
  }

  uint64_t Least() const {
    return words_.empty() ? kNone : (words_.first_number() * kBlock) + std::countr_zero(words_.front());
  }

  // The least member that is at least `from`, or kNone.
  uint64_t NextFrom(uint64_t from) const {
    from = std::max(from, words_.first_number() * kBlock);
    for (uint64_t word = from / kBlock; word < words_.end_number(); ++word, from = word * kBlock) {
      const uint64_t rest = words_[word] >> (from % kBlock);
      if (rest != 0) return from + std::countr_zero(rest);
    }
    return kNone;
  }

  template <class Visit>
  void ForEach(Visit visit) const {
    for (uint64_t number = Least(); number != kNone; number = NextFrom(number + 1)) visit(number);
  }

 private:
  static uint64_t BitOf(uint64_t number) { return uint64_t{1} << (number % kBlock); }

  [[gnu::noinline]] void Widen(uint64_t word) {
    if (words_.empty()) words_.Restart(word);
    while (word >= words_.end_number()) words_.PushBack(0);
    while (word < words_.first_number()) words_.PushFront(0);
  }

  Ring<uint64_t> words_;  // The front one is never 0.
};

}  // namespace pubsim
