#include "records/register.h"

#include <fmt/format.h>

#include "base/files/compression.h"
#include "base/text/table.h"
#include "base/text/text.h"

namespace drop7 {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRunTable = R"(CREATE TABLE IF NOT EXISTS runs (
  number INTEGER PRIMARY KEY, time TEXT NOT NULL, folder TEXT NOT NULL, preregistration TEXT NOT NULL,
  opening TEXT NOT NULL UNIQUE, result TEXT NOT NULL, games_zstd BLOB NOT NULL))";

Database::Blob compressed(const std::string& text) {
  StringSink bytes;
  ZstdSink sink(bytes);
  sink.write_text(text);
  sink.finish();
  return {std::move(bytes.contents)};
}

std::vector<std::string> contrast_cells(const Node& contrast) {
  const Node* mean = contrast.find("mean");
  return {contrast.at("name").text(), mean != nullptr ? signed_with_commas(mean->real()) : "-",
          contrast.at("verdict").text(),
          contrast.at("adopted").boolean() ? "adopted" : "not adopted"};
}

}  // namespace

Register::Register(const fs::path& ledger) : ledger_(ledger) {
  ledger_.database().query(kRunTable);
}

void Register::enter(const RunFiles& files, const Opening& opening, const fs::path& folder) {
  Database& database = ledger_.database();
  const Database::Blob games = compressed(files.games);
  database.transaction([&] {
    database.query("INSERT OR IGNORE INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                   {opening.time, fs::absolute(folder).lexically_normal().string(), files.plan,
                    files.opening, files.result, games});
    if (database.query_number("SELECT changes()") != 0) ledger_.close(opening.lease);
  });
}

std::vector<RegisterEntry> Register::entries() {
  std::vector<RegisterEntry> found;
  for (const Database::Row& row :
       ledger_.database().query("SELECT number, time, folder, result FROM runs ORDER BY number")) {
    found.push_back({std::stoll(row[0]), row[1], row[2], parse_json(row[3])});
  }
  return found;
}

RunFiles Register::files(std::int64_t number) {
  const std::vector<Database::Row> rows = ledger_.database().query(
      "SELECT preregistration, opening, games_zstd, result FROM runs WHERE number = ?", {number});
  if (rows.empty()) throw UserError(fmt::format("the register has no run {}", number));
  const Database::Row& row = rows.front();
  const auto games = decompress(std::make_unique<MemorySource>(bytes_of(row[2]), kGamesFile));
  return {row[0], row[1], games->read_rest(kLargestTextFile), row[3]};
}

std::vector<Lease> Register::unfinished() {
  std::vector<Lease> leases = ledger_.leases();
  std::erase_if(leases,
                [](const Lease& lease) { return lease.role != "screen" || lease.state != "open"; });
  return leases;
}

RunFiles find_run(const std::string& run, const fs::path& ledger) {
  const std::optional<std::int64_t> number = parse_integer(run);
  return number && !holds_finished_screen(run) ? Register(ledger).files(*number)
                                               : read_run_files(run);
}

std::string register_text(const std::vector<RegisterEntry>& entries,
                          const std::vector<Lease>& unfinished) {
  std::vector<std::vector<std::string>> rows = {
      {"run", "opened", "seeds", "fresh", "contrast", "mean", "verdict", "decision", "folder"}};
  for (const RegisterEntry& entry : entries) {
    const auto add_row = [&](const std::vector<std::string>& cells) {
      rows.push_back({std::to_string(entry.number), entry.time, entry.result.at("seeds").text(),
                      entry.result.at("fresh").boolean() ? "yes" : "no"});
      rows.back().insert(rows.back().end(), cells.begin(), cells.end());
      rows.back().push_back(entry.folder);
    };
    const std::vector<Node>& contrasts = entry.result.at("contrasts").items();
    if (contrasts.empty()) add_row({"-", "-", "-", "-"});
    for (const Node& contrast : contrasts) add_row(contrast_cells(contrast));
  }
  for (const Lease& lease : unfinished) {
    rows.push_back(
        {"-", lease.time, to_text(lease.seeds), "", "", "", "", "unfinished", lease.purpose});
  }
  return text_table(rows, "rllllrlll");
}

}  // namespace drop7
