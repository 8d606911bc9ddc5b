// The process's surroundings: standard output, standard error and Ctrl-C.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "reports/writers/terminal.h"

namespace pubsim {

// Of standard output. COLUMNS overrides its width, and NO_COLOR turns colour off.
TextStyle OutputStyle();

// To standard output, at once. If the reader has gone, it returns kCancelled and the process ends quietly.
absl::Status Print(std::string_view text);
// To standard error, as "pubsim: ..." on a line of its own.
void Warn(std::string_view message);

// Makes Ctrl-C, SIGTERM and SIGHUP set the flag instead of ending the process, so that files are left whole.
// Pass it to runs as `cancel`. A second signal ends the process at once.
const std::atomic<bool>& CatchInterrupts();
// Makes a closed pipe or a limit on file size fail that write alone, so that the other files are still
// written.
void SurviveFailedWrites();
// Ends the process by the signal that it caught, if any, which is how a shell knows to stop a script.
void RaiseCaughtSignal();

// One line of standard error that is redrawn in place: only on a terminal, and only once the work has proved
// slow. Any thread may call it.
class ProgressLine {
 public:
  ProgressLine();
  ~ProgressLine() { Clear(); }

  // With a share done between 0 and 1, it adds a bar and the time left.
  void Update(std::string_view label, double share_done);
  // Call it before printing anything else.
  void Clear();

 private:
  using Clock = std::chrono::steady_clock;

  const bool on_terminal_;
  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  Clock::time_point next_draw_;
  bool drawn_ = false;
};

}  // namespace pubsim
