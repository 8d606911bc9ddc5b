#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace pubsim {

// A queue whose elements keep their number as the front moves on. Unlike std::deque it allocates nothing
// while empty, or once it has reached its working size.
template <class T>
class Ring {
 public:
  bool empty() const { return first_ == end_; }
  size_t size() const { return end_ - first_; }
  uint64_t first_number() const { return first_; }
  uint64_t end_number() const { return end_; }
  bool Spans(uint64_t number) const { return number >= first_ && number < end_; }

  T& operator[](uint64_t number) { return cells_[number & mask_]; }
  const T& operator[](uint64_t number) const { return cells_[number & mask_]; }
  T& front() { return (*this)[first_]; }
  const T& front() const { return (*this)[first_]; }
  T& back() { return (*this)[end_ - 1]; }

  void PushBack(T value) {
    Reserve();
    (*this)[end_++] = std::move(value);
  }
  void PushFront(T value) {
    Reserve();
    (*this)[--first_] = std::move(value);
  }
  T PopFront() { return std::move((*this)[first_++]); }

  // Empties it. The next element pushed at the back gets this number.
  void Restart(uint64_t number = 0) { first_ = end_ = number; }

 private:
  void Reserve() {
    if (size() == mask_ + 1) [[unlikely]] {
      Grow();
    }
  }

  [[gnu::noinline, gnu::cold]] void Grow() {
    const uint64_t capacity = std::max<uint64_t>(2, 2 * size());
    // Cells are not cleared, so a long ring takes memory only as it fills.
    Cells cells = std::make_unique_for_overwrite<T[]>(capacity);  // NOLINT(*-avoid-c-arrays)
    for (uint64_t number = first_; number != end_; ++number) {
      cells[number & (capacity - 1)] = std::move((*this)[number]);
    }
    cells_ = std::move(cells);
    mask_ = capacity - 1;
  }

  using Cells = std::unique_ptr<T[]>;  // NOLINT(*-avoid-c-arrays)
  Cells cells_;
  uint64_t mask_ = ~uint64_t{0};  // The capacity, less one.
  uint64_t first_ = 0;
  uint64_t end_ = 0;
};

}  // namespace pubsim
