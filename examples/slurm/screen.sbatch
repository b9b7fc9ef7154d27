#!/usr/bin/env bash
# One shard of a screen for each task of an array. submit-screen.sh queues it with its merge.
#SBATCH --job-name=drop7-screen
#SBATCH --time=04:00:00
#SBATCH --cpus-per-task=32
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=USR1@60
set -uo pipefail

experiment=$1 out=$2 shards=$3

# The shard is open already, so it needs no ledger, whose locks may not hold between machines.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" "${DROP7:-drop7}" screen "$experiment" --out "$out" \
  --shard "$SLURM_ARRAY_TASK_ID/$shards" --ledger :memory:
status=$?

# Out of time, with every finished game on disk.
if ((status == 128 + $(kill -l USR1))); then
  exec scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit "$status"
