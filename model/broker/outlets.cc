#include "model/broker/outlets.h"

namespace pubsim {

uint32_t Outlets::Add(Outlet::Kind kind, int region) {
  const uint32_t slot = outlets_.Add();
  outlets_[slot] = {.region = region,
                    .kind = kind,
                    .openings = outlets_[slot].openings + 1,
                    .number = kind == Outlet::Kind::kStream ? streams_++ : -1};
  return slot;
}

void Outlets::Retire(uint32_t slot) {
  outlets_[slot].is_open = false;
  outlets_[slot].is_retired = true;
  FreeIfUnused(slot);
}

}  // namespace pubsim
