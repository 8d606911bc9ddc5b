// Two ways to reuse records without going to the allocator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "sim/prefetch.h"

namespace pubsim {

inline constexpr uint32_t kNoSlot = ~uint32_t{0};

// Builds a record where it lies. Assigning one would put it together on the stack, and reading that back in
// wider pieces stalls the processor.
template <class T, class... Arguments>
void Overwrite(T& record, const Arguments&... arguments) {
  static_assert(std::is_trivially_destructible_v<T>);
  std::construct_at(&record, arguments...);
}

// Records named by a small number. Adding one may move the others.
template <class T>
class Slab {
 public:
  // The record is as its last user left it.
  uint32_t Add() {
    if (free_ == kNoSlot) [[unlikely]] {
      return Grow();
    }
    const uint32_t slot = std::exchange(free_, cells_[free_].next_free);
    if (free_ != kNoSlot) Prefetch<2>(&cells_[free_]);
    return slot;
  }
  void Remove(uint32_t slot) { cells_[slot].next_free = std::exchange(free_, slot); }
  void Clear() { *this = {}; }

  T& operator[](uint32_t slot) { return cells_[slot]; }
  const T& operator[](uint32_t slot) const { return cells_[slot]; }

  // Slots run up to here, removed ones among them.
  uint32_t extent() const { return static_cast<uint32_t>(cells_.size()); }
  int64_t footprint() const { return static_cast<int64_t>(cells_.size() * sizeof(Cell)); }

 private:
  struct Cell : T {
    uint32_t next_free = kNoSlot;
  };

  [[gnu::noinline, gnu::cold]] uint32_t Grow() {
    cells_.emplace_back();
    return extent() - 1;
  }

  uint32_t free_ = kNoSlot;
  std::vector<Cell> cells_;
};

// Records named by their address.
template <class T>
class Pool {
 public:
  // The record is as its last user left it, so its vectors keep their room.
  T* Take() {
    Node* node = free_ != nullptr ? free_ : Grow();
    free_ = node->next_free;
    return node;
  }
  void Return(T* record) {
    Node* node = static_cast<Node*>(record);
    node->next_free = std::exchange(free_, node);
  }

  // In bytes, with what this vector of each record has room for.
  template <class Element>
  int64_t Footprint(std::vector<Element> T::* vector) const {
    size_t bytes = nodes_.size() * sizeof(Node);
    for (const T& record : nodes_) bytes += (record.*vector).capacity() * sizeof(Element);
    return static_cast<int64_t>(bytes);
  }

 private:
  struct Node : T {
    Node* next_free = nullptr;
  };

  [[gnu::noinline, gnu::cold]] Node* Grow() { return &nodes_.emplace_back(); }

  Node* free_ = nullptr;
  std::deque<Node> nodes_;
};

}  // namespace pubsim
