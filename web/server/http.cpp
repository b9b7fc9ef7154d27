#include "web/server/http.h"

#include <fmt/format.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cstring>
#include <memory>

#include "play/ledger/database.h"

namespace drop7::web {
namespace {

constexpr unsigned kIdleSeconds = 15;
constexpr double kSlowestSeconds = 25;              // idle ones included
constexpr std::size_t kConnectionBytes = 64 << 10;  // which must hold the address and headers
constexpr unsigned kSpareConnections = 128;         // on which to say that there are too many

constexpr std::array<std::pair<const char*, const char*>, 5> kSafetyHeaders = {{
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
}};

std::map<std::string, std::string> values_of(MHD_Connection* connection, MHD_ValueKind kind) {
  std::map<std::string, std::string> values;
  MHD_get_connection_values(
      connection, kind,
      [](void* all, MHD_ValueKind of, const char* key, const char* value) {
        std::string& held =
            (*static_cast<decltype(values)*>(all))[of == MHD_HEADER_KIND ? to_lower(key) : key];
        // Repeated headers are one list.
        held += (held.empty()                ? ""
                 : to_lower(key) == "cookie" ? ";"
                                             : ",") +
                std::string(value != nullptr ? value : "");
        return MHD_YES;
      },
      &values);
  return values;
}

Response refusal(int status, std::string_view cause, bool may_pass = true) {
  Response response = json(Node::table({{"error", std::string(cause)}}));
  response.status = status;
  if (may_pass && (status == Refusal::kTooFast || status == Refusal::kBusy))
    response.headers = {{"Retry-After", "1"}};
  return response;
}

Response failure(const Host& host, const std::exception& error) {
  const HostScope scope(host);
  note(error.what());
  return refusal(MHD_HTTP_INTERNAL_SERVER_ERROR,
                 "the server failed, and its own output says why. Try again in a moment");
}

int socket_of(MHD_Connection* connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

Response too_large() {
  return refusal(Refusal::kTooLarge,
                 "a request's body may have at most " + byte_count_text(kLargestBody));
}

MHD_Result send(MHD_Connection* connection, Response response) {
  const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> sent(
      MHD_create_response_from_buffer(response.body.size(), response.body.data(),
                                      MHD_RESPMEM_MUST_COPY),
      MHD_destroy_response);
  if (!sent) return MHD_NO;
  MHD_add_response_header(sent.get(), "Content-Type", (response.type + "; charset=utf-8").c_str());
  for (const auto& [name, value] : kSafetyHeaders) MHD_add_response_header(sent.get(), name, value);
  for (const auto& [name, value] : response.headers)
    MHD_add_response_header(sent.get(), name.c_str(), value.c_str());
  return MHD_queue_response(connection, response.status, sent.get());
}

}  // namespace

struct Callbacks {
  // A body that is somewhat too large is read and thrown away, since a client may not look at the
  // refusal until it has sent everything.
  static constexpr std::size_t kLongestRead = 64 * kLargestBody;

  struct Upload {
    Request request;
    std::size_t bytes = 0;
  };

  static Response answer(const HttpServer& server, const Request& request) try {
    return server.handler_(request);
  } catch (const Refusal& error) {
    return refusal(error.status, error.what(), error.may_pass);
  } catch (const DatabaseBusy&) {
    return refusal(Refusal::kBusy, "another program is using the server's files: try again");
  } catch (const DatabaseFailure& error) {
    return failure(server.host_, error);
  } catch (const UserError& error) {
    return refusal(MHD_HTTP_BAD_REQUEST, error.what());
  } catch (const std::exception& error) {
    return failure(server.host_, error);
  }

  static void set_clock(HttpServer& server, MHD_Connection* connection,
                        std::optional<Stopwatch> clock) {
    const std::lock_guard lock(server.mutex_);
    if (const auto known = server.connections_.find(socket_of(connection));
        known != server.connections_.end())
      known->second = clock;
  }

  // Called for the headers, for each piece of the body, and once more.
  static MHD_Result on_request(void* owner, MHD_Connection* connection, const char* path,
                               const char* method, const char* /*version*/, const char* piece,
                               std::size_t* size, void** state) try {
    auto& server = *static_cast<HttpServer*>(owner);
    auto* upload = static_cast<Upload*>(*state);
    if (upload == nullptr) {
      void* is_spare =
          MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
      if (is_spare != nullptr)
        return send(connection,
                    refusal(Refusal::kBusy, fmt::format("the server has its {} connections already",
                                                        kMostConnections)));
      Request request{method, path, values_of(connection, MHD_GET_ARGUMENT_KIND),
                      values_of(connection, MHD_HEADER_KIND)};
      const std::uint64_t length = parse_unsigned(request.header("content-length")).value_or(0);
      if (length > (request.header("expect").empty() ? kLongestRead : kLargestBody))
        return send(connection, too_large());
      *state = new Upload{std::move(request)};
      return MHD_YES;
    }
    if (*size == 0) {
      set_clock(server, connection, std::nullopt);
      Response response =
          upload->bytes > kLargestBody ? too_large() : answer(server, upload->request);
      set_clock(server, connection, Stopwatch());
      return send(connection, std::move(response));
    }
    upload->bytes += *size;
    if (upload->bytes <= kLargestBody) upload->request.body.append(piece, *size);
    *size = 0;
    return upload->bytes <= kLongestRead ? MHD_YES : MHD_NO;
  } catch (const std::exception&) {
    return MHD_NO;  // which closes the connection
  }

  static void on_answered(void* /*owner*/, MHD_Connection* /*connection*/, void** state,
                          MHD_RequestTerminationCode /*why*/) {
    delete static_cast<Upload*>(std::exchange(*state, nullptr));
  }

  static void on_connection(void* owner, MHD_Connection* connection, void** is_spare,
                            MHD_ConnectionNotificationCode code) {
    auto& server = *static_cast<HttpServer*>(owner);
    const std::lock_guard lock(server.mutex_);
    if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
      server.connections_.erase(socket_of(connection));
      return;
    }
    server.connections_[socket_of(connection)].emplace();
    if (server.connections_.size() > kMostConnections) *is_spare = owner;
  }
};

std::string Request::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

// Cookies are shared by every port of a host, and libmicrohttpd's parser gives up at other
// programs' ones.
std::string Request::cookie(const std::string& name) const {
  for (const std::string& pair : split(header("cookie"), ";")) {
    if (trim(pair).starts_with(name + '=')) return std::string(trim(pair).substr(name.size() + 1));
  }
  return {};
}

const std::string& Request::parameter(const std::string& name) const {
  const auto found = query.find(name);
  if (found == query.end()) throw UserError(fmt::format("the address lacks '{}'", name));
  return found->second;
}

std::int64_t Request::number(const std::string& name, std::int64_t least, std::int64_t most) const {
  const std::optional<std::int64_t> value = parse_integer(parameter(name));
  if (value && *value >= least && *value <= most) return *value;
  throw UserError(
      fmt::format("'{}' is {} to {}, not {}", name, least, most, in_quotes(parameter(name))));
}

HttpServer::HttpServer(int port, Handler handler) : handler_(std::move(handler)) {
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  daemon_ = MHD_start_daemon(
      MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, port, nullptr,
      nullptr, &Callbacks::on_request, this, MHD_OPTION_SOCK_ADDR, &address,
      MHD_OPTION_CONNECTION_LIMIT, kMostConnections + kSpareConnections,
      MHD_OPTION_CONNECTION_TIMEOUT, kIdleSeconds, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
      kConnectionBytes, MHD_OPTION_NOTIFY_COMPLETED, &Callbacks::on_answered, nullptr,
      MHD_OPTION_NOTIFY_CONNECTION, &Callbacks::on_connection, this, MHD_OPTION_END);
  if (daemon_ == nullptr)
    throw UserError(fmt::format("cannot listen on port {}: {}; --port 0 takes any free one", port,
                                std::strerror(errno)));
}

HttpServer::~HttpServer() { MHD_stop_daemon(daemon_); }

void HttpServer::drop_slow_connections() {
  const std::lock_guard lock(mutex_);
  for (const auto& [socket, clock] : connections_) {
    if (clock && clock->seconds() > kSlowestSeconds) ::shutdown(socket, SHUT_RDWR);
  }
}

int HttpServer::port() const {
  return MHD_get_daemon_info(daemon_, MHD_DAEMON_INFO_BIND_PORT)->port;
}

}  // namespace drop7::web
