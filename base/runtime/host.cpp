#include "base/runtime/host.h"

#include <utility>

namespace drop7 {
namespace {

thread_local const Host* innermost = nullptr;

}  // namespace

HostScope::HostScope(Host host)
    : host_(std::move(host)), outer_(std::exchange(innermost, &host_)) {}

HostScope::~HostScope() { innermost = outer_; }

const Host& current_host() {
  static const Host nobody;
  return innermost != nullptr ? *innermost : nobody;
}

bool stop_requested() { return current_host().stop.stop_requested(); }

void begin_work() {
  if (current_host().before_work != nullptr) current_host().before_work();
}

}  // namespace drop7
