import shutil

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import drop7


def test_tensorboard_reads_the_log_of_a_run_that_went_back_to_a_checkpoint(run):
    train = "train value --batch 256 --pool 0 --move-cap 5 --chunk-moves 1024 --out run --moves "
    run(train + "2048")
    shutil.copy("run/checkpoint.d7n", "early.d7n")
    run(train + "8192 --resume")
    shutil.copy("early.d7n", "run/checkpoint.d7n")
    run(train + "4096 --resume")
    log = drop7.read_training_log("run")
    events = EventAccumulator("run/tensorboard").Reload().Scalars("training/learning_rate")
    assert [event.step for event in events] == [1024, 2048, 3072, 4096]
    assert [event.value for event in events] == pytest.approx([row["learning_rate"] for row in log])
