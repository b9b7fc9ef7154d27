#include "play/cluster.h"

#include <fmt/format.h>

#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

#include "base/runtime/host.h"
#include "base/runtime/progress.h"
#include "base/text/identity.h"
#include "base/text/text.h"
#include "play/journal.h"

namespace drop7 {
namespace {

enum Kind {
  kStage,    // from the leader, with an order: begin to ask for games
  kJobs,     // from the leader: "ARM SEED" for each, or nothing if none is left
  kAbandon,  // from the leader: the games in play are not wanted
  kDismiss,  // from the leader
  kAsk,      // for so many games
  kGame,     // its CPU seconds and its record, a line each; then what is attached
  kSignal,   // this rank has caught that stop signal
  kDone,     // with this stage; with the reason if the rank failed
};

class RemoteQueue final : public GameQueue {
 public:
  explicit RemoteQueue(Ranks& ranks) : ranks_(ranks) {}

  std::optional<Job> take() override {
    const std::lock_guard lock(mutex_);
    if (jobs_.empty()) ask();
    if (jobs_.empty()) return std::nullopt;
    const Job job = jobs_.front();
    jobs_.pop_front();
    return job;
  }

  void finish(std::size_t arm, const GameRecord& game) override {
    const std::string text =
        fmt::format("{}\n{}\n{}", game.cpu_seconds, arm_game_json({arm, game}), game.attached);
    const std::lock_guard lock(mutex_);
    ranks_.send({0, kGame, text});
    ++finished_;
  }

  // Cheap enough for every move.
  bool is_called_off() {
    constexpr double kSecondsApart = 0.05;
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || since_looked_.seconds() < kSecondsApart) return false;
    since_looked_ = {};
    return ranks_.try_receive().has_value();  // nothing else comes unasked
  }

 private:
  // Quick games come several at a time, since an answer takes up to a millisecond.
  void ask() {
    constexpr double kSecondsAhead = 0.02;
    constexpr double kMostJobs = 1024;
    const double wanted =
        std::clamp(finished_ / since_start_.seconds() * kSecondsAhead, 1.0, kMostJobs);
    ranks_.send({0, kAsk, std::to_string(static_cast<int>(wanted))});
    Message answer;
    while ((answer = ranks_.receive()).kind == kAbandon) abandon();
    const std::vector<std::string> words = split(answer.text);
    for (std::size_t i = 0; i < words.size(); i += 2)
      jobs_.push_back({std::stoul(words.at(i)), parse_seed(words.at(i + 1))});
  }

  std::mutex mutex_;
  Ranks& ranks_;
  std::deque<Job> jobs_;
  double finished_ = 0;
  Stopwatch since_start_;
  Stopwatch since_looked_;
};

ArmGame parse_game(std::string_view text) {
  const std::size_t first = text.find('\n');
  const std::size_t second = text.find('\n', first + 1);
  ArmGame entry = parse_arm_game(text.substr(first + 1, second - first - 1));
  entry.game.cpu_seconds = parse_real(text.substr(0, first)).value();
  entry.game.attached = text.substr(second + 1);
  return entry;
}

void answer(const Message& message, Ranks& ranks, GameQueue& queue) {
  if (message.kind == kAsk) {
    std::string jobs;
    std::optional<Job> job;
    for (int left = std::stoi(message.text); left > 0 && !queue.abandoned() && (job = queue.take());
         --left)
      jobs += fmt::format("{} {} ", job->arm, seed_text(job->seed));
    ranks.send({message.rank, kJobs, jobs});
  } else if (message.kind == kGame) {
    const ArmGame entry = parse_game(message.text);
    queue.finish(entry.arm, entry.game);
  } else if (message.kind == kSignal) {
    ranks.relay().pass_on(std::stoi(message.text));
    queue.abandon();
  } else if (!message.text.empty()) {
    throw UserError(fmt::format("rank {}: {}", message.rank, message.text));
  }
}

// Goes on answering after a failure, so that no rank is left waiting.
void serve(Ranks& ranks, const std::string& order, GameQueue& queue, const Host& host) {
  const HostScope scope(host);
  const auto tell_all = [&](Kind kind, const std::string& text) {
    for (int rank = 1; rank < ranks.count(); ++rank) ranks.send({rank, kind, text});
  };
  tell_all(kStage, order);
  std::exception_ptr failure;
  bool called_off = false;
  for (int playing = ranks.count() - 1; playing > 0;) {
    if (stop_requested()) queue.abandon();
    if (queue.abandoned() && !std::exchange(called_off, true)) tell_all(kAbandon, "");
    const std::optional<Message> message = ranks.try_receive();
    if (!message) {
      std::this_thread::sleep_for(std::chrono::microseconds(500));
      continue;
    }
    if (message->kind == kDone) --playing;
    try {
      answer(*message, ranks, queue);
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
  auto serving = std::async(std::launch::async, serve, std::ref(*ranks_), order, std::ref(queue),
                            current_host());
  run_games(queue, player, threads);
  serving.get();
}

void Cluster::call_roll(const std::string& order) const {
  struct NoGames final : GameQueue {
    std::optional<Job> take() override { return std::nullopt; }
    void finish(std::size_t /*arm*/, const GameRecord& /*game*/) override {}
  } none;
  if (ranks_ != nullptr) lead(order, none, {}, 1);
}

void Cluster::follow(const std::function<GamePlayer(const std::string&)>& prepare,
                     int threads) const {
  for (Message order = ranks_->receive(); order.kind != kDismiss; order = ranks_->receive()) {
    if (order.kind != kStage) continue;  // called off after this rank was done
    std::string failure;
    try {
      RemoteQueue queue(*ranks_);
      GamePlayer player = prepare(order.text);
      player.settings.should_stop = [&] { return queue.is_called_off(); };
      run_games(queue, player, threads);
    } catch (const Interrupted&) {
      failure.clear();  // the leader hears of the signal below
    } catch (const std::exception& error) {
      failure = error.what();
    }
    if (const int signal = ranks_->relay().caught())
      ranks_->send({0, kSignal, std::to_string(signal)});
    ranks_->send({0, kDone, failure});
  }
}

void Cluster::follow(const std::string& identity, const GamePlayer& player, int threads) const {
  follow(
      [&](const std::string& order) {
        require_same_run(kFirstRank, parse_json(order), parse_json(identity));
        return player;
      },
      threads);
}

}  // namespace drop7
