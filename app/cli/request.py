"""The options that every analysis takes: what it is asked about, and how it answers."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

from fleetgauge.analytics import Scope
from fleetgauge.app.cli import opening, options, output
from fleetgauge.app.document.blocks import Block
from fleetgauge.warehouse import Warehouse


@dataclass(frozen=True)
class Request:
    from_day: options.From = None
    to_day: options.To = None
    cluster: options.Cluster = None
    workspace: options.Workspace = options.DEFAULT_WORKSPACE
    as_json: options.Json = False

    @property
    def scope(self) -> Scope:
        return Scope(self.from_day, self.to_day, self.cluster)

    def open(self) -> Warehouse:
        return opening.open_warehouse(self.workspace)

    def answering(self) -> AbstractContextManager[Warehouse]:
        """Like `open`, for an analysis that neither checks the cluster nor labels simulations."""
        return opening.answering(self.workspace, self.cluster)

    def answer(self, blocks: Iterable[Block], document: object, *, simulated: bool = False) -> None:
        output.answer(blocks, document, as_json=self.as_json, simulated=simulated)


@dataclass(frozen=True)
class PlatformRequest(Request):
    platform: options.Platform = None

    @property
    def scope(self) -> Scope:
        return replace(super().scope, platform=self.platform)
