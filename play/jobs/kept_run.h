// The state of a job that works in pieces, so that the same call goes on after any stop. Its folder
// holds journals of the finished pieces, and a record of all that decides them: the fields of the
// job's table, its players, and whatever else it holds to.
//
//   KeptRun run(Fields(job), {"rollout", job.out, {"trials"}}, cluster);
//   const Player player = run.player("policy", job.policy);
//   run.begin();  // refuses a run that is not the one in the folder
//   run.journal("trials").add(key, value);
//
// Every member throws UserError.
#pragma once

#include <map>
#include <memory>

#include "base/runs/keyed_journal.h"
#include "base/runs/run_folder.h"
#include "base/text/fields.h"
#include "play/block.h"
#include "play/fingerprint.h"
#include "search/spec.h"

namespace drop7 {

// Where a job keeps its work.
struct Keeping {
  std::string kind{};
  fs::path out{};  // if it is empty, nothing is kept
  std::vector<std::string> journals{};
  std::vector<std::string> other_files{};  // that it writes in its folder
  // `out` is then the file that the job ends in, and its folder is OUT.unfinished.
  bool ends_in_file = false;
  // That file may be replaced, and work on it with other settings is given up.
  bool overwrite = false;
  // Brings the job's own files up to date, in a folder that has no record in today's form.
  std::function<void(const RunFolder&)> upgrade{};
};

struct Player {
  PolicySpec spec;
  std::shared_ptr<const Policy> policy;
  PolicyInfo info;  // in the words of the run's first start
};

class KeptRun {
 public:
  // One that keeps nothing.
  KeptRun() = default;
  // Checks the fields, whose job must outlive this, and locks the output.
  KeptRun(Fields fields, Keeping keeping, const Cluster* cluster = nullptr);
  // For a rank that follows: the record is the leader's.
  KeptRun(Fields fields, Node order) : fields_(std::move(fields)), was_(std::move(order)) {}
  KeptRun(KeptRun&&) = delete;
  ~KeptRun();

  // The player that `typed` stood for when the run began, whatever its name has come to mean. It
  // must still be the same, and give the same answers on fixed positions.
  Player player(const std::string& role, const PolicySpec& typed);
  LoadedLeaf judge(const PolicySpec& typed, int depth = 1);
  // Anything else that decides the results, and so may not change.
  void hold(const std::string& key, const Node& value);
  // Lets these fields, players and held values change while that journal has no entries.
  void free_until_kept(const std::string& journal, const std::vector<std::string>& keys);

  // These two are for what the run chooses itself. The first is null until it has kept some work.
  const Node* recorded(const std::string& key) const { return was_.find(key); }
  void record(const std::string& key, const Node& value);
  const Node& record() const { return now_; }
  // Has begin() refuse the run, for a reason like "its judge has changed".
  void note_change(const std::string& change);
  // Those that its players were trained or tuned on.
  const std::vector<SeedRange>& seeds_read() const { return seeds_read_; }

  // Refuses a change, here or on any other rank. Only then does it call `take_seeds`, so a run that
  // is refused takes none. Last it saves the record.
  void begin(const std::function<void()>& take_seeds = {});
  void require_same() const;

  // One of Keeping::journals. A reference that is taken before begin() does not outlast it.
  KeyedJournal& journal(const std::string& name);
  // Empty if nothing is kept.
  fs::path file(const std::string& name) const { return folder_ ? *folder_ / name : fs::path(); }
  // Over all of its starts.
  double seconds() const { return folder_ ? folder_->seconds() : stopwatch_.seconds(); }
  // Syncs the journals, and saves the time.
  void sync();
  // Call it once the file is written. The folder is then removed.
  void finish() { is_finished_ = true; }

  // Plays each seed in order, unless the journal has an entry for it that `take_up` accepts. `keep`
  // takes a game that was played, and returns its entry. Throws Interrupted.
  void play(const GamePlayer& player, SeedRange seeds, const BlockSettings& settings,
            KeyedJournal& journal,
            const std::function<bool(std::uint32_t, const std::string&)>& take_up,
            const std::function<std::string(const GameRecord&)>& keep) const;
  // For the other ranks, whose order is the record.
  Sharing sharing() const { return {cluster_, to_json_line(now_)}; }

 private:
  PolicyInfo enter(const std::string& role, PolicyInfo info,
                   const std::function<Fingerprint()>& ask,
                   const std::function<bool(const Fingerprint&)>& still_answers);
  bool has_work();
  void remove_work();

  Fields fields_;
  Keeping keeping_;
  const Cluster* cluster_ = nullptr;
  std::unique_ptr<OutputLock> lock_;
  std::optional<RunFolder> folder_;
  std::map<std::string, KeyedJournal> journals_;
  Node was_ = Node::table();
  Node now_ = Node::table();
  std::string change_;
  std::vector<SeedRange> seeds_read_;
  Stopwatch stopwatch_;
  bool has_begun_ = false;
  bool is_finished_ = false;
};

// What a rank other than the first does of a job. `Work` is made from the job and a run, and its
// player(order) plays what the leader asks for. The first order is the roll call of begin().
template <class Work, class Settings>
void follow_job(Settings& job, const Cluster& cluster) {
  std::optional<Work> work;
  const auto prepare = [&](const std::string& order) {
    if (work) return work->player(parse_json(order));
    KeptRun run(Fields(job), parse_json(order));
    work.emplace(job, run);
    run.require_same();
    return GamePlayer();
  };
  cluster.follow(prepare, job.threads);
}

}  // namespace drop7
