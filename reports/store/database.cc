#include "reports/store/database.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <system_error>
#include <utility>

namespace pubsim::store {
namespace {

// A transaction lasts as long as writing one run takes, so this is only reached if a writer is stuck.
constexpr int kLockWaitMilliseconds = 120'000;

}  // namespace

Database::Database(const std::filesystem::path& path, Access access)
    : name_(path.string()), handle_(nullptr, sqlite3_close) {
  // A reader asks to write too, or it could not roll back what a killed writer left. SQLite settles for
  // reading if the file is protected.
  // One thread at a time has a connection, so it needs no mutex.
  const int flags =
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (access == Access::kWrite ? SQLITE_OPEN_CREATE : 0);
  // With a folder in front, names such as ":memory:" and "file:x" are ordinary files.
  const std::filesystem::path file = std::filesystem::path(".") / path;
  sqlite3* handle = nullptr;
  const int code = sqlite3_open_v2(file.c_str(), &handle, flags, nullptr);
  handle_.reset(handle);
  if (!Check(code)) return;
  sqlite3_busy_timeout(handle, kLockWaitMilliseconds);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_FKEY, 1, nullptr);
  if (access == Access::kWrite && sqlite3_db_readonly(handle, "main") == 1) {
    Fail(absl::StatusCode::kUnavailable, "the file is read-only");
  }
}

int64_t Database::FileSize() const {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(name_, error);
  return error ? 0 : static_cast<int64_t>(size);
}

std::string Database::FirstBytes(int count) {
  // Through SQLite's own descriptor: closing a second one would drop this process's locks on the file.
  sqlite3_file* file = nullptr;
  if (!status_.ok() || !Check(sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_FILE_POINTER,
                                                   static_cast<void*>(&file)))) {
    return {};
  }
  std::string bytes(static_cast<size_t>(std::min<int64_t>(FileSize(), count)), '\0');
  Check(file->pMethods->xRead(file, bytes.data(), static_cast<int>(bytes.size()), 0));
  return bytes;
}

absl::Status Database::Transaction(Access access, const std::function<void()>& body) {
  // A writer takes its lock at once: two that each began by reading would block each other.
  Execute(access == Access::kWrite ? "BEGIN IMMEDIATE" : "BEGIN");
  if (status_.ok()) body();
  Execute("COMMIT");
  if (!status_.ok() && sqlite3_get_autocommit(handle_.get()) == 0) {
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
  }
  return std::exchange(status_, absl::OkStatus());
}

absl::Status Database::TryWriting() {
  Execute("BEGIN IMMEDIATE; PRAGMA user_version = 0; ROLLBACK");
  return status_;
}

void Database::Execute(const std::string& statements) {
  if (status_.ok()) Check(sqlite3_exec(handle_.get(), statements.c_str(), nullptr, nullptr, nullptr));
}

int64_t Database::LastInsertedId() const { return sqlite3_last_insert_rowid(handle_.get()); }

void Database::Fail(absl::StatusCode code, std::string_view problem) {
  status_.Update(absl::Status(code, fmt::format("{}: {}", name_, problem)));
}

void Database::FailAsDamaged(std::string_view detail) {
  Fail(absl::StatusCode::kInvalidArgument,
       fmt::format("the database is damaged ({}); it was left as it is", detail));
}

bool Database::Check(int code) {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return status_.ok();
  const char* message = sqlite3_errmsg(handle_.get());
  switch (code) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR:  // Our statements are fixed, so a table or a column has gone.
      FailAsDamaged(message);
      break;
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR:
      Fail(absl::StatusCode::kUnavailable,
           fmt::format("{}: {}", message,
                       std::system_category().message(sqlite3_system_errno(handle_.get()))));
      break;
    case SQLITE_FULL:
    case SQLITE_NOMEM:
    case SQLITE_TOOBIG:
      Fail(absl::StatusCode::kResourceExhausted, message);
      break;
    default:
      Fail(absl::StatusCode::kUnavailable, message);
  }
  return false;
}

Statement::Statement(Database& database, std::string_view sql)
    : database_(database), handle_(nullptr, sqlite3_finalize) {
  if (!database.status().ok()) return;
  sqlite3_stmt* handle = nullptr;
  database.Check(
      sqlite3_prepare_v2(database.handle_.get(), sql.data(), static_cast<int>(sql.size()), &handle, nullptr));
  handle_.reset(handle);
}

bool Statement::Next() {
  if (!database_.status().ok()) return false;
  const int code = sqlite3_step(handle_.get());
  return database_.Check(code) && code == SQLITE_ROW;
}

void Statement::Reset() { sqlite3_reset(handle_.get()); }

void Statement::BindNull(int place) { database_.Check(sqlite3_bind_null(handle_.get(), place)); }

void Statement::BindInteger(int place, int64_t value) {
  database_.Check(sqlite3_bind_int64(handle_.get(), place, value));
}

void Statement::Bind(int place, double value) {
  database_.Check(sqlite3_bind_double(handle_.get(), place, value));
}

void Statement::Bind(int place, std::string_view value) {
  // A null pointer would bind NULL rather than "".
  database_.Check(sqlite3_bind_text64(handle_.get(), place, value.empty() ? "" : value.data(), value.size(),
                                      SQLITE_TRANSIENT, SQLITE_UTF8));  // NOLINT(performance-no-int-to-ptr)
}

bool Statement::IsNull(int column) const { return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL; }

int64_t Statement::Integer(int column) const { return sqlite3_column_int64(handle_.get(), column); }

void Statement::Read(int column, double& value) const {
  value = sqlite3_column_double(handle_.get(), column);
}

void Statement::Read(int column, std::string& value) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
  value.assign(bytes, bytes + sqlite3_column_bytes(handle_.get(), column));
}

}  // namespace pubsim::store
