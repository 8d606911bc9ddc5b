#include "cli/console.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "absl/strings/numbers.h"
#include "reports/writers/output_file.h"
#include "scenarios/format/diagnostics.h"
#include "scenarios/format/units.h"

namespace pubsim {
namespace {

constexpr int kNarrowestConsole = 40;
constexpr auto kQuietStart = std::chrono::milliseconds(500);
constexpr auto kRedrawInterval = std::chrono::milliseconds(100);
constexpr int kProgressBarWidth = 20;

std::atomic<bool> signal_arrived = false;
std::atomic<int> caught_signal = 0;

void NoteSignal(int number) {
  caught_signal = number;
  if (number != SIGPIPE) signal_arrived = true;
}

// One that the parent chose to ignore, as nohup does, stays ignored.
void CatchSignal(int number, int flags) {
  struct sigaction action{};
  if (sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN) return;
  action.sa_handler = NoteSignal;
  action.sa_flags = flags | SA_RESTART;
  sigaction(number, &action, nullptr);
}

std::string_view EnvironmentValue(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool IsCapableTerminal(int descriptor) {
  return isatty(descriptor) != 0 && EnvironmentValue("TERM") != "dumb";
}

int ConsoleWidth(int descriptor) {
  int width = 0;
  if (!absl::SimpleAtoi(std::string(EnvironmentValue("COLUMNS")), &width) || width <= 0) {
    winsize size{};
    width = ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : TextStyle().width;
  }
  return std::max(width, kNarrowestConsole);
}

}  // namespace

TextStyle OutputStyle() {
  return {.width = ConsoleWidth(STDOUT_FILENO),
          .colour = IsCapableTerminal(STDOUT_FILENO) && EnvironmentValue("NO_COLOR").empty()};
}

absl::Status Print(std::string_view text) {
  const absl::Status status = WriteWholeFile("-", text);
  return !status.ok() && caught_signal == SIGPIPE ? absl::CancelledError("") : status;
}

void Warn(std::string_view message) {
  std::fputs(fmt::format("pubsim: {}\n", Printable(message)).c_str(), stderr);
}

const std::atomic<bool>& CatchInterrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) CatchSignal(number, static_cast<int>(SA_RESETHAND));
  return signal_arrived;
}

void SurviveFailedWrites() {
  CatchSignal(SIGPIPE, 0);
  std::signal(SIGXFSZ, SIG_IGN);
}

void RaiseCaughtSignal() {
  if (caught_signal == 0) return;
  std::signal(caught_signal, SIG_DFL);
  std::raise(caught_signal);
}

ProgressLine::ProgressLine()
    : on_terminal_(IsCapableTerminal(STDERR_FILENO)), next_draw_(start_ + kQuietStart) {}

void ProgressLine::Update(std::string_view label, double share_done) {
  if (!on_terminal_) return;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + kRedrawInterval;
  std::string line;
  if (share_done > 0 && share_done <= 1) {
    for (int cell = 0; cell < kProgressBarWidth; ++cell)
      line += cell < share_done * kProgressBarWidth ? "█" : "░";
    const double seconds_left = std::chrono::duration<double>(now - start_).count() * (1 / share_done - 1);
    line += fmt::format(" {:3.0f}%  {} left  ", share_done * 100,
                        DisplayDuration(FromSeconds(std::ceil(seconds_left))));
  }
  // With wrapping off for the moment, a long label stays on its line.
  std::fputs(fmt::format("\r\x1b[?7l{}{}\x1b[K\x1b[?7h", line, Printable(label)).c_str(), stderr);
  drawn_ = true;
}

void ProgressLine::Clear() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(drawn_, false)) std::fputs("\r\x1b[K", stderr);
  next_draw_ = std::max(next_draw_, Clock::now() + kRedrawInterval);
}

}  // namespace pubsim
