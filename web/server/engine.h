// The policies that were named at the start, the judge, and the threads on which they think.
#pragma once

#include "analysis/review.h"
#include "web/server/job_queue.h"

namespace drop7::web {

struct Served {
  std::shared_ptr<const Policy> policy;
  PolicyInfo info;
  std::string bare_name;  // without its settings
};

// Thread-safe. Members that take a client wait for a thread, and throw as JobQueue::run does.
class Engine {
 public:
  // Throws UserError.
  Engine(const std::vector<PolicySpec>& policies, int threads, bool is_public);

  const std::vector<Served>& policies() const { return policies_; }
  // By its full name, or by its bare name if no other has that. Empty is the first. Throws
  // UserError.
  const Served& policy(const std::string& name) const;
  const LoadedLeaf& judge() const { return judge_; }

  Decision decide(const std::string& client, const Served& served, const Position& position);
  // Up to so many moves in all.
  void play_on(const std::string& client, const Served& served, SavedGame& game, int moves);
  // With no policy, `best` plays on at quick effort.
  Node rollout(const std::string& client, const Served* served, const Position& position);

  // For a decision or so; and for whole games and reviews.
  void think(const std::string& client, const std::function<void()>& work);
  void think_long(const std::string& client, const std::function<void()>& work);
  // On the caller's thread, so within think_long() or a chore.
  Review review(const SavedGame& game) const;

  void close();

 private:
  std::vector<Served> policies_;
  LoadedLeaf judge_;
  std::shared_ptr<const Policy> usual_roller_;
  int long_threads_;
  JobQueue short_queue_;
  JobQueue long_queue_;
};

}  // namespace drop7::web
