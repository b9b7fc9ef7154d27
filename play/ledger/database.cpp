#include "play/ledger/database.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include "drop7/error.h"

namespace drop7 {
namespace {

constexpr int kPatienceMilliseconds = 60'000;

// SQLite makes a file that only its owner can write. Those who can write in the folder could
// replace it anyway, unless the folder is sticky. A failure shows when one of them tries to write.
void share_like_folder(const fs::path& file) {
  struct stat folder {};
  if (::stat(file.parent_path().c_str(), &folder) != 0) return;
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

}  // namespace

Database::Database(const fs::path& file, std::string kind, std::string advice)
    : file_(file), kind_(std::move(kind)), advice_(std::move(advice)) {
  std::error_code ignored;  // opening the file reports it
  fs::create_directories(file.parent_path(), ignored);
  const bool is_new = !fs::exists(file, ignored);
  try {
    sqlite_ = std::make_shared<SQLite::Database>(
        file.c_str(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, kPatienceMilliseconds);
  } catch (const SQLite::Exception& error) {
    fail(error);
  }
  if (is_new && is_on_disk()) share_like_folder(fs::canonical(file));
}

void Database::require(std::int64_t application_id, int version,
                       const std::function<void()>& make) {
  const auto is_blank = [&] { return query_number("SELECT count(*) FROM sqlite_master") == 0; };
  if (is_blank()) {
    query("PRAGMA page_size = 1024");  // most tables are tiny
    transaction([&] {
      if (!is_blank()) return;  // another process came first
      query(fmt::format("PRAGMA application_id = {}", application_id));
      query(fmt::format("PRAGMA user_version = {}", version));
      make();
    });
  }
  if (query_number("PRAGMA application_id") != application_id)
    throw UserError(fmt::format("{} is not a {}", file_.string(), kind_));
  if (query_number("PRAGMA user_version") > version)
    throw UserError(file_.string() + " is newer than this program reads: upgrade it");
}

std::vector<Database::Row> Database::query(const std::string& sql,
                                           const std::vector<Argument>& arguments) try {
  SQLite::Statement statement(*sqlite_, sql);
  int index = 0;
  for (const Argument& argument : arguments) {
    if (const auto* blob = std::get_if<Blob>(&argument)) {
      statement.bind(++index, blob->bytes.data(), static_cast<int>(blob->bytes.size()));
    } else if (const auto* text = std::get_if<std::string>(&argument)) {
      statement.bind(++index, *text);
    } else {
      statement.bind(++index, std::get<std::int64_t>(argument));
    }
  }
  std::vector<Row> rows;
  while (statement.executeStep()) {
    Row& row = rows.emplace_back();
    for (int column = 0; column < statement.getColumnCount(); ++column)
      row.push_back(statement.getColumn(column).getString());
  }
  return rows;
} catch (const SQLite::Exception& error) {
  fail(error);
}

std::int64_t Database::query_number(const std::string& sql,
                                    const std::vector<Argument>& arguments) {
  return std::stoll(query(sql, arguments).at(0).at(0));
}

void Database::transaction(const std::function<void()>& work, bool keep) try {
  if (in_transaction_) return work();
  SQLite::Transaction transaction(*sqlite_, SQLite::TransactionBehavior::IMMEDIATE);
  const std::unique_ptr<bool, void (*)(bool*)> mark(&(in_transaction_ = true),
                                                    [](bool* is_in) { *is_in = false; });
  work();
  if (keep) transaction.commit();
} catch (const SQLite::Exception& error) {
  fail(error);
}

void Database::set_patience(std::chrono::milliseconds time) {
  sqlite_->setBusyTimeout(static_cast<int>(time.count()));
}

void Database::fail(const SQLite::Exception& error) const {
  const std::string message =
      fmt::format("cannot use the {} {}: {}{}", kind_, file_.string(), error.what(), advice_);
  if (error.getErrorCode() == SQLITE_BUSY) throw DatabaseBusy(message);
  throw DatabaseFailure(message);
}

}  // namespace drop7
