// pubsim job: one run of a study, on a Dask worker.

#include <iostream>
#include <iterator>
#include <memory>
#include <string>

#include "cli/commands.h"
#include "cli/console.h"
#include "lab/dask/dask_evaluator.h"

namespace pubsim {
namespace {

class JobCommand final : public Command {
 public:
  Usage Describe() override {
    return {
        "job",
        "Run one job of a study, read from standard input. Dask workers call this",
        {},
        "  pubsim sweep orders.yaml --scheduler tcp://scheduler:8786    Has each worker run `pubsim job`"};
  }

  absl::StatusOr<Outcome> Run() override {
    const absl::StatusOr<std::string> reply =
        ServeJobRequest(std::string(std::istreambuf_iterator<char>(std::cin), {}));
    if (!reply.ok()) return reply.status();
    if (absl::Status status = Print(*reply + "\n"); !status.ok()) return status;
    return Outcome::kPassed;
  }
};

}  // namespace

std::unique_ptr<Command> MakeJobCommand() { return std::make_unique<JobCommand>(); }

}  // namespace pubsim
