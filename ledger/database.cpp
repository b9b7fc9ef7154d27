#include "ledger/database.h"

#include <fmt/format.h>
#include <sqlite3.h>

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
  sqlite3* handle = nullptr;
  const int status = sqlite3_open(file.c_str(), &handle);
  handle_.reset(handle);
  check(status);
  check(sqlite3_busy_timeout(handle, kPatienceMilliseconds));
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
