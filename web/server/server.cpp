#include "web/server/server.h"

#include <fmt/format.h>

#include "base/files/sha256.h"
#include "web/server/call.h"
#include "web/server/guard.h"
#include "web/server/runs.h"

namespace drop7::web {
namespace {

using namespace std::chrono_literals;

// Of a request that adds a row to a file, as so many others.
constexpr int kCostOfKeeping = 10;

Node player_node(const Call& call) {
  Node policies = Node::list();
  for (const Served& served : call.engine.policies()) policies.push(served.info.name);
  return Node::table({{"name", call.kept.name_of(call.player)}, {"policies", policies}});
}

Node use_key(const Call& call) {
  if (call.kept.name_of(call.player).empty())
    throw Refusal(Refusal::kNotFound, "no player with a name has that key");
  return player_node(call);
}

Node take_name(const Call& call) {
  call.contest.take_name(call.player, call.body().at("name").text());
  return player_node(call);
}

Node watch_entry(const Call& call) {
  call.require_key();
  const std::optional<std::int64_t> id = parse_integer(call.id);
  if (!id) throw UserError(in_quotes(call.id) + " is not an entry's id");
  return frames_and_digits(call.contest.watch(call.player, *id));
}

class Site {
 public:
  explicit Site(const ServerSettings& settings)
      : is_public_(settings.is_public),
        engine_(settings.policies, settings.threads, settings.is_public),
        runs_(settings.runs.empty() ? nullptr : std::make_unique<Runs>(settings.runs, engine_)),
        kept_(kept_games_file(settings)),
        contest_(settings.leaderboard, kept_, engine_, settings.round, settings.is_public),
        guard_(settings.is_public, kept_.id()) {}

  Response answer(const Request& request) {
    guard_.require_own_site(request);
    const std::string client = guard_.client_of(request);
    guard_.charge(client);
    const std::string method = request.method == "HEAD" ? "GET" : request.method;
    if (runs_ && request.path == "/runs" && request.query.contains("token"))
      return token_.admit(request);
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
      if (std::ranges::count(split(route->parameters), name) == 0)
        throw UserError("this request takes no " + in_quotes(name));
    }
    if (route->adds_row) guard_.charge(client, kCostOfKeeping - 1);

    // A key is given only here: a link from another site reaches a page without the cookie.
    std::string key = guard_.key_in(request);
    Call call{services_, request, client, {}, id, !key.empty()};
    if (key.empty()) key = new_secret();
    if (pattern == "PUT /api/player") key = to_lower(trim(call.body().at("key").text()));
    call.player = sha256_of(bytes_of(key));
    Node answer = route->answer(call);
    if (!pattern.ends_with("/api/player")) return json(answer);
    answer.add("has_runs", runs_ != nullptr);
    answer.add("key", key);
    Response response = json(answer);
    guard_.give_key(key, request, response);
    return response;
  }

  // Returns false if there was nothing to do.
  bool do_chore() {
    contest_.catch_up();
    return contest_.enter_invited_policies() || finish_left_game(services_);
  }
  const Token& token() const { return token_; }
  void sync() { kept_.sync(); }
  void close() { engine_.close(); }

 private:
  // Nothing is made beside a file that is no leaderboard, or for a round that is not there.
  static fs::path kept_games_file(const ServerSettings& settings) {
    Leaderboard board(settings.leaderboard, Leaderboard::kTakeAsEmpty);
    require_unsealed(*board.round_for(settings.round));
    return Leaderboard::file_for(settings.leaderboard) += "-games";
  }

  Runs& runs(const Call& call) const {
    if (runs_) token_.require(call.request);
    if (runs_) return *runs_;
    throw Refusal(Refusal::kNotFound, is_public_ ? "a public server shows no runs"
                                                 : "the server was started without --runs");
  }

  Routes make_routes() {
    Routes all = {
        {"GET /api/player", player_node},
        {"PUT /api/player", use_key},
        {"POST /api/player", take_name, "", true},
        {"GET /api/leaderboard", [](const Call& call) { return call.contest.rounds_node(); }},
        {"GET /api/leaderboard/*", [](const Call& call) { return call.contest.ranking(call.id); }},
        {"GET /api/standings/*",
         [](const Call& call) { return call.contest.standings(call.id, call.player); }},
        {"GET /api/entries/*", watch_entry},
        {"GET /api/runs", [this](const Call& call) { return runs(call).list(); }},
        {"GET /api/overlay", [this](const Call& call) { return runs(call).overlay(call); }, "runs"},
        {"GET /api/runs/*", [this](const Call& call) { return runs(call).report(call); }},
        {"GET /api/runs/*/review", [this](const Call& call) { return runs(call).review(call); },
         "arm"}};
    for (const Routes& more : {analysis_routes(), play_routes(), learning_routes()})
      all.insert(all.end(), more.begin(), more.end());
    return all;
  }

  const bool is_public_;
  const Token token_;
  Engine engine_;
  std::unique_ptr<Runs> runs_;
  KeptGames kept_;
  Contest contest_;
  Guard guard_;
  const Services services_{engine_, kept_, contest_};
  const Routes routes_ = make_routes();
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
    } catch (const DatabaseBusy&) {
      pause_for(1s);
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
  HttpServer http(settings.port, [&](const Request& request) { return site.answer(request); });
  const std::string address = fmt::format("http://127.0.0.1:{}/", http.port());
  on_listening(settings.runs.empty()
                   ? address
                   : fmt::format("{0}\n{0}runs?token={1}", address, site.token().secret()));
  const std::jthread chores([&site, host = current_host()] {
    const HostScope scope(host);
    repeat([&] {
      const HostScope with_no_meter({host.stop});
      return site.do_chore();
    });
  });
  repeat([&] {
    http.drop_slow_connections();
    site.sync();
    return false;
  });
  site.close();
}

}  // namespace drop7::web
