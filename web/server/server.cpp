#include "web/server/server.h"

#include <fmt/format.h>

#include "base/files/sha256.h"
#include "web/server/analysis_board.h"
#include "web/server/guard.h"
#include "web/server/learning.h"
#include "web/server/play_room.h"
#include "web/server/runs.h"
#include "web/server/shell.h"

namespace drop7::web {
namespace {

using namespace std::chrono_literals;

// Of a request that adds a row to a file, as so many others.
constexpr int kCostOfKeeping = 10;

struct Route {
  const char* pattern;  // the method, and the path with a * for an id
  std::function<Node(const Call&)> answer;
  std::vector<std::string> parameters{};
  int cost = 1;
};

class Site {
 public:
  explicit Site(const ServerSettings& settings)
      : is_public_(settings.is_public),
        guard_(settings.is_public),
        engine_(settings.policies, settings.threads, settings.is_public),
        runs_(settings.runs.empty() ? nullptr : std::make_unique<Runs>(settings.runs, engine_)),
        kept_(kept_games_file(settings)),
        contest_(settings.leaderboard, kept_, engine_, settings.round, settings.is_public),
        room_(kept_, engine_, contest_) {}

  Response answer(const Request& request) {
    guard_.require_own_site(request);
    const std::string client = guard_.client_of(request);
    guard_.charge(client);
    const std::string method = request.method == "HEAD" ? "GET" : request.method;
    if (const std::optional<Response> file = shell_file(request.path); file && method == "GET")
      return *file;

    std::vector<std::string> parts = split(request.path, "/");
    const std::string id = parts.size() > 2 ? std::exchange(parts[2], "*") : "";
    const std::string pattern = method + " /" + join(parts, "/");
    const auto route = std::ranges::find(
        routes_, pattern, [](const Route& each) { return std::string_view(each.pattern); });
    if (route == routes_.end())
      throw Refusal(Refusal::kNotFound,
                    "nothing answers " + in_quotes(method + ' ' + request.path));
    for (const auto& [name, value] : request.query) {
      if (std::ranges::count(route->parameters, name) == 0)
        throw UserError("this request takes no " + in_quotes(name));
    }
    guard_.charge(client, route->cost - 1);

    // A key is given only here: a link from another site reaches a page without the cookie.
    std::string key = key_in(request).empty() ? new_secret() : key_in(request);
    const bool renews_key = pattern.ends_with("/api/player");
    Call call{request, client, {}, id};
    if (pattern == "PUT /api/player") key = to_lower(trim(call.body().at("key").text()));
    call.player = sha256_of(bytes_of(key));
    Node answer = route->answer(call);
    if (renews_key) answer.add("key", key);
    Response response = json(answer);
    if (renews_key) give_key(key, request, response);
    return response;
  }

  // Returns false if there was nothing to do.
  bool do_chore() { return contest_.enter_invited_policies() || room_.finish_left_game(); }
  void sync() { kept_.sync(); }
  void close() { engine_.close(); }

 private:
  // Nothing is made beside a file that is no leaderboard, or for a round that is not there.
  static fs::path kept_games_file(const ServerSettings& settings) {
    Leaderboard board(settings.leaderboard, Leaderboard::kTakeAsEmpty);
    board.round_for(settings.round);
    return Leaderboard::file_for(settings.leaderboard) += "-games";
  }

  Node player_node(const Call& call) {
    Node policies = Node::list();
    for (const Served& served : engine_.policies()) policies.push(served.info.name);
    return Node::table({{"name", kept_.name_of(call.player)},
                        {"policies", policies},
                        {"has_runs", runs_ != nullptr}});
  }

  Runs& runs() const {
    if (runs_) return *runs_;
    throw Refusal(Refusal::kNotFound, is_public_ ? "a public server shows no runs"
                                                 : "the server was started without --runs");
  }

  std::vector<Route> make_routes() {
    using C = const Call&;
    const auto position_and = [](std::vector<std::string> more) {
      more.insert(more.end(), {"board", "next", "rise"});
      return more;
    };
    return {
        {"GET /api/player", [this](C call) { return player_node(call); }},
        {"PUT /api/player",
         [this](C call) {
           if (kept_.name_of(call.player).empty())
             throw Refusal(Refusal::kNotFound, "no player with a name has that key");
           return player_node(call);
         }},
        {"POST /api/player",
         [this](C call) {
           contest_.take_name(call.player, call.body().at("name").text());
           return player_node(call);
         },
         {},
         kCostOfKeeping},

        {"GET /api/analysis", [this](C call) { return analyse_position(engine_, call); },
         position_and({"policy"})},
        {"GET /api/line", [this](C call) { return line_of_play(engine_, call); },
         position_and({"policy", "column", "draw"})},
        {"GET /api/rollout", [this](C call) { return roll_position_out(engine_, call); },
         position_and({"policy"})},
        {"GET /api/follow", follow_game, position_and({"moves"})},
        {"GET /api/review", [this](C call) { return review_followed(engine_, call); },
         position_and({"moves"})},
        {"GET /api/file", file_of_followed, position_and({"moves"})},
        {"POST /api/file", digits_of_file},

        {"GET /api/games", [this](C call) { return games_of(kept_, call); }},
        {"POST /api/games",
         [this](C call) { return room_.begin(with_key(call)); },
         {},
         kCostOfKeeping},
        {"GET /api/games/*", [this](C call) { return room_.show(call); }},
        {"POST /api/games/*/move", [this](C call) { return room_.move(call); }},
        {"POST /api/games/*/undo", [this](C call) { return room_.undo(call); }},
        {"POST /api/games/*/hint", [this](C call) { return room_.hint(call); }, {"policy"}},
        {"GET /api/games/*/rival", [this](C call) { return room_.rival(call); }, {"move"}},
        {"GET /api/games/*/review", [this](C call) { return room_.review(call); }},
        {"GET /api/games/*/file", [this](C call) { return room_.file(call); }},
        {"GET /api/puzzles", [this](C call) { return next_puzzle(kept_, call); }},
        {"POST /api/puzzles/*", [this](C call) { return answer_puzzle(kept_, engine_, call); }},

        {"GET /api/leaderboard", [this](C /*call*/) { return contest_.rounds_node(); }},
        {"GET /api/leaderboard/*", [this](C call) { return contest_.ranking(call.id); }},
        {"GET /api/entries/*",
         [this](C call) {
           return film_and_digits(
               contest_.watch(with_key(call).player, parse_integer(call.id).value_or(0)));
         }},

        {"GET /api/runs", [this](C /*call*/) { return runs().list(); }},
        {"GET /api/runs/*", [this](C call) { return runs().report(call); }},
        {"GET /api/runs/*/review", [this](C call) { return runs().review(call); }, {"arm"}},
    };
  }

  static const Call& with_key(const Call& call) {
    if (key_in(call.request).empty())
      throw Refusal(Refusal::kForbidden, "this needs the cookie that /api/player gives");
    return call;
  }

  const bool is_public_;
  Guard guard_;
  Engine engine_;
  std::unique_ptr<Runs> runs_;
  KeptGames kept_;
  Contest contest_;
  PlayRoom room_;
  const std::vector<Route> routes_ = make_routes();
};

// By polling, since a signal handler asks for the stop.
void pause_for(std::chrono::milliseconds time) {
  for (; time > 0ms && !stop_requested(); time -= 50ms) std::this_thread::sleep_for(50ms);
}

// Until the host stops it. A failure is told, and the server goes on.
void repeat(const std::function<bool()>& work) {
  while (!stop_requested()) {
    try {
      if (!work()) pause_for(1s);
    } catch (const std::exception& error) {
      if (!stop_requested()) note(error.what());
      pause_for(10s);
    }
  }
}

}  // namespace

void serve(const ServerSettings& settings,
           const std::function<void(const std::string&)>& on_listening) {
  Site site(settings);
  const HttpServer http(settings.port,
                        [&](const Request& request) { return site.answer(request); });
  on_listening(fmt::format("http://127.0.0.1:{}/", http.port()));
  const std::jthread chores([&site, host = current_host()] {
    const HostScope scope(host);
    repeat([&] {
      const HostScope with_no_meter({host.stop});
      return site.do_chore();
    });
  });
  repeat([&] {
    site.sync();
    return false;
  });
  site.close();
}

}  // namespace drop7::web
