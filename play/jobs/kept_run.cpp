#include "play/jobs/kept_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/identity.h"
#include "play/fingerprint.h"
#include "play/jobs/earlier_runs.h"
#include "search/named/names.h"
#include "search/named/recorded.h"
#include "search/policies.h"
#include "search/record.h"

namespace drop7 {
namespace {

// The name of the record's journal, and the key of its entry.
constexpr const char* kRecord = "record";

std::vector<std::string> files_of(const Keeping& keeping) {
  std::vector<std::string> files = keeping.other_files;
  for (const std::string& journal : keeping.journals) files.push_back(journal + ".journal");
  files.push_back(std::string(kRecord) + ".journal");
  return files;
}

}  // namespace

KeptRun::KeptRun(Fields fields, Keeping keeping, const Cluster* cluster)
    : fields_(std::move(fields)), keeping_(std::move(keeping)), cluster_(cluster) {
  fields_.check();
  if (keeping_.out.empty()) return;
  begin_work();
  fs::path folder = keeping_.out;
  if (keeping_.ends_in_file) {
    lock_.reset(new OutputLock(lock_new_file(keeping_.out, keeping_.overwrite)));
    folder += ".unfinished";
  }
  const bool holds_run =
      fs::exists(folder / files_of(keeping_).back()) || holds_earlier_run(folder, keeping_.kind);
  folder_.emplace(folder, keeping_.kind, files_of(keeping_), holds_run);
  const std::optional<std::string> record = journal(kRecord).find(kRecord);
  if (!record && keeping_.upgrade) keeping_.upgrade(*folder_);
  const Node was = record ? parse_json(*record) : take_up_earlier_run(*folder_, keeping_.kind);
  if (!has_work()) return;  // so that any setting may be mended
  if (was.members().empty()) note_change("the record of its settings is damaged or gone");
  was_ = was;
}

KeptRun::~KeptRun() {
  if (!folder_ || !keeping_.ends_in_file) return;
  const fs::path folder = file("");
  if (is_finished_ || (has_begun_ && !has_work())) remove_work();
  folder_.reset();
  std::error_code not_empty;
  fs::remove(folder, not_empty);
}

bool KeptRun::has_work() {
  return std::ranges::any_of(keeping_.journals,
                             [&](const std::string& name) { return !journal(name).is_empty(); });
}

void KeptRun::remove_work() {
  journals_.clear();
  std::error_code missing;
  for (const std::string& name : files_of(keeping_)) fs::remove(file(name), missing);
}

KeyedJournal& KeptRun::journal(const std::string& name) {
  return journals_.try_emplace(name, file(name + ".journal")).first->second;
}

void KeptRun::sync() {
  for (auto& [name, journal] : journals_) journal.sync();
  if (folder_) folder_->save();
}

void KeptRun::record(const std::string& key, const Node& value) {
  now_ = now_.without(key);
  now_.add(key, value);
}

void KeptRun::note_change(const std::string& change) {
  if (change_.empty()) change_ = change;
}

void KeptRun::hold(const std::string& key, const Node& value) {
  record(key, value);
  if (const Node* was = recorded(key)) note_change(what_changed(*was, value, key).value_or(""));
}

void KeptRun::free_until_kept(const std::string& name, const std::vector<std::string>& keys) {
  if (!journal(name).is_empty() || recorded("settings") == nullptr) return;
  Node settings = was_.at("settings");
  for (const std::string& key : keys) {
    settings = settings.without(key);
    was_ = was_.without(key);
  }
  was_ = was_.without("settings");
  was_.add("settings", settings);
}

PolicyInfo KeptRun::enter(const std::string& role, PolicyInfo info,
                          const std::function<Fingerprint()>& ask,
                          const std::function<bool(const Fingerprint&)>& still_answers) {
  seeds_read_.insert(seeds_read_.end(), info.seeds_read.begin(), info.seeds_read.end());
  Fingerprint fingerprint;
  if (const Node* was = recorded(role)) {
    const PolicyInfo first = read_policy_node(*was);
    info = worded_as(first, info);
    note_change(what_changed(player_identity(first), player_identity(info), role).value_or(""));
    if (const Node* words = was->find("behaviour")) fingerprint = split(words->text());
    if (change_.empty() && !still_answers(fingerprint))
      note_change(fmt::format(
          "its {} is another player, whose behaviour on fixed positions has changed", role));
  }
  const bool is_compared = folder_ || (cluster_ != nullptr && cluster_->size() > 1);
  if (is_compared && (fingerprint.empty() || !change_.empty())) fingerprint = ask();
  Node node = policy_node(info);
  node.add("behaviour", join(fingerprint, " "));
  record(role, node);
  return info;
}

Player KeptRun::player(const std::string& role, const PolicySpec& typed) {
  const Node* was = recorded(role);
  const PolicySpec spec = was != nullptr ? as_recorded(typed, read_policy_node(*was)) : typed;
  const std::shared_ptr<const Policy> policy = make_policy(spec);
  const auto ask = [&] { return fingerprint_of(*policy); };
  const auto still_answers = [&](const Fingerprint& first) {
    return matches_fingerprint(*policy, first);
  };
  return {spec, policy, enter(role, policy->info(), ask, still_answers)};
}

LoadedLeaf KeptRun::judge(const PolicySpec& typed, int depth) {
  const Node* was = recorded("judge");
  const LoadedLeaf judge =
      load_judge(was != nullptr ? as_recorded(typed, read_policy_node(*was)) : typed, depth);
  const auto ask = [&] { return fingerprint_of(judge); };
  const auto still_answers = [&](const Fingerprint& first) { return agree(first, ask()); };
  return {judge.leaf, enter("judge", judge.info, ask, still_answers)};
}

void KeptRun::require_same() const {
  const std::string holder = folder_ ? file("").parent_path().string() : kFirstRank;
  if (const Node* settings = recorded("settings")) fields_.require_same(holder, *settings);
  if (!change_.empty()) refuse_other_run(holder, change_);
}

void KeptRun::begin(const std::function<void()>& take_seeds) {
  bool starts_over = false;
  try {
    require_same();
  } catch (const UserError&) {
    if (!keeping_.overwrite) throw;
    starts_over = true;
  }
  record("settings", fields_.record());
  if (cluster_ != nullptr) cluster_->call_roll(sharing().order);
  if (take_seeds) take_seeds();
  if (starts_over) remove_work();
  has_begun_ = true;
  // Twice, since the work cannot go on without it.
  for (int copy = 0; copy < 2; ++copy) journal(kRecord).add(kRecord, to_json_line(now_));
  sync();
}

void KeptRun::play(const GamePlayer& player, SeedRange seeds, const BlockSettings& settings,
                   KeyedJournal& journal,
                   const std::function<bool(std::uint32_t, const std::string&)>& take_up,
                   const std::function<std::string(const GameRecord&)>& keep) const {
  const auto deliver = [&](std::size_t /*arm*/, const GameRecord& game) {
    journal.add(seed_text(game.seed), keep(game));
  };
  while (seeds.count != 0) {
    SeedRange part{seeds.start, 1};
    bool is_done = !stop_requested();
    if (const auto entry = journal.find(seed_text(seeds.start));
        is_done && !(entry && take_up(seeds.start, *entry))) {
      while (part.count < seeds.count && !journal.has(seed_text(seeds[part.count]))) ++part.count;
      is_done =
          run_block(player, 1, part, settings.threads, settings.progress_label, deliver, sharing());
    }
    if (!is_done) throw Interrupted(interruption_text(folder_.has_value()));
    seeds = {static_cast<std::uint32_t>(part.end()), seeds.count - part.count};
  }
}

}  // namespace drop7
