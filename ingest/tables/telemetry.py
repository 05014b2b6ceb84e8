"""Samples of metrics, under the names and in the units that their source gave them.

The models map both to one vocabulary (models/seeds/telemetry_*.csv) and blank what is no reading.
"""

from fleetgauge.ingest.schema import CLUSTER, Column, Kind, PlainForm, RawTable, node_column

# Infinities, nvidia-smi's [Not Supported] and its kin, and DCGM's <<<NULL>>>.
_NO_READING = r"[+-]?(inf|infinity|nan)|\[[a-z][a-z/ ]*\]|<<<.*>>>|not supported|#n/a"

TABLE = RawTable(
    name="telemetry",
    columns=(
        CLUSTER,
        node_column(required=True),
        Column("ts", Kind.TIME, True, headers=("ts", "timestamp", "time"), option="as_of"),
        Column("metric", Kind.NAME, True, headers=("metric", "metric_name")),
        Column("value", Kind.NUMBER, no_value=_NO_READING),
        # An index, a UUID or a PCI address.
        Column("gpu", Kind.NAME, headers=("gpu", "gpu_index", "gpu_id")),
        # An NVLink's number, or an InfiniBand port as mlx5_0/1. Empty for a total over links.
        Column("link", Kind.NAME, headers=("link", "nvlink")),
        Column("gpu_uuid", Kind.NAME, native_only=True),
        Column("pci_address", Kind.NAME, native_only=True),
        # What else tells series apart. It counts only for a metric outside the vocabulary.
        Column("labels", Kind.TEXT, native_only=True),
    ),
    event_time="ts",
    plain=PlainForm(needs=("ts", "node", "metric", "value")),
    is_bulk=True,
)
