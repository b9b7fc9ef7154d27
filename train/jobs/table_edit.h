// An edit of the untouched entries, as `tables edit` and a study's [[model]] describe it.
#pragma once

#include "base/text/fields.h"
#include "ntuple/edits.h"

namespace drop7 {

// Every member throws UserError.
struct TableEdit {
  std::string edit{};
  std::optional<float> price{};
  std::set<std::string> given{};

  void declare(Fields& fields) {
    const Option named =
        fields.choice("--edit", edit, "Set untouched entries to 0, or to the mean of their class",
                      {"zeroed", "classmean"});
    fields.option("--price", price, "Set them to this share of the starting value", 0, 1)
        .excludes(named);
  }

  void check() {
    Fields(*this).check();
    if (edit.empty() && !price) throw UserError("name the edit with --edit or --price");
  }

  Tables applied_to(const Tables& tables) const {
    if (edit == "classmean") return with_class_means(tables);
    return with_untouched_priced(tables, price ? *price * tables.starting_value : 0);
  }
};

}  // namespace drop7
