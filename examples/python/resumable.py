"""Training steps that go on after a stop."""

import os
import signal
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch


def save_whole(state: object, file: Path) -> None:
    partial = file.with_name(".drop7-torch.partial")  # the run folder clears it after a kill
    with partial.open("wb") as out:
        torch.save(state, out)
        out.flush()
        os.fsync(out.fileno())
    partial.replace(file)


def steps_left(steps: int, parts: list[Any], checkpoint: Path) -> Iterator[int]:
    """Takes up the parts, the last of which is the schedule, and saves them as it goes."""
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint), strict=True):
            part.load_state_dict(state)
        if parts[-1].total_steps != steps:
            raise SystemExit(f"{checkpoint} is of a run of another length: choose another folder")
    caught: list[int] = []
    before = {
        number: signal.signal(number, lambda number, _: caught.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    saved_at = time.monotonic()
    for step in range(parts[-1].last_epoch, steps):
        yield step
        if caught or time.monotonic() - saved_at > 60 or step + 1 == steps:
            save_whole([part.state_dict() for part in parts], checkpoint)
            saved_at = time.monotonic()
        if caught:
            print("interrupted; the same command goes on")
            raise SystemExit(128 + caught[0])
    for number, handler in before.items():
        signal.signal(number, handler)
