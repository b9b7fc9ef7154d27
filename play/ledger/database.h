#pragma once

// An SQLite file of ours. Each failure is a UserError that names it.

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/files/path.h"
#include "drop7/error.h"

namespace SQLite {
class Database;
class Exception;
}  // namespace SQLite

namespace drop7 {

// SQLite could not do what it was asked, which is no fault of that request.
class DatabaseFailure : public UserError {
 public:
  using UserError::UserError;
};

// Another program had the file locked for too long. A later try may succeed.
class DatabaseBusy : public DatabaseFailure {
 public:
  using DatabaseFailure::DatabaseFailure;
};

class Database {
 public:
  struct Blob {
    std::string bytes;
  };
  using Argument = std::variant<std::int64_t, std::string, Blob>;
  using Row = std::vector<std::string>;  // numbers come as their digits, and null as nothing

  // Creates the file and its folder if they are missing, writable by whoever may write in that.
  // `kind` is like "ledger".
  // `advice` ends the message of each failure.
  Database(const fs::path& file, std::string kind, std::string advice = {});

  // Runs `make` if the file is blank. Refuses a file of another kind, or a newer version.
  void require(std::int64_t application_id, int version, const std::function<void()>& make);

  // One statement, with an argument for each `?`.
  std::vector<Row> query(const std::string& sql, const std::vector<Argument>& arguments = {});
  // The first cell of the result.
  std::int64_t query_number(const std::string& sql, const std::vector<Argument>& arguments = {});

  // Waits for any other writer, then keeps all of `work`'s changes, or none if it throws or `keep`
  // is false. Within another transaction, it is part of that one.
  void transaction(const std::function<void()>& work, bool keep = true);

  // How long to wait for another program's lock before throwing DatabaseBusy. The default is a
  // minute.
  void set_patience(std::chrono::milliseconds time);

  // False for a name like :memory:, which keeps nothing.
  bool is_on_disk() const { return file_ != ":memory:" && fs::exists(file_); }
  const fs::path& file() const { return file_; }

 private:
  [[noreturn]] void fail(const SQLite::Exception& error) const;

  fs::path file_;
  std::string kind_;
  std::string advice_;
  std::shared_ptr<SQLite::Database> sqlite_;
  bool in_transaction_ = false;
};

}  // namespace drop7
