"""Writes a review's files, and only then keeps its figures."""

import importlib
import tempfile
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from fleetgauge.analytics.review import Review, Week, publish, weekly_review
from fleetgauge.analytics.review.archive import file_stem
from fleetgauge.app.review.composing import compose
from fleetgauge.warehouse import UsageError, Warehouse, Workspace
from fleetgauge.warehouse.files.durable import move_atomically
from fleetgauge.warehouse.progress import Progress, silent

RENDERERS = {".html": "as_html", ".md": "as_markdown", ".xlsx": "as_xlsx"}


@dataclass(frozen=True)
class Written:
    review: Review
    files: list[Path]
    is_published: bool
    """False for a draft, and for a review with no figures to keep."""


def write_review(
    workspace: Workspace,
    week: Week | None = None,
    cluster: str | None = None,
    files: Sequence[Path] = (),
    *,
    is_draft: bool = False,
    progress: Progress = silent,
) -> Written:
    """Each file's ending chooses its format. With none, it is HTML in the workspace's reports/."""
    for file in files:
        if file.suffix.lower() not in RENDERERS or file.is_dir():
            raise UsageError(f"--output {file} must be a file that ends in .html, .md or .xlsx.")
    # Opening comes first, since it takes the lock itself to make an old release's build again.
    with (
        Warehouse.open(workspace.root) as warehouse,
        nullcontext() if is_draft else warehouse.workspace.lock(progress),
    ):
        progress("Writing the review")
        workspace, review = warehouse.workspace, weekly_review(warehouse, week, cluster)
        name = f"{'draft' if is_draft else 'review'}-{file_stem(review.week, cluster)}.html"
        targets = list(dict.fromkeys(files)) or [workspace.root / "reports" / name]
        document = compose(review, is_draft=is_draft or not review.issue.has_figures)
        with tempfile.TemporaryDirectory() as folder:
            for target in targets:
                module = importlib.import_module(
                    f"fleetgauge.app.document.{RENDERERS[target.suffix.lower()]}"
                )
                draft = Path(folder) / "review"
                draft.write_bytes(module.render(document))
                move_atomically(draft, target)
        if not is_draft:
            publish(workspace, review)
        return Written(review, targets, not is_draft and review.issue.has_figures)
