// pubsim explain: why a run failed, or what became of one message.

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/outputs.h"
#include "cli/scenario_arguments.h"
#include "lab/explain.h"
#include "reports/writers/explanation_json.h"
#include "reports/writers/explanation_text.h"

namespace pubsim {
namespace {

class ExplainCommand : public Command {
 public:
  Usage Describe() override {
    return {"explain",
            "Say why a run failed, and try each remedy",
            {{"FILE", "", "A scenario", &path_, /*required=*/true},
             SetArgument(assignments_),
             SeedArgument(seed_),
             {"--message", "ID", "Tell the life of one message, as PUBLISHER:INDEX", &message_},
             {"--worst", "", "Tell the life of the message that fared worst", &worst_},
             JobsArgument(jobs_),
             JsonArgument(json_path_)},
            "  pubsim explain orders.yaml\n"
            "  pubsim explain orders.yaml --seed 7 --worst\n"
            "  pubsim explain orders.yaml --message checkout:1200"};
  }

  absl::StatusOr<Outcome> Run() override {
    if (worst_ && !message_.empty()) return absl::InvalidArgumentError("give --message or --worst, not both");
    const absl::StatusOr<OpenScenario> scenario = OpenScenarioFile(path_, assignments_);
    if (!scenario.ok()) return scenario.status();
    if (absl::Status status = CheckOutputPaths({{"--json", json_path_}}, scenario->document.Files());
        !status.ok())
      return status;
    RunRequest request{.seed = seed_, .options = {.cancel = &CatchInterrupts()}};
    request.on_progress = [this](double) { progress_.Update("Running it, and running it again...", 0); };
    return worst_ || !message_.empty() ? TellStory(*scenario, request) : TryRemedies(*scenario, request);
  }

 private:
  absl::StatusOr<Outcome> TryRemedies(const OpenScenario& scenario, const RunRequest& request) {
    const absl::StatusOr<Explanation> explanation =
        Explain(scenario, request, static_cast<int>(jobs_.value_or(0)));
    progress_.Clear();
    if (!explanation.ok()) return explanation.status();
    absl::Status status = PrintWithJson(ExplanationText(*explanation, OutputStyle()), json_path_,
                                        ExplanationJson(*explanation));
    if (!status.ok()) return status;
    return explanation->run.Passed() ? Outcome::kPassed : Outcome::kFailed;
  }

  absl::StatusOr<Outcome> TellStory(const OpenScenario& scenario, const RunRequest& request) {
    std::optional<EventId> event;
    if (!worst_) {
      const absl::StatusOr<EventId> named = ParseEventName(scenario.loaded.config, message_);
      if (!named.ok()) return named.status();
      event = *named;
    }
    const absl::StatusOr<MessageStory> story = FollowMessage(scenario, request, event);
    progress_.Clear();
    if (!story.ok()) return story.status();
    absl::Status status = PrintWithJson(StoryText(*story, OutputStyle()), json_path_, StoryJson(*story));
    if (!status.ok()) return status;
    return Outcome::kPassed;
  }

  std::string path_;
  std::vector<std::string> assignments_;
  std::optional<uint64_t> seed_;
  std::optional<uint64_t> jobs_;
  std::string message_;
  bool worst_ = false;
  std::string json_path_;
  ProgressLine progress_;
};

}  // namespace

std::unique_ptr<Command> MakeExplainCommand() { return std::make_unique<ExplainCommand>(); }

}  // namespace pubsim
