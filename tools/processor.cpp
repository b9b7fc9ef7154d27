// The build assumes POPCNT on x86. Linked into each program, this names it where it is missing.

#ifdef __x86_64__

#include <cstdio>
#include <cstdlib>

namespace {

// Runs before every other constructor, since any of them may use the instruction.
[[gnu::constructor(101)]] void require_popcnt() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("popcnt")) return;
  std::fputs(
      "drop7: this processor lacks the POPCNT instruction; in a virtual machine, choose a newer "
      "processor model\n",
      stderr);
  std::_Exit(2);
}

}  // namespace

#endif
