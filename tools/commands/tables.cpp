// The commands that read tables and write new ones: convert, promote and edit.

#include <fmt/format.h>

#include "base/files/lock.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "ntuple/edits.h"
#include "ntuple/model.h"
#include "search/model_file.h"
#include "tools/cli/command.h"
#include "tools/cli/shared_options.h"

namespace drop7::tables_rewrite_command {
namespace {

struct Files {
  fs::path in;
  fs::path out;
  std::string to;
  bool force = false;
  bool keep_accumulators = false;
};

Files& add_files(Command& command) {
  auto& files = command.state<Files>();
  command.option("FILE", files.in, "A .d7t or D7NTUP01 file").required();
  command.option("--out", files.out, "The new file").value_name("FILE").required();
  command
      .choice("--to", files.to, "Its format; the last two are D7NTUP01",
              {"d7t", "published", "zstd"})
      .default_text("by its ending: .d7t, .bin or .zst");
  add_overwrite_option(command, files.force);
  return files;
}

TableFormat format_of(const Files& files) {
  const std::string kind = files.to.empty() ? to_lower(files.out.extension().string()) : files.to;
  if (kind == "d7t" || kind == ".d7t") return TableFormat::kMapped;
  if (kind == "published" || kind == ".bin") return TableFormat::kPublished;
  if (kind == "zstd" || kind == ".zst") return TableFormat::kPublishedZstd;
  throw UserError(files.out.string() +
                  " does not end in .d7t, .bin or .zst, so name its format with --to");
}

void rewrite(const Files& files, const std::function<void(TableModel&)>& change) {
  const TableFormat format = format_of(files);
  const OutputLock lock = lock_new_file(files.out, files.force);
  TableModel model =
      read_tables(model_file(files.in), files.keep_accumulators ? TableReading::kWithAccumulators
                                                                : TableReading::kVerified)
          .model;
  if (files.keep_accumulators && !model.tables.has_accumulators()) {
    throw UserError(files.in.string() + " has no accumulators; a checkpoint does");
  }
  model.learner_state.clear();
  model.run_state.clear();
  change(model);
  const std::string sha256 = write_tables(files.out, model, format, files.keep_accumulators);
  print(fmt::format("{}  {}\n", sha256, files.out.string()));
}

void define_convert(Command& command) {
  Files& files = add_files(command);
  command.flag("--accumulators", files.keep_accumulators, "Keep the accumulators E and A");
  command.describe("Prints the new file's SHA-256. D7NTUP01 has no room for the seeds trained on.");
  command.example("drop7 tables convert published.bin.zst --out published.d7t");
  command.example("drop7 tables convert runs/base/final.d7t --out base.bin.zst");
  command.run([&files] { rewrite(files, [](TableModel&) {}); });
}

void define_promote(Command& command) {
  Files& files = add_files(command);
  auto& fill = command.state<std::string>();
  command
      .choice("--fill", fill, "Buckets by occupied cells, or by the tallest column",
              {"occ5", "hgt5"})
      .required();
  command.describe("Every board keeps its value. `train tables --init-from` promotes by itself.");
  command.example("drop7 tables promote runs/base/final.d7t --fill occ5 --out occ5.d7t");
  command.run([&files, &fill] {
    rewrite(files, [&](TableModel& model) {
      const Layout layout(model.tables.layout.without_fill().text() + ",fill=" + fill);
      model.tables = promoted(model.tables, layout);
      model.history.touched *= kFillBuckets;
    });
  });
}

struct Edit {
  std::string name;
  std::optional<float> share;
};

Tables edited(const Tables& tables, const Edit& edit) {
  if (edit.name == "classmean") return with_class_means(tables);
  return with_untouched_priced(tables, edit.share ? *edit.share * tables.starting_value : 0);
}

void define_edit(Command& command) {
  Files& files = add_files(command);
  auto& edit = command.state<Edit>();
  const Option named = command.choice("--edit", edit.name,
                                      "Set untouched entries to 0, or to the mean of their class",
                                      {"zeroed", "classmean"});
  command.option("--price", edit.share, "Set them to this share of the starting value", 0, 1)
      .excludes(named);
  command.describe("An entry is untouched if it equals the starting value. No other entry moves.");
  command.example("drop7 tables edit runs/base/final.d7t --edit zeroed --out zeroed.d7t");
  command.example("drop7 tables edit runs/base/final.d7t --price 0.5 --out half.d7t");
  command.run([&files, &edit] {
    if (edit.name.empty() && !edit.share) throw UserError("name the edit with --edit or --price");
    rewrite(files, [&](TableModel& model) { model.tables = edited(model.tables, edit); });
  });
}

const Subcommand kConvert(Activity::kTrain, "tables convert", "Convert between .d7t and D7NTUP01",
                          define_convert);
const Subcommand kPromote(Activity::kTrain, "tables promote", "Copy tables into five fill buckets",
                          define_promote);
const Subcommand kEdit(Activity::kTrain, "tables edit", "Give the untouched entries another value",
                       define_edit);

}  // namespace
}  // namespace drop7::tables_rewrite_command
