"""SQL over `entries` for Xids, SXids and GPUs that were lost with neither."""

from fleetgauge.ingest.readers.fault_logs.captures import PCI, groups, number, number_in
from fleetgauge.warehouse.sql_text import literal

_XID = rf"^(NVRM: Xid \((?:PCI:)?{PCI}(?: GPU-I:(\d+))?(?: GPU-CI:(\d+))?\): (\d{{1,6}}), *)"
_XID_FIELDS = ("prefix", "address", "instance", "compute", "code")
_PROCESS = r"^pid='?([^,']*)'?,(?: name=([^,]*),)?"
_NVLINK5 = r"(\w+) +(Fatal|Nonfatal) +XC[01] +i([01]) +Link +(-?\d+)(?: +\((0x[0-9a-fA-F]{1,8})\b)?"
_NVLINK5_FIELDS = ("unit", "severity", "injected", "link", "word")
_SXID = rf"^(?:nvidia-nvswitch\d+: )?SXid \(PCI:{PCI}\): (\d{{1,6}}), *(.*)"
_MIRRORED_SXID = (
    rf"^detected NVSwitch (fatal|non-fatal) error (\d{{1,6}}) .*?pci bus id {PCI}(?:.* port (\d+))?"
)
_LOST_GPU = rf"^NVRM: (?:GPU (?:at )?|The NVIDIA GPU ){PCI}"
_CAUSE = r"caused by previous Xid (\d{1,6})"
_TWIN_S = 10

_ERROR = """
    source_line, line as source_text, source_remark, node, occurred_at, uptime_s, clock,
    is_clock_impossible, repeats
"""

_XIDS = f"""
    select
        {_ERROR}, time_problem as source_problem, 'kernel' as log, 'xid' as kind,
        {number("xid.code")} as code, xid.address as pci_address,
        {number("xid.instance")} as gpu_instance, {number("xid.compute")} as compute_instance,
        {number("who.pid")} as pid, nullif(who.name, '<unknown>') as process, nvlink.unit,
        lower(nvlink.severity) as severity, nullif({number("nvlink.link")}, -1) as link,
        ({number("nvlink.word")} >> 20) & 63 as sub_code, nvlink.injected = '1' as is_injected,
        {number_in("said", _CAUSE)} as caused_by_code,
        said as message
    from (
        select
            *,
            {groups("said", _PROCESS, "pid", "name")} as who,
            {groups("if(contains(said, ' XC'), said, '')", _NVLINK5, *_NVLINK5_FIELDS)} as nvlink
        from (
            select *, substr(text, length(xid.prefix) + 1) as said
            from (
                select *, {groups("text", _XID, *_XID_FIELDS)} as xid
                from entries where program = 'kernel' and starts_with(text, 'NVRM: Xid')
            )
        )
    )
    where xid.code != ''
"""

# The `Severity` and `Data` lines of an SXid continue its first line, and are not new errors.
_SXIDS = f"""
    select
        {_ERROR}, time_problem as source_problem, 'kernel' as log, 'sxid' as kind,
        {number("sxid.code")} as code, sxid.address as pci_address,
        if(starts_with(sxid.said, 'Fatal'), 'fatal', 'nonfatal') as severity,
        {number_in("sxid.said", "Link ([0-9]+)")} as link, sxid.said as message
    from (
        select *, {groups("text", _SXID, "address", "code", "said")} as sxid
        from entries where program = 'kernel' and contains(text, 'SXid')
    )
    where regexp_matches(sxid.said, '^(Fatal|Non-fatal),')
"""

_MIRRORED_SXIDS = f"""
    select
        {_ERROR}, time_problem as source_problem, 'fabric_manager' as log, 'sxid' as kind,
        {number("sxid.code")} as code, sxid.address as pci_address,
        replace(sxid.severity, '-', '') as severity, {number("sxid.port")} as link, text as message
    from (
        select *, {groups("text", _MIRRORED_SXID, "severity", "code", "address", "port")} as sxid
        from entries where starts_with(text, 'detected NVSwitch')
    )
    where sxid.code != ''
"""

# One form of this message takes three lines. Another form only repeats an Xid 79.
_LOST_GPUS = f"""
    with lost as (
        select *, regexp_extract(text, {literal(_LOST_GPU)}, 1) as address
        from entries
        where program = 'kernel' and starts_with(text, 'NVRM: ')
            and not starts_with(text, 'NVRM: Xid')
        qualify address != '' and (
            contains(text, 'fallen off the bus') or starts_with(text, 'NVRM: The NVIDIA GPU')
            and list_bool_or(list(starts_with(text, 'NVRM: fallen off the bus')) over (
                order by source_line range between 1 following and 4 following))
        )
    )
    select
        {_ERROR}, time_problem as source_problem, 'kernel' as log, 'off_bus' as kind,
        address as pci_address, 'GPU has fallen off the bus.' as message
    from lost anti join (from xids where code = 79) as xid
        on xid.node is not distinct from lost.node and lower(xid.pci_address) = lower(address)
        and coalesce(
            abs(xid.uptime_s - lost.uptime_s), abs(epoch(xid.occurred_at - lost.occurred_at)), 0
        ) <= {_TWIN_S}
"""

# Other programs quote the kernel's lines, and those quotes are no errors.
_UNREAD = f"""
    select
        source_line, line as source_text, node,
        if(program is null,
            'the start of this error line is in no known form; export the log with '
                || '`dmesg --time-format iso` or `journalctl _TRANSPORT=kernel -o short-iso`',
            'this error line is cut short or garbled') as source_problem
    from entries anti join xids using (source_line)
    where (contains(text, 'NVRM: Xid') or contains(text, 'SXid ('))
        and (program is null or program = 'kernel' and not regexp_matches(text, {literal(_SXID)}))
"""

GPU_ERRORS = "with xids as materialized ({}) from xids union all by name {}".format(
    _XIDS,
    " union all by name ".join(f"({q})" for q in (_SXIDS, _MIRRORED_SXIDS, _LOST_GPUS, _UNREAD)),
)
