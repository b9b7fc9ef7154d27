#!/usr/bin/env bash
# Trains a value network over as many jobs as it takes. Each job puts itself back in the queue.
#
#   sbatch train.sbatch runs/long --moves 4e9 --width 256 --hidden-pairs 64 --batch 4096
#
# To end it early: touch runs/long/STOP
#SBATCH --job-name=drop7-train
#SBATCH --time=04:00:00
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=32
#SBATCH --requeue
#SBATCH --open-mode=append
# Two minutes before the limit, drop7 is told to save and stop.
#SBATCH --signal=USR1@120
set -uo pipefail

out=${1:?give the folder of the run, and then the options of drop7 train value}
shift

# The ledger's locks may not hold between machines. A network records its own seeds, and a screen
# heeds them.
export DROP7_LEDGER=:memory:

# With --ntasks above 1, the tasks are the ranks of one run.
srun --mpi="${DROP7_SRUN_MPI:-pmix}" --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  "${DROP7:-drop7}" train value --continue --out "$out" "$@"
status=$?

# The second is a warning that came before the run had begun.
if ((status == 75 || status == 128 + $(kill -l USR1))) && [[ ! -e $out/STOP ]]; then
  exec scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
