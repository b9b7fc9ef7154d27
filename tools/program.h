#pragma once

namespace drop7 {

// The whole `drop7` program. Another program can register its own leaves and policies (see
// search/family.h) and then call this: every command takes them by name.
int drop7_main(int argc, char** argv);

}  // namespace drop7
