#!/usr/bin/env bash
# Opens an experiment's shards, and queues them as an array with their merge. Further options go to
# the array. Only this script and the merge use the ledger.
#
#   submit-screen.sh experiments/headline.toml runs/headline 16 --cpus-per-task=8
set -euo pipefail

if (($# < 3)); then
  echo "Usage: $0 EXPERIMENT FOLDER SHARDS [SBATCH-OPTION...]" >&2
  exit 2
fi
here=$(dirname "$0") experiment=$1 out=$2 shards=$3
shift 3

"${DROP7:-drop7}" screen "$experiment" --out "$out" --shard "1/$shards" --dry-run
"${DROP7:-drop7}" screen "$experiment" --out "$out" --shard "all/$shards"
array=$(sbatch --parsable --array="1-$shards" "$@" "$here/screen.sbatch" "$experiment" "$out" "$shards")
sbatch --dependency="afterany:${array%%;*},singleton" "$here/merge.sbatch" "$out"
