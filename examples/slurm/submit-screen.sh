#!/usr/bin/env bash
# Checks an experiment, and queues it as an array with its merge. Further options go to the array.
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
array=$(sbatch --parsable --array="1-$shards" "$@" "$here/screen.sbatch" "$experiment" "$out" "$shards")
sbatch --dependency="afterany:${array%%;*}" "$here/merge.sbatch" "$out"
