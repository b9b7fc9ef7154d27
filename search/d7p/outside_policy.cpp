#include "search/d7p/outside_policy.h"

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "base/files/sha256.h"
#include "base/runtime/host.h"
#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "search/d7p/child_process.h"
#include "search/d7p/protocol.h"
#include "search/spelling.h"

namespace drop7 {
namespace {

constexpr const char* kTimeout = "timeout_seconds";
constexpr double kUsualTimeoutSeconds = 30;
constexpr double kLongestTimeoutSeconds = 86'400;
constexpr double kPartingSeconds = 1;
constexpr int kMostReports = 10;

void await(ChildProcess& child, const std::string& word, ChildProcess::Deadline& deadline) {
  while (d7p_words(child.read_line(deadline)) != std::vector{word}) {
  }
}

class OutsidePolicy final : public Policy {
 public:
  OutsidePolicy(PolicyInfo info, std::string command)
      : info_(std::move(info)),
        command_(std::move(command)),
        timeout_(info_.parameters.at(kTimeout)) {
    try {
      idle_.push_back(start());
    } catch (const ChildFailed& failure) {
      throw UserError(fmt::format("{} {} when sent `d7p`", in_quotes(info_.name), failure.what()));
    }
  }

  ~OutsidePolicy() override {
    ChildProcess::Deadline deadline(kPartingSeconds);
    for (const auto& child : idle_) child->part("quit\n", deadline);
  }

  Decision decide_among(const Position& position, ColumnSet allowed) const override {
    if (allowed != kEveryColumn) throw UserError("D7P cannot limit a program to some columns");
    if (position.is_finished()) return {};
    try {
      std::unique_ptr<ChildProcess> child = take();
      const Decision decision = ask(*child, position);
      const std::lock_guard lock(mutex_);
      idle_.push_back(std::move(child));
      return decision;
    } catch (const ChildFailed& failure) {
      report(failure.what(), position);
      return {.complete = false};
    }
  }

  PolicyInfo info() const override { return info_; }

 private:
  std::unique_ptr<ChildProcess> start() const {
    auto child = std::make_unique<ChildProcess>(command_);
    child->send("d7p\n");
    ChildProcess::Deadline deadline(timeout_);
    await(*child, "d7pok", deadline);
    return child;
  }

  std::unique_ptr<ChildProcess> take() const {
    std::unique_lock lock(mutex_);
    while (!idle_.empty()) {
      std::unique_ptr<ChildProcess> child = std::move(idle_.back());
      idle_.pop_back();
      if (child->is_ours()) return child;
    }
    lock.unlock();
    return start();
  }

  Decision ask(ChildProcess& child, const Position& position) const {
    ChildProcess::Deadline deadline(timeout_);
    // Whatever comes before `readyok` is left over from an earlier move.
    child.send("isready\n" + position_line(position) + "go\n");
    await(child, "readyok", deadline);
    Decision decision;
    std::string line;
    do {
      line = child.read_line(deadline);
    } while (!read_decision_line(line, decision));
    if (decision.column == kNoColumn || !position.board.is_open(decision.column)) {
      report("gave the illegal answer " + in_quotes(trim(line)), position);
    }
    return decision;
  }

  void report(const std::string& fault, const Position& position) const {
    if (stop_requested() || current_host().sink == nullptr) return;
    const int earlier = reports_++;
    if (earlier < kMostReports) {
      note(
          fmt::format("{} {}, at {}", in_quotes(info_.name), fault, trim(position_line(position))));
    } else if (earlier == kMostReports) {
      note(in_quotes(info_.name) + " keeps failing; the rest is counted but not shown");
    }
  }

  const PolicyInfo info_;
  const std::string command_;
  const double timeout_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<ChildProcess>> idle_;
  mutable std::atomic<int> reports_ = 0;
};

std::shared_ptr<const Policy> make_outside_policy(const PolicySpec& spec) {
  const std::string_view command = trim(trim(spec.policy).substr(kOutsidePrefix.size()));
  if (command.empty()) throw UserError("`d7p:` needs a command, like 'd7p:python3 engine.py'");
  const auto timeout = spec.parameters.find(kTimeout);
  const std::string sha256 = spec.weights.empty() ? "" : sha256_of_file(spec.weights);
  // Later copies start there too, wherever our process has gone by then.
  const std::string start =
      fmt::format("cd {} || exit\n", shell_word(fs::absolute(spec.folder / ".").string()));
  return std::make_shared<OutsidePolicy>(
      PolicyInfo{.name = fmt::format("{}{}", kOutsidePrefix, command),
                 .model_sha256 = sha256,
                 .parameters = {{kTimeout, timeout == spec.parameters.end() ? kUsualTimeoutSeconds
                                                                            : timeout->second}},
                 .repeatable = false},
      start + std::string(command));
}

}  // namespace

NamedPolicy outside_policy() {
  return {.name = std::string(kOutsidePrefix),
          .takes = {.weights = true},
          .make = make_outside_policy,
          .parameters = {{kTimeout, 0.001, kLongestTimeoutSeconds}}};
}

}  // namespace drop7
