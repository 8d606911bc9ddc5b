// A publisher's events happen, and pass its flow control.
#include "model/clients/publisher.h"

#include <algorithm>
#include <utility>

namespace pubsim {

Publisher::Publisher(Stage& stage, int index, PublishService& service)
    : stage_(stage),
      clock_(stage.clock),
      settings_(stage.scenario.publishers[index]),
      profile_(PublisherProfileOf(settings_.client)),
      meters_(stage.observer.meters(SubjectKind::kPublisher, index)),
      service_(service),
      index_(index),
      topic_(stage.topic_named(settings_.topic)),
      key_(stage.seed.For("publisher").For(settings_.name)),
      maker_(stage, index),
      placement_(stage, settings_.placement, [this] { FollowZones(); }),
      link_(stage.network, key_, placement_.region()),
      batch_messages_(std::clamp<int64_t>(settings_.batching.max_messages - profile_.batch_shortfall, 1,
                                          profile_.most_messages)),
      batch_bytes_(std::min(settings_.batching.max_bytes, profile_.most_bytes)),
      processes_(settings_.replicas) {
  for (int process = 0; process < settings_.replicas; ++process) lanes_[lanes_.Add()].process = process;
  placement_.Grow(settings_.replicas);
  FollowZones();
  if (settings_.rate)
    arrivals_.emplace(*settings_.rate, settings_.arrivals, settings_.start, key_.For("arrivals"));
}

void Publisher::Start() {
  if (arrivals_) {
    PlanArrival();
  } else if (settings_.start < settings_.stop) {
    clock_.At<&Publisher::Burst>(settings_.start, this);
  }
}

void Publisher::PlanArrival() {
  ++arrival_plan_;
  if (events_ < settings_.count && arrivals_->next() < settings_.stop) {
    clock_.At<&Publisher::OnArrival>(arrivals_->next(), this, arrival_plan_);
  }
}

void Publisher::OnArrival(uint64_t plan) {
  if (plan != arrival_plan_) return;
  for (Disturbance* spike : spikes_) ++spike->affected;
  CreateEvent();
  arrivals_->Advance();
  PlanArrival();
}

// All in one instant, but in pieces, so that a huge count can be stopped and the first can move on.
void Publisher::Burst() {
  for (int piece = 0; piece < 1'000 && events_ < settings_.count; ++piece) CreateEvent();
  if (events_ < settings_.count) clock_.After<&Publisher::Burst>(0, this);
}

void Publisher::FollowSpikes() {
  const Time now = clock_.now();
  if (!arrivals_ || events_ >= settings_.count || now >= settings_.stop) return;
  double factor = 1;
  Duration ramp_step = kNever;
  for (Disturbance* spike : spikes_) {
    factor *= spike->Factor(now);
    // Silence has an effect, though it makes no event.
    if (spike->fault->factor < 1 && now >= settings_.start)
      spike->affected = std::max<int64_t>(spike->affected, 1);
    if (spike->Strength(now) < 1) ramp_step = std::min(ramp_step, (spike->fault->ramp / 200) + 1);
  }
  arrivals_->SetFactor(now, factor);
  PlanArrival();
  if (ramp_step != kNever && !std::exchange(ramp_step_is_due_, true))
    clock_.After<&Publisher::OnRampStep>(ramp_step, this);
}

void Publisher::OnRampStep() {
  ramp_step_is_due_ = false;
  FollowSpikes();
}

void Publisher::CreateEvent() {
  const Message message = maker_.Make(events_++, clock_.now());
  meters_.Count(Metric::kEvents);
  meters_.Move(Metric::kPublishPending, 1);
  for (EventBook* book : stage_.observer.BooksOfTopic(topic_)) book->Created(message);
  if (stage_.observer.is_watched()) [[unlikely]] {
    Tell(Step::kCreated, message);
  }
  if (processes_up_.empty()) [[unlikely]] {
    GiveUp(message);
    return;
  }
  const int index = ProcessFor(message);
  Process& process = processes_[index];
  if (!settings_.flow_control || (process.blocked.empty() && FitsFlowControl(process, message))) {
    Add(index, message);
  } else if (settings_.flow_control->limit_exceeded == config::LimitExceeded::kBlock) {  // CLI-44
    process.blocked.PushBack(message);
  } else {
    if (message.has_key() && profile_.refusal_pauses_key) lanes_[LaneFor(index, message)].is_paused = true;
    GiveUp(message);
  }
}

// A key keeps to one process, or it would have no order.
int Publisher::ProcessFor(const Message& message) const {
  if (processes_.size() == 1) return 0;
  const uint64_t turn = message.has_key() ? message.key : message.index();
  const auto usual = static_cast<int>(turn % processes_.size());
  return processes_[usual].is_down ? processes_up_[turn / processes_.size() % processes_up_.size()] : usual;
}

bool Publisher::FitsFlowControl(const Process& process, const Message& message) const {
  const config::PublishFlowControl& limits = *settings_.flow_control;
  return process.messages < limits.max_outstanding_messages &&
         (process.messages == 0 || process.bytes + message.size <= limits.max_outstanding_bytes);
}

void Publisher::Unblock(int index) {
  Process& process = processes_[index];
  while (!process.blocked.empty() && FitsFlowControl(process, process.blocked.front()))
    Add(index, process.blocked.PopFront());
}

// A process that stops with its zone loses what it had not got confirmed.
void Publisher::FollowZones() {
  processes_up_.clear();
  for (int index = 0; index < std::ssize(processes_); ++index) {
    Process& process = processes_[index];
    const bool was_down = std::exchange(process.is_down, placement_.IsDown(index));
    if (!process.is_down) processes_up_.push_back(index);
    if (!process.is_down || was_down) continue;
    ++process.incarnation;
    process.assignment = {};
    while (!process.blocked.empty()) GiveUp(process.blocked.PopFront());
  }
  for (uint32_t slot = 0; slot < lanes_.extent(); ++slot) {
    if (!processes_[lanes_[slot].process].is_down) continue;
    FailQueued(lanes_[slot]);
    lanes_[slot].is_paused = false;
    CloseIfIdle(slot);
  }
}

int64_t Publisher::ResumeKeys() {
  int64_t resumed = 0;
  for (uint32_t slot = 0; slot < lanes_.extent(); ++slot) {
    if (!std::exchange(lanes_[slot].is_paused, false)) continue;
    ++resumed;
    CloseIfIdle(slot);
  }
  return resumed;
}

void Publisher::GiveUp(const Message& message) {
  meters_.Count(Metric::kPublishFailed);
  meters_.Move(Metric::kPublishPending, -1);
  if (stage_.observer.is_watched()) Tell(Step::kPublishFailed, message);
}

void Publisher::Tell(Step step, const Message& message, int attempt, Code code) {
  stage_.observer.Tell({.step = step,
                        .subject = index_,
                        .event = EventOf(message),
                        .key = KeyNumberOf(message),
                        .bytes = message.size,
                        .attempt = attempt,
                        .value = static_cast<int64_t>(code)});
}

}  // namespace pubsim
