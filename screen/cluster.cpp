#include "screen/cluster.h"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <mutex>

#include "base/text/text.h"
#include "records/journal.h"

namespace drop7 {
namespace {

enum Kind {
  kStage,    // from the leader, with the plan: begin to ask for games
  kJob,      // from the leader: "ARM SEED", or nothing if none is left
  kDismiss,  // from the leader
  kAsk,
  kGame,  // with a journal line
  kDone,  // with this stage; with the reason if the rank failed
};

class RemoteQueue final : public GameQueue {
 public:
  explicit RemoteQueue(Ranks& ranks) : ranks_(ranks) {}

  std::optional<Job> take() override {
    const std::lock_guard lock(mutex_);
    if (abandoned_) return std::nullopt;
    ranks_.send({0, kAsk});
    const std::vector<std::string> words = split(ranks_.receive().text);
    if (words.empty()) return std::nullopt;
    return Job{std::stoul(words.at(0)), parse_seed(words.at(1))};
  }
  void finish(std::size_t arm, const GameRecord& game) override {
    const std::lock_guard lock(mutex_);
    ranks_.send({0, kGame, journal_line({arm, game})});
  }
  void abandon() override { abandoned_ = true; }
  bool abandoned() const override { return abandoned_; }

 private:
  std::mutex mutex_;
  Ranks& ranks_;
  std::atomic<bool> abandoned_ = false;
};

void answer(const Message& message, Ranks& ranks, GameQueue& queue) {
  if (message.kind == kAsk) {
    const std::optional<Job> job = queue.take();
    ranks.send({message.rank, kJob, job ? fmt::format("{} {}", job->arm, job->seed) : ""});
  } else if (message.kind == kGame) {
    const JournalEntry entry = parse_journal_line(message.text).value();
    queue.finish(entry.arm, entry.game);
  } else if (!message.text.empty()) {
    throw UserError(fmt::format("rank {}: {}", message.rank, message.text));
  }
}

// Goes on answering after a failure, so that no rank is left waiting.
void serve(Ranks& ranks, const std::string& plan, GameQueue& queue) {
  for (int rank = 1; rank < ranks.count(); ++rank) ranks.send({rank, kStage, plan});
  std::exception_ptr failure;
  for (int playing = ranks.count() - 1; playing > 0;) {
    const Message message = ranks.receive();
    if (message.kind == kDone) --playing;
    try {
      answer(message, ranks, queue);
    } catch (...) {
      queue.abandon();
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

Cluster::Cluster() {
  if (launched_ranks() > 1) ranks_.emplace();
}

Cluster::~Cluster() {
  if (!ranks_ || !is_leader()) return;
  for (int rank = 1; rank < ranks_->count(); ++rank) ranks_->send({rank, kDismiss});
}

void Cluster::lead(const Players& players, const Plan& plan, GameQueue& queue, int threads) {
  if (!ranks_) return players.play(queue, threads);
  // If play() throws, the future's destructor still waits for the other ranks.
  auto serving =
      std::async(std::launch::async, serve, std::ref(*ranks_), plan_json(plan), std::ref(queue));
  players.play(queue, threads);
  serving.get();
}

void Cluster::follow(const std::function<Players()>& load, int threads) {
  Ranks& ranks = ranks_.value();
  std::optional<Players> players;
  for (Message order = ranks.receive(); order.kind == kStage; order = ranks.receive()) {
    std::string failure;
    try {
      if (!players) players.emplace(load());
      const std::string own = plan_json(players->plan(parse_plan(order.text).seeds));
      if (const auto place = plan_difference(own, order.text)) {
        throw UserError("its experiment or models differ from rank 0's, at " + *place);
      }
      RemoteQueue queue(ranks);
      players->play(queue, threads);
    } catch (const std::exception& error) {
      failure = error.what();
    }
    ranks.send({0, kDone, failure});
  }
}

}  // namespace drop7
