"""What Megatron-LM prints, from 2021 on."""

from fleetgauge.ingest.readers.training.marks import (
    AMOUNT,
    COUNT,
    Dialect,
    Phrase,
    Says,
    StepLine,
    in_milliseconds,
    settings_in_groups,
)

_ITERATION = rf"iteration +(?P<step>{COUNT})"
# The slowest rank's time, of `: (min, max)` or of the older `: time`.
_TIMER = rf"[ .]*: (?:\({AMOUNT}, )?(?P<ms>{AMOUNT})"
_ARGUMENTS = {
    "save": r"(?!None)(?P<folder>\S+)",
    "seq_length": rf"(?P<sequence>{COUNT})",
    "log_interval": rf"(?P<log_interval>{COUNT})",
    "async_save": "(?P<is_async>True)",
    **{name: f"(?P<{name}>True)" for name in ("bf16", "fp16")},
    **{name: rf"(?!None|False)(?P<{name}>\w+)" for name in ("fp8", "fp4")},
}

DIALECT = Dialect(
    signature=r"using world size: \d|elapsed time per iteration \(ms\)|training step\] datetime: ",
    step_line=StepLine(
        words=("elapsed time per iteration (ms)",),
        step=r"iteration +(\d+)/",
        seconds=r"per iteration \(ms\): ([^ |]+) *\|",
        unit_s=0.001,
        batch=r"global batch size: +(\d+) *\|",
        tflops=r"(?:TFLOP/s/GPU\)|TFLOPs): +([\d.]+) *\|",
    ),
    phrases=(
        Phrase(Says.LAUNCH, "using world size: ", rf"(?P<gpus>{COUNT})", settings_in_groups),
        *(
            Phrase(Says.SETTING, rf"  {name} \.\.\.", rf"\.* {value}", settings_in_groups)
            for name, value in _ARGUMENTS.items()
        ),
        Phrase(Says.TRAINING_START, r"\[before the start of training step\]"),
        Phrase(Says.EXIT, r"\[(?P<detail>after training is done)\]"),
        Phrase(Says.EXIT, r"\[(?P<detail>exiting program [^\]]*)\]"),
        Phrase(Says.PHASE, r"\] datetime: "),
        Phrase(
            Says.LOAD_END,
            "successfully loaded checkpoint from ",
            rf"(?P<folder>\S+)(?:.* at {_ITERATION})?",
        ),
        Phrase(
            Says.LOAD_START,
            r" loading (?:\w+ )?checkpoint from ",
            rf"(?P<folder>\S+) at {_ITERATION}",
        ),
        Phrase(Says.LOAD_TIMER, "load-checkpoint", _TIMER, in_milliseconds),
        Phrase(Says.SAVE_START, "saving checkpoint at ", rf"{_ITERATION}(?: to (?P<folder>\S+))?"),
        Phrase(Says.SAVE_HANDED_OFF, "scheduled an async checkpoint save"),
        Phrase(Says.SAVE_END, "successfully saved checkpoint ", rf"(?:at|from) {_ITERATION}"),
        Phrase(Says.SAVE_TIMER, "save-checkpoint", _TIMER, in_milliseconds),
    ),
)
