"""Snapshots that are trees: nvidia-smi's XML and -q text, and amd-smi's JSON."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from fleetgauge.ingest.reader import Reading, Rows
from fleetgauge.ingest.readers.gpu_tools.fields import fields, known_spellings, spelling
from fleetgauge.ingest.readers.gpu_tools.gpu_rows import NOTES, gpu_rows
from fleetgauge.ingest.readers.gpu_tools.markers import SIGNALS, is_no_value

Record = Mapping[str, object]


@dataclass
class Leaves:
    """The values of interest under one GPU, or at the top of a document, by their full paths."""

    line: int
    values: dict[str, str] = field(default_factory=dict)
    signals: set[str] = field(default_factory=set)

    def add(self, path: str, value: str) -> None:
        if value in SIGNALS:
            self.signals.add(value)
        if (key := spelling(path)) in known_spellings():
            # The first value wins, so that a lost GPU keeps the address that heads its section.
            self.values.setdefault(key, value)


@dataclass
class Snapshot:
    shared: Leaves
    gpus: list[Leaves] = field(default_factory=list)

    def records(self) -> Iterator[Record]:
        cells = [_cells(self.shared.values | gpu.values) for gpu in self.gpus]
        # nvidia-smi lists GPUs in index order, so position gives the index if no GPU is missing.
        addresses = [own.get("pci_address", "") for own in cells]
        is_whole = addresses == sorted(addresses) and all(
            own.get("gpu_count") == str(len(cells)) for own in cells
        )
        for position, (gpu, own) in enumerate(zip(self.gpus, cells, strict=True)):
            yield {
                "source_line": gpu.line,
                "is_first": position == 0,
                "signals": ",".join(gpu.signals) or None,
                "gpu": position if is_whole else None,
                **own,
            }


def _cells(values: Mapping[str, str]) -> dict[str, str]:
    cells = {}
    for name, known in fields().items():
        if found := [values[path] for path in known.spellings if path in values]:
            cells[name] = next((value for value in found if not is_no_value(value)), found[0])
    return cells


def document_rows(reading: Reading, records: Iterable[Record]) -> Iterator[Rows]:
    names = [*NOTES, *fields()]
    seen: set[str] = set()

    def rows() -> Iterator[list[object]]:
        # One line can hold several documents, so lines don't give the order.
        for order, record in enumerate(records):
            seen.update(record)
            yield [order if name == "row_order" else record.get(name) for name in names]

    table = reading.load(names, rows())
    return gpu_rows(reading, table, [name for name in fields() if name in seen])
