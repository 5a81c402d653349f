"""The grammar of SGF, with no meaning given to any property.

Unlike in the standard, property names may hold digits, as Pentobi's do.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from blocksight.engine.errors import BlocksightError

# Nodes and values together. Pentobi's opening book for two players has about 2,200.
MAX_ITEMS = 20_000

_START = re.compile(r"\(\s*;")
_TOKEN = re.compile(r"\s*+(?:([();])|([A-Za-z0-9]++)|\[((?:[^\\\]]++|\\.)*+)\])", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:\r\n|\n\r|\r|\n|(.))", re.DOTALL)


@dataclass(eq=False)
class Node:
    line: int
    properties: dict[str, list[str]] = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list, repr=False)
    """The first continues the main line; the others are variations."""

    def value(self, name: str) -> str:
        """The property's first value, or "" if it is absent."""
        return self.properties.get(name, [""])[0]


def looks_like_sgf(text: str) -> bool:
    return bool(_START.match(text.lstrip()) or (_START.search(text) and "GM[" in text))


def parse_sgf(text: str) -> tuple[list[Node], int | None]:
    """The root of each game, and the line of a tail that was left over from a longer save.

    Raises `bad-record`, naming the line, or `too-large`.
    """
    roots: list[Node] = []
    at, line, budget = 0, 1, MAX_ITEMS
    while start := _START.search(text, at):  # text round the games, as in an e-mail, is skipped
        reader = _TreeReader(
            text, start.start(), line + text.count("\n", at, start.start()), budget
        )
        root = reader.read()
        if roots and "GM" not in root.properties:  # a variation, in a tail
            break
        roots.append(root)
        at, line, budget = reader.at, reader.line, reader.budget
    if not roots:
        raise BlocksightError("bad-record", 'This is not a game record: one begins with "(;".')
    return roots, line if re.search(r"[;\]]|\A\s*\)", text[at:]) and ")" in text[at:] else None


def bad_record(line: int, problem: str) -> BlocksightError:
    return BlocksightError("bad-record", f"Line {line}: {problem}")


@dataclass
class _TreeReader:
    """Keeps its own stack, so that deep variations cannot overflow Python's."""

    text: str
    at: int
    line: int
    budget: int

    def read(self) -> Node:
        holder = node = Node(self.line)
        forks: list[Node] = []
        name, previous = "", ""
        while True:
            kind, content = self._next_token()
            if kind not in self._may_follow(previous):
                raise bad_record(self.line, f"{content[:20]!r} is out of place in a game record.")
            if kind == "(":
                forks.append(node)
            elif kind == ")":
                node = forks.pop()
                if not forks:
                    return holder.children[0]
            elif kind == ";":
                self._count_item()
                node.children.append(Node(self.line))
                node = node.children[-1]
            elif kind == "name":
                name = content.upper()
            else:
                self._count_item()
                node.properties.setdefault(name, []).append(_ESCAPE.sub(r"\1", content))
            previous = kind

    @staticmethod
    def _may_follow(kind: str) -> tuple[str, ...]:
        return {
            "": ("(",),
            "(": (";",),
            ")": ("(", ")"),
            ";": ("(", ")", ";", "name"),
            "name": ("value",),
            "value": ("(", ")", ";", "name", "value"),
        }[kind]

    def _next_token(self) -> tuple[str, str]:
        match = _TOKEN.match(self.text, self.at)
        if match is None:
            rest = self.text[self.at :].lstrip()
            if not rest or rest[0] == "[":
                raise bad_record(self.line, "The record is cut off. Save or copy it again.")
            line = self.text.count("\n", 0, len(self.text) - len(rest)) + 1
            raise bad_record(line, f"{rest[0]!r} is out of place in a game record.")
        self.at = match.end()
        self.line += match[0].count("\n")
        if match[1]:
            return match[1], match[1]
        return ("name", match[2]) if match[2] else ("value", match[3])

    def _count_item(self) -> None:
        self.budget -= 1
        if self.budget < 0:
            raise BlocksightError(
                "too-large",
                f"The record has over {MAX_ITEMS:,} nodes and values. Save the main line alone.",
            )


def format_sgf(nodes: Iterable[Mapping[str, Sequence[str]]]) -> str:
    """One game with no variations, a node a line. Properties without values are left out."""
    lines = (
        ";"
        + "".join(
            name + "".join(map(_bracketed, values)) for name, values in node.items() if values
        )
        for node in nodes
    )
    return "(\n" + "\n".join(lines) + "\n)\n"


def _bracketed(value: str) -> str:
    return "[" + value.replace("\\", "\\\\").replace("]", "\\]") + "]"
