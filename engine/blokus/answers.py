"""The players' answers to "was the single square last?". The key "*" is for all other colours."""

from collections.abc import Iterable

from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import NOBODY


def single_last_from(said: object) -> dict[str, bool]:
    """From true or false for each colour; or all the colours for which it is true, or `none`."""
    if not said:
        return {}
    if isinstance(said, dict) and {*map(type, said.values())} == {bool}:
        return said
    words = said.split(",") if isinstance(said, str) else said
    words = [*words] if isinstance(words, Iterable) and not isinstance(words, dict) else [None]
    if not all(isinstance(word, str) for word in words):
        raise BlocksightError("bad-option", '"single_last" must map colours to true or false.')
    names = [name for word in words if (name := str(word).strip().lower())]
    return {name: True for name in names if name != NOBODY} | {"*": False} if names else {}
