#include "model/broker/exporter.h"

#include <utility>

#include "model/broker/subscription.h"

namespace pubsim {

Exporter::Exporter(Stage& stage, Subscription& subscription, RandomKey key)
    : stage_(stage),
      subscription_(subscription),
      key_(key),
      write_time_(stage.SamplerOf(stage.scenario.cluster.latency.storage)) {}

void Exporter::Configure(const config::Subscription& settings) {
  const auto& files = settings.cloud_storage_config;
  const auto& table = settings.bigquery_config;
  max_messages_ = files ? files->max_messages : stage_.assumptions.bigquery_batch_size;
  max_bytes_ = files ? files->max_bytes : config::kUnlimited;
  max_wait_ = files ? files->max_duration : stage_.assumptions.bigquery_batch_wait;
  misfit_share_ = table && !table->drop_unknown_fields ? table->unknown_fields_share : 0;  // EXP-4
  misfits_back_off_ = !(table && settings.dead_letter_policy);                             // EXP-3
}

void Exporter::Add(const Delivery& delivery) {
  if (open_ == nullptr) {
    open_ = batches_.Take();
    open_->clear();
    open_bytes_ = 0;
    stage_.clock.After<&Exporter::OnWaitOver>(max_wait_, this, batch_number_);
  }
  open_->push_back(delivery);
  open_bytes_ += delivery.message.size;
  if (std::ssize(*open_) >= max_messages_ || open_bytes_ >= max_bytes_) Close();
}

void Exporter::OnWaitOver(uint64_t batch_number) {
  if (batch_number == batch_number_) Close();
}

void Exporter::Close() {
  const Duration took = write_time_(key_.Bits(batch_number_++));
  stage_.clock.After<&Exporter::OnWritten>(took, this, std::exchange(open_, nullptr));
}

void Exporter::OnWritten(Batch* batch) {
  using Result = Subscription::ExportResult;
  const Disturbances& errors = subscription_.destination_errors();
  for (Disturbance* error : errors) error->affected += std::ssize(*batch);
  const RandomKey misfit_key = key_.For("misfit");
  for (const Delivery& delivery : *batch) {
    const Message& message = delivery.message;
    Result result = Result::kWritten;
    if (!errors.empty()) {
      result = Result::kDestinationError;
    } else if (stage_.poison.Chokes(message, subscription_.index(), "") ||
               misfit_key.Chance(message.event(), misfit_share_)) {
      result = misfits_back_off_ ? Result::kRefused : Result::kRefusedWithoutBackoff;
    }
    subscription_.Exported(delivery, result);
  }
  batches_.Return(batch);
}

}  // namespace pubsim
