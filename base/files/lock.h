// Keeping two runs off one output. The locks are on files, which NFS shares between nodes.
#pragma once

#include <optional>

#include "base/files/file.h"
#include "base/files/path.h"

namespace drop7 {

// Holds `file` against every other OutputLock for as long as it lives; throws UserError if one
// holds it already. Its own hidden file goes with it. A killed process's lock holds nothing.
class OutputLock {
 public:
  // `taken` is the message for that case. With `reserves`, it holds a ReservedName too.
  OutputLock(const fs::path& file, const std::string& taken, bool reserves = false);
  OutputLock(OutputLock&&) = delete;
  ~OutputLock();

 private:
  fs::path path_;
  Descriptor descriptor_;
  std::optional<ReservedName> reserved_;
};

// Both clear away the partial files that killed runs left in the folder.

// Unless the file may be overwritten: throws UserError if it exists, and reserves its name, so that
// one which appears later is not replaced either.
OutputLock lock_new_file(const fs::path& file, bool overwrite);

// Makes the folder if need be.
OutputLock lock_folder(const fs::path& folder);

// What an onlooker can tell of lock_folder(). A lock is abandoned if its process was killed.
enum class FolderLock : std::uint8_t { kNone, kHeld, kAbandoned };
FolderLock look_at_lock(const fs::path& folder);

}  // namespace drop7
