#include "reports/writers/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <random>
#include <system_error>

namespace pubsim {
namespace {

constexpr mode_t kNewFileMode = 0666;  // Less the umask.

absl::Status CannotWrite(const std::string& path, int error) {
  if (error == 0) return absl::OkStatus();
  return absl::UnavailableError(fmt::format("cannot write {}: {}", path == "-" ? "to standard output" : path,
                                            std::generic_category().message(error)));
}

// Like the helpers below, it returns an errno, or 0.
int WriteAllBytes(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
  return 0;
}

int WriteInPlace(const std::string& path, std::string_view contents) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const int error = WriteAllBytes(descriptor, contents);
  return close(descriptor) != 0 && error == 0 ? errno : error;
}

// While it lives, Ctrl-C and the like wait, so that they leave no draft behind.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t held;
    sigemptyset(&held);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, number);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

// Writes a new file beside `path`, then moves it there if `keep` is set, and otherwise removes it.
int WriteBeside(const std::string& path, std::string_view contents, bool keep) {
  std::error_code unresolved;
  const std::filesystem::path target = std::filesystem::weakly_canonical(path, unresolved);
  if (unresolved) return unresolved.value();
  if (!target.has_filename()) return ENOENT;
  const std::filesystem::path draft =
      target.parent_path() / fmt::format(".pubsim-{:x}", std::random_device()());
  const SignalsHeld held;
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kNewFileMode);
  if (descriptor < 0) return errno;
  struct stat old{};
  int error = stat(target.c_str(), &old) == 0 && fchmod(descriptor, old.st_mode) != 0 ? errno : 0;
  if (error == 0) error = WriteAllBytes(descriptor, contents);
  if (error == 0 && keep && fsync(descriptor) != 0) error = errno;
  if (close(descriptor) != 0 && error == 0) error = errno;
  if (error == 0 && keep && rename(draft.c_str(), target.c_str()) != 0) error = errno;
  if (error != 0 || !keep) unlink(draft.c_str());
  return error;
}

absl::Status WriteOrRehearse(const std::string& path, std::string_view contents, bool for_real) {
  if (path == "-") return CannotWrite(path, WriteAllBytes(STDOUT_FILENO, contents));
  struct stat old{};
  if (stat(path.c_str(), &old) == 0) {
    if (S_ISDIR(old.st_mode)) return CannotWrite(path, EISDIR);
    if (access(path.c_str(), W_OK) != 0) return CannotWrite(path, errno);
    if (!S_ISREG(old.st_mode)) return CannotWrite(path, for_real ? WriteInPlace(path, contents) : 0);
  }
  return CannotWrite(path, WriteBeside(path, contents, for_real));
}

}  // namespace

absl::Status CheckWritable(const std::string& path) { return WriteOrRehearse(path, "", /*for_real=*/false); }

absl::Status WriteWholeFile(const std::string& path, std::string_view contents) {
  return WriteOrRehearse(path, contents, /*for_real=*/true);
}

}  // namespace pubsim
