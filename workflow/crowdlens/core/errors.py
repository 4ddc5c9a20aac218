"""The one error that users see, and the phrases that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class CrowdlensError(ValueError):
    """Something that the user can put right. Commands print it and exit with status 2."""


def counted(count: int, noun: str, verb: str = "") -> str:
    """As in "1 item has" and "1,200 items have". The noun is given singular, the verb plural."""
    if count != 1:
        noun += "s"
    elif verb:
        verb = {"have": "has", "are": "is"}.get(verb, f"{verb}s")
    return f"{count:,} {noun} {verb}".rstrip()


def first_few(values: Iterable[object], most: int = 5) -> str:
    """List the first few values, each cut to a readable length."""
    texts = [str(value) for value in values]
    shortened = [text if len(text) <= 60 else f"{text[:57]}..." for text in texts[:most]]
    listed = ", ".join(shortened)
    return listed if len(texts) <= most else f"{listed} and {len(texts) - most:,} more"


def suggestion(word: str, known: Iterable[str]) -> str:
    """Name the closest known word, or all of them if none is close."""
    choices = list(known)
    close = get_close_matches(word, choices, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"Choose from: {first_few(choices, 30)}."
