// Keeping two runs off one output. The locks are on files, which NFS shares between nodes.
#pragma once

#include <filesystem>

#include "base/files/file.h"

namespace drop7 {

// Holds `file` against every other OutputLock for as long as it lives; throws UserError if one
// holds it already. Its own hidden file goes with it. A killed process's lock holds nothing.
class OutputLock {
 public:
  // `taken` is the message for that case.
  OutputLock(const std::filesystem::path& file, const std::string& taken);
  OutputLock(const OutputLock&) = delete;
  OutputLock& operator=(const OutputLock&) = delete;
  ~OutputLock();

 private:
  std::filesystem::path path_;
  Descriptor descriptor_;
};

// Both clear away the partial files that killed runs left in the folder.

// For a file that is about to be written. Unless it `may_replace` one, throws UserError if the file
// exists, with `advice` after the message.
OutputLock lock_output_file(const std::filesystem::path& file, bool may_replace,
                            std::string_view advice = {});

// Makes the folder if need be.
OutputLock lock_folder(const std::filesystem::path& folder);

}  // namespace drop7
