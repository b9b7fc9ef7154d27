#pragma once

#include <atomic>
#include <stop_token>

#include "base/runtime/host.h"
#include "search/registry.h"

namespace drop7 {

namespace testing {

// The policy `editable`, for as long as this lives. Its name and hash stay the same when its
// `build` changes, as with a leaf that is compiled again. It can also stop or edit a run as it
// plays.
class EditablePolicy {
 public:
  EditablePolicy() {
    register_policy(
        {"editable", {}, [this](const PolicySpec&) { return std::make_shared<Player>(*this); }});
  }
  EditablePolicy(const EditablePolicy&) = delete;
  EditablePolicy& operator=(const EditablePolicy&) = delete;
  ~EditablePolicy() { unregister_name("editable"); }

  const Policy& of_build(int number) const { return *builds_.at(number); }

  // Calls `action` as the policy begins its game of that number, counted from 1 and from now.
  void at_game(int game, std::function<void()> action) {
    games_left_ = game;
    action_ = std::move(action);
  }

  // Runs `work`, and stops it there. Returns whether it was stopped.
  bool stop_at_game(int game, const std::function<void()>& work) {
    std::stop_source source;
    at_game(game, [source]() mutable { source.request_stop(); });
    const HostScope host({source.get_token()});
    try {
      work();
    } catch (const Interrupted&) {
      return true;
    }
    return false;
  }

  std::atomic<int> build = 0;

 private:
  struct Player final : Policy {
    explicit Player(EditablePolicy& made_by) : owner(made_by) {}
    Decision decide_among(const Position& position, ColumnSet allowed) const override {
      const bool is_opening =
          position.board == opening_position().board && position.moves_until_rise == kMovesPerRise;
      if (is_opening && --owner.games_left_ == 0) owner.action_();
      return owner.of_build(owner.build).decide_among(position, allowed);
    }
    PolicyInfo info() const override { return {"editable"}; }
    EditablePolicy& owner;
  };

  const std::array<std::shared_ptr<const Policy>, 2> builds_ = {
      make_policy({"fair-d1s1"}),
      make_policy({.policy = "fair-d1s1", .parameters = {{"roughness", -300}}})};
  std::atomic<int> games_left_ = 0;
  std::function<void()> action_;
};

inline const std::string kEditableArm = "\n[[arm]]\npolicy = 'editable'\n";

}  // namespace testing

}  // namespace drop7
