"""What torchtitan prints. Its step lines give no duration, so the stamps alone time them."""

import math
import re

from fleetgauge.ingest.readers.training.events import BLOCKING_PART_ONLY
from fleetgauge.ingest.readers.training.marks import (
    AMOUNT,
    COUNT,
    Dialect,
    Mark,
    Phrase,
    Says,
    StepLine,
    settings_in_groups,
)


def _mesh_size(mark: Mark, match: re.Match[str]) -> None:
    """Expert parallelism reuses the GPUs of the other dimensions."""
    named = re.findall(rf"\b(?:pp|dp_replicate|dp_shard|cp|tp)=({COUNT})", match["mesh"])
    if sizes := named or re.findall(rf"\b{COUNT}\b", match["mesh"]):
        mark.settings = {"gpus": str(math.prod(map(int, sizes[:8])))}


def _steps_done(mark: Mark, match: re.Match[str]) -> None:
    mark.step = max(int(match["step"]) - 1, 0)


def _saved_or_staged(mark: Mark, match: re.Match[str]) -> None:
    mark.detail = BLOCKING_PART_ONLY


DIALECT = Dialect(
    signature=r"\[titan\] \d{4}-\d\d-\d\d ",
    step_line=StepLine(
        words=("tps: ", "step: ", "[titan] "),
        step=r"- (?:\x1b\[[\d;]*m)*step: +(\d+) ",
        tflops=r"tflops: ([\d,.]+) ",
    ),
    phrases=(
        Phrase(Says.LAUNCH, " - Starting job: "),
        Phrase(Says.SETTING, "device mesh with ", "(?P<mesh>.*)", _mesh_size),
        Phrase(
            Says.SETTING,
            "Trainer is initialized with ",
            rf".*global batch size (?P<batch>{COUNT}).*sequence length (?P<sequence>{COUNT})",
            settings_in_groups,
        ),
        Phrase(
            Says.SETTING,
            "Checkpoints will be loaded from and saved to ",
            r"(?P<folder>\S+)",
            settings_in_groups,
        ),
        Phrase(Says.LOAD_START, "Loading the checkpoint ", r"(?:from (?P<folder>\S+)/step-\d+)?"),
        Phrase(Says.LOAD_END, "Finished loading the checkpoint in ", rf"(?P<seconds>{AMOUNT})"),
        Phrase(Says.TRAINING_START, "Training starts at step ", rf"(?P<step>{COUNT})", _steps_done),
        Phrase(Says.SAVE_START, r"Saving the checkpoint"),
        Phrase(
            Says.SAVE_END,
            "Finished saving the checkpoint",
            rf".*in (?P<seconds>{AMOUNT}) sec",
            _saved_or_staged,
        ),
        Phrase(Says.PHASE, "validate step: "),
        Phrase(Says.EXIT, " - (?P<detail>Training completed)"),
    ),
)
