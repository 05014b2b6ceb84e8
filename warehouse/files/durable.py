"""File writes that a crash or a full disk can't leave half done."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

PARTIAL_SUFFIX = ".partial"


def write_atomically(target: Path, content: str | bytes) -> None:
    """Replace `target` with `content`, or leave it as it was."""
    data = content.encode() if isinstance(content, str) else content
    _place(target, lambda partial: partial.write_bytes(data))


def move_atomically(finished: Path, target: Path) -> None:
    """Replace `target` with a finished file, which may be on another file system."""
    _place(target, lambda partial: shutil.move(finished, partial))


def _place(target: Path, fill: Callable[[Path], object]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(target.name + PARTIAL_SUFFIX)
    try:
        # A leftover file of this name could be a symlink, which must not be written through.
        partial.unlink(missing_ok=True)
        fill(partial)
        _flush(partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    _flush(target.parent)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
