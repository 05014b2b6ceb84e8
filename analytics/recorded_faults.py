"""The faults that count in rates and plans."""

RECORDED_FAULTS = "(from fct_faults where source_id is not null)"
"""All but the slow ones, which no source records. Older builds have no `manifestation` to ask."""
