"""Invented output of nccl-tests."""

HEADER = "# size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n"
NETWORK_ERROR = (
    "Test NCCL failure common.cu:401 'remote process exited or there was a network error'"
)


def nccl_run(hosts, busbw=None, *, at=None, test="alltoall", failure=None, size=2**30, pid=7):
    """With `busbw`, a half-size row comes first, at half that speed."""
    text = f"{at}\n" if at else ""
    text += f"# Collective test starting: {test}_perf\n" if test else ""
    text += "# nThread 1 nGpus 1 minBytes 8 maxBytes 8\n"
    for rank, host in enumerate(hosts):
        text += f"#  Rank {rank} Group 0 Pid {pid} on {host} device 0 [0000:1b:00] NVIDIA H100\n"
    text += HEADER
    if failure:
        return f"{text}{hosts[0]}: {failure}\n"
    for row_size, speed in ((size // 2, busbw / 2), (size, busbw)):
        text += f"{row_size} 8 float none -1 100.5 {speed} {speed} 0 99.5 {speed} {speed} N/A\n"
    return f"{text}# Out of bounds values : 0 OK\n# Avg bus bandwidth    : {busbw * 0.75}\n"
