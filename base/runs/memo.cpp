#include "base/runs/memo.h"

#include "base/files/sha256.h"

namespace drop7 {

Memo::Memo(const fs::path& file) {
  if (file.empty()) return;
  journal_.emplace(file, "drop7-figures", [this](std::string_view line) {
    const std::size_t space = line.find(' ');
    earlier_.emplace(line.substr(space + 1), numbers_in_hex<double>(line.substr(0, space)));
  });
}

Memo::Figures Memo::once(const std::string& key, const std::function<Figures()>& work_out) {
  if (const auto kept = earlier_.find(key); kept != earlier_.end()) return kept->second;
  Figures figures = stop_requested() ? Figures() : work_out();
  // Work that was under way at the stop may have been cut short.
  if (stop_requested()) throw Interrupted(interruption_text(journal_.has_value()));
  if (journal_) journal_->append(to_hex(std::as_bytes(std::span(figures))) + ' ' + key);
  return figures;
}

}  // namespace drop7
