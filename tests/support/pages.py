"""The README and the pages under docs/, as a Markdown parser sees them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

TOP = Path(__file__).parents[2]


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    text: str
    why_not_run: str | None  # from a `<!-- not run: REASON -->` just above it

    def __str__(self) -> str:
        return self.place


class Page:
    def __init__(self, path: Path) -> None:
        self.path, self.text = path, path.read_text()
        self._tokens = MarkdownIt().enable("table").parse(self.text)

    def __str__(self) -> str:
        return self.path.name

    def blocks(self) -> Iterator[Block]:
        for before, token in pairwise([None, *self._tokens]):
            if token.type in ("fence", "code_block"):
                mark = before and re.fullmatch(r"<!-- not run: (.+) -->\s*", before.content)
                place = f"{self}:{token.map[0] + 1}"
                yield Block(place, token.info.strip(), token.content, mark[1] if mark else None)

    def code_spans(self) -> list[str]:
        return [token.content for token in self._inline() if token.type == "code_inline"]

    def links(self) -> list[str]:
        kinds = {"link_open": "href", "image": "src"}
        return [token.attrs[kinds[token.type]] for token in self._inline() if token.type in kinds]

    def anchors(self) -> set[str]:
        """As GitHub makes them from headings."""
        headings = (b.content for a, b in pairwise(self._tokens) if a.type == "heading_open")
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    def _inline(self):
        return (child for token in self._tokens for child in token.children or ())


PAGES = [Page(path) for path in (TOP / "README.md", *sorted(TOP.glob("docs/*.md")))]
BLOCKS = [block for page in PAGES for block in page.blocks()]
