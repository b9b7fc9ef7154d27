#include <doctest/doctest.h>

#include <csignal>

#include "base/files/file.h"
#include "base/text/document.h"
#include "base/text/text.h"
#include "tests/support/golden.h"
#include "tests/support/program.h"
#include "train/progress_log.h"

namespace drop7::testing::ranks_test {
namespace {

Outcome on_ranks(const TempFolder& home, int ranks, const std::string& line,
                 const std::string& before = "") {
  std::vector<std::string> words = ranks == 1 ? std::vector<std::string>() : mpirun_words(ranks);
  words.insert(words.end(),
               {"sh", "-c", before + " exec " + shell_word(program_path("drop7")) + " " + line});
  return run(home, words);
}

TEST_CASE("games, corpora, labels and tuning are the same on ranks") {
  const TempFolder alone;
  const TempFolder spread;
  for (const char* line :
       {"play --policy fair-d1 --seeds 0x01000000:300 --luck --format csv",
        "corpus make --seeds 0x01000000:300 --player 'fair-d1 random=0.2' --out c.d7c",
        "label --seeds 0x01000000:30 --move-cap 8 --out l.d7l",
        "tune --policy fair-d1 --parameter solid_cells --seeds 0x02000000:48 --games 16 "
        "--iterations 3 --out t"}) {
    const Outcome outcome = on_ranks(spread, 3, line);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    CHECK(outcome.out == on_ranks(alone, 1, line).out);
  }
  CHECK(spread.read("l.d7l") == alone.read("l.d7l"));
  CHECK(spread.read("c.d7c") == alone.read("c.d7c"));
  CHECK(contains(
      on_ranks(spread, 2, "play --seeds 1:9 --policy fair-d1s$((OMPI_COMM_WORLD_RANK + 1))").err,
      "differ from rank 0's"));
  CHECK(contains(
      on_ranks(spread, 2, "play --seeds 1:9 --policy fair-d$((1 - OMPI_COMM_WORLD_RANK))").err,
      "rank 1: a search's depth"));

  const TempFolder fresh;
  const std::string corpus = "corpus make --games 9 --out c.d7c --player fair-d1s";
  CHECK(contains(on_ranks(fresh, 2, corpus + "$((OMPI_COMM_WORLD_RANK + 1))").err,
                 "differ from rank 0's"));
  CHECK_FALSE(contains(on_ranks(fresh, 1, "seeds").out, "0x"));
  CHECK(on_ranks(fresh, 2, corpus + "1").status == 0);
}

const std::string kTrain =
    "train value --batch 512 --pool 512 --width 64 --learning-rate 0.003 --threads 1 ";

TEST_CASE("ranks train one network, which resumes on any number of them") {
  const TempFolder home;
  const auto train = [&](int ranks, const std::string& more) {
    const Outcome outcome = on_ranks(home, ranks, kTrain + "--decay-share 0.001 " + more);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    CHECK(contains(outcome.out, "Finished"));
    CHECK(outcome.out.find("Finished") == outcome.out.rfind("Finished"));
  };
  const auto weights_of = [&](const std::string& run) {
    return on_ranks(home, 1,
                    "play --policy value-direct --seeds 1:300 --format json --weights " + run)
        .out;
  };
  const auto score_of = [&](const std::string& run) {
    return parse_json(weights_of(run)).at("summary").at("raw").at("mean").real();
  };
  train(2, "--moves 51200 --out whole");
  train(2, "--moves 30720 --out halves");
  train(2, "--moves 51200 --out halves --resume");
  CHECK(home.read("halves/checkpoint.d7n").size() > home.read("halves/final.d7n").size());
  CHECK(score_of("halves") == score_of("whole"));

  train(3, "--moves 81920 --out halves --resume");
  train(1, "--moves 102400 --out halves --resume");
  train(1, "--moves 102400 --out alone");
  CHECK(score_of("alone") > 110'000);  // random play makes 73,000
  CHECK(score_of("halves") > 0.85 * score_of("alone"));
  CHECK(read_progress_log(home / "halves/progress.jsonl").pieces.at(2).ranks == 3);
  train(2, "--moves 1024 --policy value-d1s2 --visited 8 --out searched");
  train(2, "--moves 2048 --search-share 0.5 --inputs numbers --out staged");
}

TEST_CASE("a signal to a rank that follows stops the work as it would one process") {
  const TempFolder home;
  const auto signalled = [&](const std::string& line, const std::string& sign) {
    return on_ranks(home, 2, line,
                    "[ $OMPI_COMM_WORLD_RANK = 0 ] || (until " + sign +
                        "; do sleep 0.1; done; kill -USR1 $$) &");
  };
  const Outcome training =
      signalled(kTrain + "--moves 1e12 --out run", "grep -qs chunk run/progress.jsonl");
  CHECK(training.status == 128 + SIGUSR1);
  CHECK(training.out.starts_with("Stopped after"));
  CHECK(on_ranks(home, 1, "train value --resume --out run --moves 1").status == 0);

  home.write("e.toml", "games = 100000\n[[arm]]\npolicy = 'fair-d3'");
  CHECK(signalled("screen e.toml --out s", "grep -qs score s/games.journal").status ==
        128 + SIGUSR1);
}

TEST_CASE("a command that cannot spread runs once, and says so") {
  const TempFolder home;
  const std::string reserve = "seeds --reserve 5";
  const Outcome once = on_ranks(home, 3, reserve);
  CHECK(split(once.out, "\n").size() == 1);
  CHECK(contains(once.err, "does not spread"));
  CHECK(once.err.find("does not spread") == once.err.rfind("does not spread"));

  const std::string task = "SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1";
  CHECK(on_ranks(home, 1, reserve, task).out.empty());
  CHECK_FALSE(on_ranks(home, 1, reserve, task + " DROP7_RANKS=0").out.empty());
  CHECK(contains(on_ranks(home, 1, "play --policy fair-d1 --seeds 1:2",
                          "SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=0")
                     .err,
                 "--mpi=pmix"));
  REQUIRE(
      on_ranks(home, 1, "train value --moves 1 --out one", "SLURM_NTASKS=2 SLURM_CPUS_PER_TASK=1")
          .status == 0);
  CHECK(read_progress_log(home / "one/progress.jsonl").pieces.at(0).threads == 1);
}

TEST_CASE("no launcher makes copies of a job, and a shell is not a rank") {
  const TempFolder home;
  const auto plays = [&](const std::string& variables) {
    const Outcome outcome = on_ranks(home, 1, "play --policy fair-d1 --seeds 1:2", variables);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return !outcome.out.empty();
  };
  CHECK(plays("PMI_RANK=0 PMI_SIZE=2"));
  CHECK_FALSE(plays("PMI_RANK=1 PMI_SIZE=2"));
  CHECK_FALSE(plays("PMI_RANK=1 PMI_SIZE=2 SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0"));
  // MPI finds no launcher here, and takes each for a whole job.
  CHECK(plays("OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=2"));
  CHECK_FALSE(plays("OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=2"));

  const std::string shell = "SLURM_PTY_PORT=1 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 ";
  CHECK(on_ranks(home, 1, "seeds --reserve 1", shell + "PMIX_RANK=0").err.find("copy") ==
        std::string::npos);
  CHECK(contains(on_ranks(home, 1, "seeds --reserve 1", shell + "SLURM_TASK_PID=$$").err,
                 "first copy"));
}

TEST_CASE("the job array's shards never touch the ledger, and their merge is fresh") {
  const TempFolder home;
  home.write("e.toml", "games = 6\nmove_cap = 5\n[[arm]]\npolicy = 'fair-d1'");
  // Slurm's stand-ins run each job at once, and a task's ledger cannot be opened.
  home.write("sbatch", R"(#!/bin/sh
array=$2; while [ "${1#-}" != "$1" ]; do shift; done
case $array in
  --array=*) for i in $(seq "${array#*1-}"); do SLURM_ARRAY_TASK_ID=$i bash "$@" >&2 || exit; done; echo 7;;
  *) bash "$@";;
esac)");
  home.write("srun", "#!/bin/sh\nshift; DROP7_LEDGER=/dev/null/no exec \"$@\"");
  const Outcome outcome =
      run(home, {"sh", "-c",
                 "chmod +x sbatch srun; PATH=$PWD:$PATH SLURM_CPUS_PER_TASK=1 DROP7=" +
                     shell_word(program_path("drop7")) + " " +
                     shell_word(source_path("examples/slurm/submit-screen.sh").string()) +
                     " e.toml s 3"});
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(parse_json(home.read("s/result.json")).at("fresh").boolean());
  CHECK(split(on_ranks(home, 1, "seeds").out, "\n").size() == 2);
}

TEST_CASE("a dry run writes nothing, and a merge lists every shard that it lacks") {
  const TempFolder home;
  home.write("e.toml", "games = 8\nmove_cap = 5\n[[arm]]\npolicy = 'fair-d1'");
  CHECK(contains(on_ranks(home, 1, "screen e.toml --out s --dry-run").out,
                 "checks pass. Expect about"));
  CHECK(std::distance(std::filesystem::directory_iterator(home.path()), {}) == 1);
  CHECK(on_ranks(home, 1, "screen e.toml --out e.toml/s --dry-run").refused("is not a folder"));
  REQUIRE(on_ranks(home, 1, "screen e.toml --out s --shard 2/4").status == 0);
  CHECK(on_ranks(home, 1, "merge s")
            .refused("1/4 is missing, shard 3/4 is missing, shard 4/4 is missing"));
}

}  // namespace
}  // namespace drop7::testing::ranks_test
