#include "ledger/database.h"

#include <fmt/format.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include "drop7/error.h"

namespace drop7 {
namespace {

constexpr int kPatienceMilliseconds = 60'000;

// The argument must outlive the statement.
int bind(sqlite3_stmt* statement, int index, const Database::Argument& argument) {
  if (const auto* text = std::get_if<std::string>(&argument)) {
    return sqlite3_bind_text64(statement, index, text->data(), text->size(), nullptr, SQLITE_UTF8);
  }
  if (const auto* blob = std::get_if<Database::Blob>(&argument)) {
    return sqlite3_bind_blob64(statement, index, blob->bytes.data(), blob->bytes.size(), nullptr);
  }
  return sqlite3_bind_int64(statement, index, std::get<std::int64_t>(argument));
}

// SQLite makes a file that only its owner can write. Those who can write in the folder could
// replace it anyway, unless the folder is sticky. A failure shows when one of them tries to write.
void share_like_folder(const std::filesystem::path& file) {
  struct stat folder {};
  if (::stat(file.parent_path().c_str(), &folder) != 0) return;
  namespace fs = std::filesystem;
  std::error_code ignored;
  const bool sticky = (folder.st_mode & S_ISVTX) != 0;
  if ((folder.st_mode & S_IWOTH) != 0 && sticky) return;
  if ((folder.st_mode & S_IWGRP) != 0 && ::chown(file.c_str(), -1, folder.st_gid) == 0) {
    fs::permissions(file, fs::perms::group_read | fs::perms::group_write, fs::perm_options::add,
                    ignored);
  }
  if ((folder.st_mode & S_IWOTH) != 0)
    fs::permissions(file, fs::perms::others_read | fs::perms::others_write, fs::perm_options::add,
                    ignored);
}

Database::Row read_row(sqlite3_stmt* statement) {
  Database::Row row(sqlite3_column_count(statement));
  for (int column = 0; column < std::ssize(row); ++column) {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
    if (bytes != nullptr) row[column].assign(bytes, sqlite3_column_bytes(statement, column));
  }
  return row;
}

}  // namespace

Database::Database(const std::filesystem::path& file)
    : file_(file), handle_(nullptr, sqlite3_close) {
  std::error_code ignored;
  const bool is_new = !std::filesystem::exists(file, ignored);
  sqlite3* handle = nullptr;
  const int status = sqlite3_open(file.c_str(), &handle);
  handle_.reset(handle);
  check(status);
  check(sqlite3_busy_timeout(handle, kPatienceMilliseconds));
  if (is_new && is_on_disk()) share_like_folder(sqlite3_db_filename(handle, "main"));
}

bool Database::is_on_disk() const {
  const char* name = sqlite3_db_filename(handle_.get(), "main");
  return name != nullptr && std::filesystem::exists(name);
}

std::vector<Database::Row> Database::query(const std::string& sql,
                                           const std::vector<Argument>& arguments) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &statement, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, sqlite3_finalize);
  for (int i = 0; i < std::ssize(arguments); ++i) check(bind(statement, i + 1, arguments[i]));
  std::vector<Row> rows;
  int status = 0;
  while ((status = sqlite3_step(statement)) == SQLITE_ROW) rows.push_back(read_row(statement));
  check(status);
  return rows;
}

std::int64_t Database::query_number(const std::string& sql,
                                    const std::vector<Argument>& arguments) {
  return std::stoll(query(sql, arguments).at(0).at(0));
}

void Database::transaction(const std::function<void()>& work) {
  if (sqlite3_get_autocommit(handle_.get()) == 0) return work();
  query("BEGIN IMMEDIATE");
  try {
    work();
    query("COMMIT");
  } catch (...) {
    // This fails only if the first fault has rolled back already.
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_DONE) return;
  throw UserError(
      fmt::format("cannot use the ledger {}: {}", file_.string(), sqlite3_errmsg(handle_.get())));
}

}  // namespace drop7
