#include "study/models/recipe.h"

#include "base/files/sha256.h"
#include "base/runtime/progress.h"
#include "ntuple/model.h"
#include "play/jobs/mixed_games.h"
#include "search/model_file.h"
#include "search/named/names.h"
#include "train/corpus/maker.h"
#include "train/jobs/survival_job.h"
#include "train/jobs/table_edit.h"
#include "train/jobs/tables_job.h"
#include "train/jobs/value_job.h"
#include "train/labels/label_set.h"
#include "train/training.h"

namespace drop7 {
namespace {

// Calls `use` with a blank job of the maker's type.
template <class Use>
auto with_job(Maker maker, Use&& use) {
  switch (maker) {
    case Maker::kTables: return use(TablesJob());
    case Maker::kValue: return use(ValueJob());
    case Maker::kSurvival: return use(SurvivalJob());
    default: return use(TableEdit());
  }
}

template <class Job>
concept PlaysGames = std::same_as<Job, TablesJob> || std::same_as<Job, ValueJob>;

// Replicates divide the seeds that were typed among them. A network's first weights follow from its
// first seed.
template <PlaysGames Job>
void give_seeds(Job& job, const Model& model) {
  const bool has_labels = !job.labels.files.empty();
  if constexpr (std::same_as<Job, TablesJob>) {
    if (has_labels) {  // it plays no seeds, and has its own order of labels
      job.tables.train_seed += model.replicate;
      return;
    }
  }
  const SeedRange seeds = make_seed_range(job.seeds.start, job.seeds.count);
  const std::uint64_t share = seeds.count / model.replicates;
  job.seeds = model.seeds.value_or(
      SeedRange{seeds[share * model.replicate], has_labels ? seeds.count : share});
}

template <class Job>
Job filled(Job job, const Model& model, const fs::path& home) {
  Fields(job).inherit(model.settings, Fields::Source::kUsersFile, home);
  if constexpr (PlaysGames<Job>) give_seeds(job, model);
  return job;
}

CorpusJob corpus_job(const Model& model, const fs::path& home) {
  CorpusJob job;
  Fields(job).inherit(model.corpus, Fields::Source::kUsersFile, home);
  if (job.block.games.has_value() == job.block.seeds.has_value())
    model.corpus.fail("a corpus needs either 'games' or 'seeds'");
  if (!job.players.empty()) model.corpus.checked([&] { parse_mixed_players(job.players); });
  if (model.seeds) {
    job.block = {model.seeds};
    job.given.erase("games");
  }
  return job;
}

Node given_settings(const Fields& fields) {
  Node given = Node::table();
  for (const Node record = fields.record(); const Node& setting : record.members()) {
    const Field& field = fields.at(setting.key());
    if (!field.is_given) continue;
    if (field.type != FieldType::kPath || typed_text(setting) == kBest) {
      given.add(setting.key(), setting);
    } else if (!field.is_list) {
      given.add(setting.key(), sha256_of_file(model_file(setting.text())));
    } else {
      Node& hashes = given.add(setting.key(), Node::list());
      for (const Node paths = field.value(); const Node& path : paths.items()) {
        for (const fs::path& file : label_files({path.text()})) hashes.push(sha256_of_file(file));
      }
    }
  }
  return given;
}

template <class Job>
Job from_record(Job job, const Node& record) {
  Fields(job).inherit(record, Fields::Source::kRecord, "/");
  return job;
}

template <class Job>
Job placed(Job job, const Making& making) {
  job.out = making.out;
  job.continues = holds_trained_work(making.out);
  job.ledger = making.ledger;
  job.command = making.command;
  job.trial_seconds = making.trial_seconds;
  job.threads =
      job.given.contains("threads") ? std::min(job.threads, making.threads) : making.threads;
  // A run that goes on has its start in its log, even if its folder has moved.
  if (!making.from.empty() && !job.continues) job.init_from = making.from;
  return job;
}

RunResult make_by(TablesJob job, const Model& /*model*/, const Making& making) {
  if (making.keeps_to_base && job.tables.layout.empty() && job.init_from.empty() &&
      !job.is_taught())
    job.tables.layout = Layout(kBaseLayout).text();
  return train_tables(placed(std::move(job), making));
}

RunResult make_by(const ValueJob& job, const Model& /*model*/, const Making& making) {
  return train_value(placed(job, making));
}

// Models whose corpora have the same settings share one file. A trial plays only a few games, and
// where it times nothing, they are random ones.
RunResult make_by(SurvivalJob job, const Model& model, const Making& making) {
  if (model.corpus.kind() == Node::Kind::kNull) return train_survival(placed(job, making)).run;
  constexpr std::uint64_t kTrialGames = 256;
  constexpr std::size_t kNameDigits = 12;
  CorpusJob corpus = corpus_job(model, making.home);
  const std::string digest = sha256_of(bytes_of(to_json_line(given_settings(Fields(corpus)))));
  corpus.out = making.corpora / (digest.substr(0, kNameDigits) + ".d7c");
  corpus.ledger = making.ledger;
  corpus.threads = making.threads;
  const auto games = static_cast<double>(corpus.block.count());
  if (making.trial_seconds) {
    corpus.block.seeds.value().count = std::min(corpus.block.count(), kTrialGames);
    if (making.trial_seconds == 0) corpus.players = {"random"};
    job.given.erase("batch");
    job.survival.batch = SurvivalSettings().batch;
  }
  const Stopwatch stopwatch;
  if (!fs::exists(corpus.out)) make_corpus(corpus);
  const double playing = stopwatch.seconds();
  job.corpora = {corpus.out};
  RunResult result = train_survival(placed(job, making)).run;
  const double scale = games / static_cast<double>(corpus.block.count());
  const double bytes = scale * static_cast<double>(fs::file_size(corpus.out));
  constexpr double kLoadedPerByte = 40;  // a row in memory, over a move in the file
  result.cost = {scale * (playing + result.cost.seconds),
                 result.cost.memory_bytes + kLoadedPerByte * bytes, result.cost.disk_bytes + bytes,
                 result.cost.model_bytes};
  return result;
}

RunResult make_by(TableEdit edit, const Model& /*model*/, const Making& making) {
  edit.check();
  const Stopwatch stopwatch;
  const TableFile source = read_tables(making.from);
  prepare_output_folder(making.out);
  RunResult result;
  result.finished = true;
  SavedModel& saved = result.final_model = {making.out / "final.d7t", {}};
  saved.sha256 =
      write_tables(saved.file, {edit.applied_to(source.model.tables), source.model.history},
                   TableFormat::kMapped, /*with_accumulators=*/false);
  result.cost.seconds = stopwatch.seconds();
  return result;
}

}  // namespace

std::vector<std::string> setting_keys(Maker maker) {
  return with_job(maker, [](auto job) {
    const Fields fields(job);
    std::vector<std::string> keys(fields.rows().size());
    std::ranges::transform(fields.rows(), keys.begin(), &Field::key);
    return keys;
  });
}

bool takes_list(Maker maker, std::string_view key) {
  return with_job(maker, [&](auto job) {
    const Fields fields(job);
    return fields.has(key) && fields.at(key).is_list;
  });
}

Needs needs_of(const Model& model, const fs::path& home) {
  return with_job(model.maker, [&]<class Job>(Job job) {
    Fields(job).inherit(model.settings, Fields::Source::kUsersFile, home);
    Needs needs;
    if constexpr (PlaysGames<Job>) {
      const std::uint64_t typed_count = job.seeds.count;
      give_seeds(job, model);
      if (job.labels.files.empty()) {
        needs.seeds = job.seeds;
        needs.chooses_seeds = !job.given.contains("seeds-start");
        if (job.given.contains("seeds-count")) needs.count = typed_count;
      }
      model.settings.checked([&] { settle_validation(job.validation, Fields(job)); });
      needs.validation = job.validation;
      needs.moves = job.moves;
      needs.move_cap = job.move_cap;
    } else if (model.corpus.kind() != Node::Kind::kNull) {
      const BlockOptions block = corpus_job(model, home).block;
      needs = {block.seeds.value_or(SeedRange{}), model.corpus.find("games") != nullptr,
               block.count()};
    }
    return needs;
  });
}

Node recipe_of(const Model& model, const fs::path& home) {
  Node recipe = Node::table({{"train", to_text(model.maker)}});
  with_job(model.maker, [&](auto blank) {
    auto job = filled(blank, model, home);
    recipe.add_all(given_settings(Fields(job)));
  });
  if (model.corpus.kind() == Node::Kind::kNull) return recipe;
  CorpusJob corpus = corpus_job(model, home);
  recipe.add("corpus-games", given_settings(Fields(corpus)));
  return recipe;
}

Node logged_recipe(Maker maker, const Node& logged, const Node& like) {
  const Node begun = with_job(maker, [&](auto blank) {
    auto job = from_record(blank, logged);
    return given_settings(Fields(job));
  });
  Node recipe = Node::table();
  for (const Node& setting : like.members()) {
    if (const Node* then = setting.key() == "train" ? &setting : begun.find(setting.key()))
      recipe.add(setting.key(), *then);
  }
  return recipe;
}

Node recipe_in_full(Maker maker, const Node& recipe) {
  Node full = Node::table();
  Node settings = recipe;
  for (const char* key : {"train", "from", "corpus-games"}) {
    full.add(key, recipe.find(key) != nullptr ? recipe.at(key) : Node());
    settings = settings.without(key);
  }
  if (recipe.at("train").text() != to_text(maker)) return full;
  with_job(maker, [&](auto blank) {
    auto job = from_record(blank, settings);
    const Fields fields(job);
    for (const Node record = fields.record(); const Node& setting : record.members()) {
      const Node* hash = fields.at(setting.key()).type == FieldType::kPath
                             ? settings.find(setting.key())
                             : nullptr;
      full.add(setting.key(), hash != nullptr ? *hash : setting);
    }
  });
  return full;
}

RunResult make_model(const Model& model, const Making& making) {
  return with_job(model.maker, [&](auto blank) {
    return make_by(filled(blank, model, making.home), model, making);
  });
}

}  // namespace drop7
