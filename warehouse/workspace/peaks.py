"""A workspace's additions to the catalogue of peak FLOPS, which MFU is measured against."""

import re
from pathlib import Path

from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.files.edited_csv import read_rows

PRECISIONS = {
    "bfloat16": "bf16",
    "bf16-mixed": "bf16",
    "float16": "fp16",
    "float8": "fp8",
    "mxfp8": "fp8",
    "nvfp4": "fp4",
    "mxfp4": "fp4",
    "float32": "fp32",
}
"""Other names for a precision, or for a format that has its peak."""
PEAK_COLUMNS = {
    "platform": "varchar",
    "precision": "varchar",
    "dense_tflops": "double",
    "source": "varchar",
}
_MOST_TFLOPS = 1e6


def read_peaks(path: Path) -> list[tuple[str, str, float, str]]:
    """Rows with the fields of PEAK_COLUMNS. The file need not exist."""
    peaks: dict[tuple[str, str], tuple[float, str]] = {}
    for line, row in read_rows(path, ("platform", "precision", "dense_tflops")):
        precision, figure = row["precision"].lower(), row["dense_tflops"]
        key = row["platform"].lower(), PRECISIONS.get(precision, precision)
        if not all(key):
            raise DataError(path, "the row needs a platform and a precision; give both", line)
        if key in peaks:
            raise DataError(path, f"{' in '.join(key)} is listed twice; remove one row", line)
        # Refuse 1,979 and 1.979: the mark could be a decimal point or a thousands separator.
        is_plain = re.fullmatch(r"[0-9]+([.,][0-9]{1,2})?", figure)
        tflops = float(figure.replace(",", ".")) if is_plain else 0
        if not 0 < tflops <= _MOST_TFLOPS:
            cause = f"dense_tflops is '{figure}'; write one GPU's TFLOP/s, as in 1979 or 989.4"
            raise DataError(path, cause, line)
        peaks[key] = tflops, row.get("source") or "catalogues/peaks.csv"
    return [(*key, *peak) for key, peak in peaks.items()]
