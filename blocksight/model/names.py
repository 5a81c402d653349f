"""Text that people type, and telling when two spellings are one player's name."""

import re
import unicodedata

MAX_TEXT_LENGTH = 80
# Control characters, and halves of a surrogate pair, which UTF-8 cannot hold.
_NOT_TEXT = ("Cc", "Cs")
# They draw nothing, or turn the text after them round.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u206f\u2800\u3164\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a]"
)
# Joiners, selectors and tags also draw nothing, but Persian and emoji need them.
_SHAPING = re.compile("[\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e0fff]")
_APOSTROPHES = re.compile("[`\u00b4\u02b9\u02bb\u02bc\u2018\u2019\u201b\u2032]")
_HYPHENS = re.compile("[\u2010-\u2015\u2212]")


def one_line(text: str) -> str:
    """With plain spaces and nothing hidden. Text that shows nothing is empty."""
    letters = (" " if unicodedata.category(letter) in _NOT_TEXT else letter for letter in text)
    line = " ".join(_INVISIBLE.sub("", "".join(letters)).split())
    return unicodedata.normalize("NFC", line) if _SHAPING.sub("", line).strip() else ""


def name_key(name: str) -> str:
    """The same for every way in which keyboards spell one name."""
    plain = _HYPHENS.sub("-", _APOSTROPHES.sub("'", _SHAPING.sub("", name)))
    return unicodedata.normalize("NFKC", one_line(plain)).casefold()


def in_a_sentence(words: list[str]) -> str:
    """As in: Ann, Bo and Cy."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if words[1:] else "".join(words)
