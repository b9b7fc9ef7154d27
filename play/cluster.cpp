#include "play/cluster.h"

#include <fmt/format.h>

#include <future>
#include <mutex>

#include "base/text/text.h"
#include "play/game_json.h"

namespace drop7 {
namespace {

enum Kind {
  kStage,    // from the leader, with an order: begin to ask for games
  kJob,      // from the leader: "ARM SEED", or nothing if none is left
  kDismiss,  // from the leader
  kAsk,
  kGame,  // with its record
  kDone,  // with this stage; with the reason if the rank failed
};

class RemoteQueue final : public GameQueue {
 public:
  explicit RemoteQueue(Ranks& ranks) : ranks_(ranks) {}

  std::optional<Job> take() override {
    const std::lock_guard lock(mutex_);

    ranks_.send({0, kAsk});
    const std::vector<std::string> words = split(ranks_.receive().text);
    if (words.empty()) return std::nullopt;
    return Job{std::stoul(words.at(0)), parse_seed(words.at(1))};
  }
  void finish(std::size_t arm, const GameRecord& game) override {
    const std::lock_guard lock(mutex_);
    ranks_.send({0, kGame, arm_game_json({arm, game})});
  }

 private:
  std::mutex mutex_;
  Ranks& ranks_;
};

void answer(const Message& message, Ranks& ranks, GameQueue& queue) {
  if (message.kind == kAsk) {
    const std::optional<Job> job = queue.abandoned() ? std::nullopt : queue.take();
    ranks.send({message.rank, kJob, job ? fmt::format("{} {}", job->arm, job->seed) : ""});
  } else if (message.kind == kGame) {
    const ArmGame entry = parse_arm_game(message.text);
    queue.finish(entry.arm, entry.game);
  } else if (!message.text.empty()) {
    throw UserError(fmt::format("rank {}: {}", message.rank, message.text));
  }
}

// Goes on answering after a failure, so that no rank is left waiting.
void serve(Ranks& ranks, const std::string& order, GameQueue& queue) {
  for (int rank = 1; rank < ranks.count(); ++rank) ranks.send({rank, kStage, order});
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

Cluster::~Cluster() {
  if (ranks_ == nullptr || !is_leader()) return;
  for (int rank = 1; rank < ranks_->count(); ++rank) ranks_->send({rank, kDismiss});
}

void Cluster::lead(const std::string& order, GameQueue& queue, const GamePlayer& player,
                   int threads) const {
  if (ranks_ == nullptr) return run_games(queue, player, threads);
  // If playing throws, the future's destructor still waits for the other ranks.
  auto serving = std::async(std::launch::async, serve, std::ref(*ranks_), order, std::ref(queue));
  run_games(queue, player, threads);
  serving.get();
}

void Cluster::follow(const std::function<GamePlayer(const std::string&)>& prepare,
                     int threads) const {
  for (Message order = ranks_->receive(); order.kind == kStage; order = ranks_->receive()) {
    std::string failure;
    try {
      RemoteQueue queue(*ranks_);
      run_games(queue, prepare(order.text), threads);
    } catch (const std::exception& error) {
      failure = error.what();
    }
    ranks_->send({0, kDone, failure});
  }
}

}  // namespace drop7
