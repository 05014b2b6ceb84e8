"""Streamlit renders most strings as Markdown, so whatever holds users' text goes through here."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Links, emoji, arrows and dashes are found after escapes are undone. A word joiner stops that.
_GETS_REWRITTEN = re.compile(r"[:@](?=\S)|www(?=\.)|[-<>~](?=[->=](?:\s|$))", re.IGNORECASE)


def plain(text: str, *, keep_ends: bool = False) -> str:
    """Markdown that shows `text` as it is."""
    spaced = re.sub(r"\s+", " ", text)
    joined = _GETS_REWRITTEN.sub("\\g<0>\u2060", spaced if keep_ends else spaced.strip())
    return _PUNCTUATION.sub(r"\\\g<0>", joined)


def shortened(text: str, most: int = 80) -> str:
    """Text from outside, cut to a length that a message can hold."""
    return text if len(text) <= most else f"{text[:most]}..."
