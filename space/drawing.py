"""HTML for the demo. Every string from a user or a model is escaped here, and nowhere else."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from html import escape

from paraform.text.trees import Tree
from paraform.text.words import fold, word_spans

# In pixels, for the 12 px monospace font of style.css.
_CHARACTER, _GAP, _LEVEL, _LINE = 7.3, 10, 32, 12


def marked(text: str, other: str, tag: str = "mark") -> str:
    """`text`, with `tag` around the words that are new or moved, next to `other`."""
    spans = word_spans(text)
    old = [fold(other[start:end]) for start, end in word_spans(other)]
    matcher = SequenceMatcher(None, old, [fold(text[start:end]) for start, end in spans], autojunk=False)
    parts, done = [], 0
    for change, _, _, first, last in matcher.get_opcodes():
        if change != "equal" and first < last:
            start, end = spans[first][0], spans[last - 1][1]
            parts += [escape(text[done:start]), f"<{tag}>{escape(text[start:end])}</{tag}>"]
            done = end
    return "".join(parts) + escape(text[done:])


def _label(text: str, x: float, y: float, kind: str) -> str:
    return f'<text class="{kind}" x="{x:.0f}" y="{y + _LINE:.0f}">{escape(text)}</text>'


def tree_figure(tree: Tree, caption: str) -> str:
    """Words along the bottom under their tags, and each constituent above the middle of its children."""
    top = tree.children[0] if len(tree.children) == 1 else tree
    places: dict[Tree, tuple[float, int]] = {}  # x, and levels above the tags
    width = 0.0
    for node in (node for node, entering in top.walk() if not entering):
        if node.children:
            xs, levels = zip(*(places[child] for child in node.children), strict=True)
            places[node] = (xs[0] + xs[-1]) / 2, max(levels) + 1
        else:
            room = max(len(node.label), len(node.word or ""), 3) * _CHARACTER + _GAP
            places[node] = width + room / 2, 0
            width += room
    shapes = []
    points = {node: (x, (places[top][1] - level) * _LEVEL) for node, (x, level) in places.items()}
    for node, (x, y) in points.items():
        shapes.append(_label(node.label, x, y, "phrase" if node.children else "tag"))
        if node.word:
            shapes.append(_label(node.word, x, y + 1.4 * _LINE, "word"))
        for child_x, child_y in map(points.__getitem__, node.children):
            shapes.append(f'<path d="M{x:.0f} {y + _LINE + 3}V{y + _LINE + 10}H{child_x:.0f}V{child_y}"/>')
    height = places[top][1] * _LEVEL + 3 * _LINE
    return (
        f'<figure><figcaption>{escape(caption)}</figcaption><div class="scrolls">'
        f'<svg role="img" aria-label="{escape(str(top))}" viewBox="0 0 {width:.0f} {height}" '
        f'style="width:{width:.0f}px;min-width:{0.7 * width:.0f}px">{"".join(shapes)}</svg></div></figure>'
    )


def side_by_side(figures: Sequence[str], shown: bool) -> str:
    trees = f'<div class="trees">{"".join(figures)}</div>'
    return f"<details{' open' * shown}><summary>Parse trees</summary>{trees}</details>"


def card(text: str, before: str, about: str, warnings: Sequence[str], below: str = "") -> str:
    """One result. `below` is HTML from this module."""
    notes = "".join(f'<p class="warning">{escape(warning)}</p>' for warning in warnings)
    return f'<li><p class="result">{marked(text, before)}</p><p class="about">{escape(about)}</p>{notes}{below}</li>'


def earlier(before: str, text: str) -> str:
    return f'<p class="about">from: {marked(before, text, "del")}</p>'


def ranked(cards: Sequence[str]) -> str:
    return f'<ol class="results">{"".join(cards)}</ol>'


def problem(message: str) -> str:
    return f'<p class="problem" role="alert">{escape(message)}</p>'
