"""Classifies a Redfish log entry by its words, since its severity is unreliable."""

import re
from datetime import UTC, datetime
from typing import Any

_DRIVER_EVENT = re.compile(r"\b(S?XID) (\d{1,6})\b")
_DRIVER_TIME = re.compile(r"\[\w{3} (\w{3} +\d+ [\d:]{8}) UTC (\d{4})\]")
_MEASURE = r"=(-?\d{1,15}(?:\.\d+)?)"
_COMPONENT = re.compile(
    r"The resource property (\S+)|(\S+) (?:sensor crossed|(?:critical|warning) (?:low|high) )"
)
_WORD_BREAK = re.compile(r"[^A-Za-z]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
# The first that matches wins: a supply's fan is a fan, and a supply that overheats is thermal.
_CATEGORIES = {
    "leak": re.compile(r"\bleak"),
    "fan": re.compile(r"\b(fans?|pumps?)\b"),
    "thermal": re.compile(r"\b(temp|temperature|thermal|thermtrip|overheat\w*|overtemp|coolant)\b"),
    "power": re.compile(r"\b(power|pwr|psu|volt|voltage|vin|vout|ac lost)\b"),
}
_RECOVERY = re.compile(
    r"\b(de ?assert\w*|restored|recovered|cleared|detected normal|normal operating range"
    r"|low threshold going high|high threshold going low)\b"
)


def describe(entry: dict[str, Any]) -> dict[str, object]:
    """The columns of `bmc_events` that an entry's message gives."""
    message, message_id = str(entry.get("Message") or ""), entry.get("MessageId")
    named = _COMPONENT.match(message)
    component = (named[1] or named[2]) if named else _origin(entry)
    words = _words(message_id, entry.get("SensorType"), entry.get("EntryCode"), message)
    event = _DRIVER_EVENT.search(message)
    return {
        "category": event[1].lower() if event else _category(words, message_id),
        "code": event and int(event[2]),
        "severity": entry.get("Severity") or entry.get("MessageSeverity"),
        "is_recovery": _RECOVERY.search(words) is not None,
        "component": component,
        "reading": _measure("Reading", message),
        "threshold": _measure("Threshold", message),
        "message_id": message_id,
        "message": message,
    }


def driver_time(message: str) -> datetime | None:
    """The time that the GPU driver put inside the message, from the host's clock."""
    found = _DRIVER_TIME.search(message)
    try:
        stated = found and datetime.strptime(f"{found[1]} {found[2]}", "%b %d %H:%M:%S %Y")
    except ValueError:
        return None
    return stated.replace(tzinfo=UTC) if stated else None


def _category(words: str, message_id: object) -> str:
    # These list the BMC's own processes, whose names are those of sensors.
    if str(message_id).endswith("BMCSystemResourceInfo"):
        return "other"
    return next((name for name, pattern in _CATEGORIES.items() if pattern.search(words)), "other")


def _words(*texts: object) -> str:
    return _WORD_BREAK.sub(" ", " ".join(str(text) for text in texts if text)).lower()


def _measure(name: str, message: str) -> str | None:
    found = re.search(name + _MEASURE, message)
    return found[1] if found else None


def _origin(entry: dict[str, Any]) -> str | None:
    origin: object = entry
    for key in ("Links", "OriginOfCondition", "@odata.id"):
        origin = origin.get(key) if isinstance(origin, dict) else None
    return origin.rstrip("/").rpartition("/")[2] if isinstance(origin, str) else None
