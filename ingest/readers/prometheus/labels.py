"""What a series' labels say: which node, GPU and link it is about, and which GPU sits there."""

import re
from collections.abc import Iterable, Iterator, Mapping

from fleetgauge.ingest.reader import Reading, Rows
from fleetgauge.ingest.tables.gpu_sightings import TABLE as GPU_SIGHTINGS
from fleetgauge.ingest.tables.telemetry import TABLE as TELEMETRY

Labels = Mapping[str, str]

EXPORTERS_OWN_METRICS = ("go_", "process_", "promhttp_")
"""They describe the exporter's process, not the node."""

_HOST_LABELS = ("Hostname", "hostname", "node", "kubernetes_node", "nodename", "host")
_TARGET_LABELS = ("exported_instance", "instance")
_NO_HOST = re.compile(r"localhost(\..*)?|127\.[\d.]+|::1?|0\.0\.0\.0|", re.IGNORECASE)
_CONTAINER = re.compile(r"[0-9a-f]{12}|.*dcgm-exporter.*")
_COPIED = {
    "gpu": ("gpu",),
    "gpu_uuid": ("UUID", "uuid", "gpu_uuid"),
    "pci_address": ("pci_bus_id",),
    "model": ("modelName", "model_name"),
    "driver_version": ("DCGM_FI_DRIVER_VERSION", "DCGM_FI_SYSTEM_DRIVER_VERSION"),
    "serial": ("DCGM_FI_DEV_SERIAL", "DCGM_FI_DEV_BOARD_SERIAL"),
}
# These name the job or the scraper. Keeping them would duplicate or split a GPU's history.
_INCIDENTAL = re.compile(
    r"(exported_)?(pod|pod_name|pod_namespace|pod_uid|namespace|container|container_name|job)"
    r"|hpc_job|GPU_I_ID|GPU_I_PROFILE|err_code|err_msg|DCGM_FI_.*|service|endpoint"
    r"|prometheus|(prometheus_)?replica|cluster|__name__"
)
_COLUMNS = ("label_set", "label_problem", "cluster", "node", "link", "labels", *_COPIED)


def load_label_sets(
    reading: Reading, label_sets: Iterable[tuple[str, Labels | None]], host: str | None = None
) -> str:
    """A scratch table of what each set says, by its key. None stands for unreadable labels."""
    described = (
        {"label_set": key}
        | (
            {"label_problem": 'its labels are not of the form name="value"'}
            if labels is None
            else _describe(reading, labels, host)
        )
        for key, labels in label_sets
    )
    return reading.load(_COLUMNS, ([row.get(name) for name in _COLUMNS] for row in described))


def telemetry_and_sightings(
    reading: Reading, samples: str, spans: str, label_sets: str
) -> Iterator[Rows]:
    """Join samples to their labels.

    `samples` has label_set, metric, ts, value and source_line, _text and _problem. `spans`
    has label_set, source_line, and first_at and last_at, once or more for each day.
    """
    # DuckDB can't estimate the samples, and would otherwise build its hash table from them.
    reading.db.execute("set disabled_optimizers = 'join_order,build_side_probe_side'")
    yield Rows(
        TELEMETRY,
        "select source_line, source_text, coalesce(source_problem, label_problem) as "
        "source_problem, ts, metric, value, cluster, node, gpu, link, gpu_uuid, pci_address, "
        f"labels from {samples} left join {label_sets} using (label_set)",
    )
    has_node = "true" if reading.options.node else "node is not null"
    yield Rows(
        GPU_SIGHTINGS,
        "select * exclude (day, times), unnest(list_distinct(times)) as observed_at from ("
        f"select cluster, node, {', '.join(_COPIED)}, first_at::date as day, "
        "min(source_line) as source_line, [min(first_at), max(last_at)] as times "
        f"from {spans} inner join {label_sets} using (label_set) "
        f"where gpu_uuid ilike 'GPU-%' and {has_node} and year(first_at) between 2000 and 2099 "
        "group by all)",
        is_by_product=True,
    )
    reading.db.execute("reset disabled_optimizers")


def _describe(reading: Reading, given: Labels, host: str | None) -> dict[str, str | None]:
    labels = {name: value for name, value in given.items() if value}
    described = {column: _take(labels, names) for column, names in _COPIED.items()}
    node = _take_node(labels, is_stated=bool(reading.options.node))
    described["node"] = node or host
    described["cluster"] = None if reading.options.cluster else labels.get("cluster")
    if "port" in labels and "device" in labels:
        described["link"] = f"{labels.pop('device')}/{labels.pop('port')}"
    else:
        switch = labels.pop("nvswitch", None)
        switch = switch and f"nvswitch{switch.removeprefix('nvswitch')}"
        described["link"] = "/".join(filter(None, (switch, labels.pop("nvlink", None))))
    if described["gpu"] or described["gpu_uuid"]:
        labels.pop("device", None)
    described["labels"] = ",".join(
        f"{name}={value}"
        for name, value in sorted(labels.items())
        if not _INCIDENTAL.fullmatch(name)
    )
    return described


def _take(labels: dict[str, str], names: Iterable[str]) -> str | None:
    return next(iter([labels.pop(name) for name in names if name in labels]), None)


def _take_node(labels: dict[str, str], *, is_stated: bool) -> str | None:
    """An exporter in a container may name the container, which is only a last resort."""
    names = [labels.pop(name, "") for name in _HOST_LABELS]
    names += [_without_port(labels.pop(name, "")) for name in _TARGET_LABELS]
    hosts = [name for name in names if not _NO_HOST.fullmatch(name)]
    last_resort = hosts[0] if hosts and not is_stated else None
    return next((host for host in hosts if not _CONTAINER.fullmatch(host)), last_resort)


def _without_port(target: str) -> str:
    return re.sub(r":\d+$", "", target).strip("[]")
