#!/usr/bin/env bash
# Joins a screen's shards, or lists those that are missing. The verdict is in this job's output.
# Jobs of this name run one at a time, since each writes the ledger.
#SBATCH --job-name=drop7-merge
#SBATCH --time=00:30:00
exec "${DROP7:-drop7}" merge "$1"
