"""Finding the exemplar that is nearest to a bracketed template, in the stock or in a user's sentences."""

import hashlib
import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub.constants import HF_ASSETS_CACHE
from rapidfuzz.distance import Indel, Levenshtein
from rapidfuzz.process import cdist
from tqdm import tqdm

from paraform.data.tables import FileOptions, read_sentences
from paraform.loading import checkpoint_path
from paraform.metrics.tree_distance import tree_distance
from paraform.pipelines.parsing import load_parser
from paraform.pipelines.stock import stock_sentences
from paraform.text.tags import TAGS, tag_letters
from paraform.text.trees import Tree, read_tree
from paraform.text.words import check_sentence, folded_words

MAX_DEPTH, MAX_TEMPLATE_NODES = 100, 500
PHRASES = "ROOT S SBAR SBARQ SINV SQ ADJP ADVP CONJP FRAG INTJ LST NAC NML NP NX PP PRN PRT QP RRC UCP VP".split()

_LABELS = [*TAGS, *PHRASES, "WHADJP", "WHADVP", "WHNP", "WHPP", "#"]
_LABEL_IDS = {label: index for index, label in enumerate(_LABELS)}
_WIDTH = 128
_BY_SHAPE, _BY_TAGS = 1_000, 12  # how many sentences pass each of the two quick comparisons
_FIT = 3.0  # tags with nothing in common with the source's cost as much as this many nodes
_CACHE_VERSION = 1


def _shape(tree: Tree) -> str:
    """A character for each node, in preorder, that holds its depth and its label."""
    characters, depth = [], 0
    for node, entering in tree.walk():
        depth += 1 if entering else -1
        if entering and depth <= MAX_DEPTH:
            characters.append(chr(depth * _WIDTH + _LABEL_IDS.get(node.label, _LABEL_IDS["X"])))
    return "".join(characters)


def _tree(shape: str) -> Tree:
    path = [Tree("")]
    for depth, label in (divmod(ord(character), _WIDTH) for character in shape):
        path[depth:] = [Tree(_LABELS[label])]
        path[-2].children.append(path[-1])
    return path[1]


def _pruned(tree: Tree, template: Tree) -> Tree:
    """`tree`, no deeper than the template goes in each branch."""
    if not template.children:
        return Tree(tree.label)
    children = [Tree(child.label) for child in tree.children]
    own, wanted = ([child.label for child in node.children] for node in (tree, template))
    for ours, theirs, size in SequenceMatcher(None, own, wanted, autojunk=False).get_matching_blocks():
        for step in range(size):
            children[ours + step] = _pruned(tree.children[ours + step], template.children[theirs + step])
    return Tree(tree.label, children)


def read_template(text: str) -> Tree:
    """Labels may be in any case and carry function tags. `(S NP)` would hide a typing slip, so it is refused."""
    if not isinstance(text, str):
        raise ValueError(f"The template must be text, not {type(text).__name__}.")
    template, depth, nodes = read_tree(text), 0, 0
    for node, entering in template.walk():
        depth, nodes = depth + (1 if entering else -1), nodes + entering
        if depth > MAX_DEPTH or nodes > MAX_TEMPLATE_NODES:
            raise ValueError(f"A template may be {MAX_DEPTH} levels deep and have {MAX_TEMPLATE_NODES} nodes at most.")
        label = node.label.upper() if node.label.strip('"') else "''"  # published parses have "" for a closing quote
        node.label = label if label in _LABEL_IDS else re.split("[-=]", label)[0]
        if node.label not in _LABEL_IDS:
            raise ValueError(f"The template has the label {label!r}, which is not one of the Penn Treebank's.")
        if node.label in PHRASES and (node.word or "").upper() in PHRASES:
            raise ValueError(f"In the template, {node.word} needs brackets of its own: ({label} ({node.word})).")
    if not template.children:
        raise ValueError("The template is empty. Write one such as (S (NP) (VP) (.)).")
    return template


def _parsed(sentences: Sequence[str]) -> Iterator[list[str]]:
    for start in tqdm(range(0, len(sentences), 2_000), "Parsing the pool", delay=5, leave=False):
        block = sentences[start : start + 2_000]
        for text, tree in zip(block, load_parser().parse(list(map(folded_words, block))), strict=True):
            yield [text, _shape(tree), tag_letters(tree.tags())]


class Pool:
    """Parsed sentences: for each, its text, its shape and its tags."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        self.texts, self.shapes, self.tags = zip(*rows, strict=True)
        self._cut: dict[int, list[str]] = {}

    @classmethod
    def from_file(cls, path: str | Path, options: FileOptions | None = None) -> "Pool":
        """A sentence a line, or a table with a `text` column. Its parses are cached, under its content."""
        sentences = list(dict.fromkeys(read_sentences(path, options)))
        if not sentences:
            raise ValueError(f"The pool {path} is empty.")
        key = hashlib.sha256(Path(checkpoint_path("parser"), "model.safetensors").read_bytes())
        key.update(json.dumps([_CACHE_VERSION, sentences]).encode())
        cached = Path(HF_ASSETS_CACHE) / "paraform" / "pools" / f"{key.hexdigest()[:32]}.json"
        if cached.exists():
            return cls(json.loads(cached.read_text(encoding="utf-8")))
        for sentence in sentences:
            check_sentence(sentence, f"sentence of {path} that begins {sentence[:30]!r}")
        cached.parent.mkdir(parents=True, exist_ok=True)
        rows = list(_parsed(sentences))
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=cached.parent, delete=False) as file:
            json.dump(rows, file)
        Path(file.name).replace(cached)
        return cls(rows)

    def nearest(self, template: Tree, source_tags: Sequence[str]) -> str:
        """By tree-edit distance, down to the template's leaves, and then by how well it suits the source."""
        shape = _shape(template)
        depth = ord(max(shape)) // _WIDTH
        if depth not in self._cut:
            deeper = re.compile(f"[^\0-{chr((depth + 1) * _WIDTH - 1)}]+")
            self._cut[depth] = [deeper.sub("", own) for own in self.shapes]
        edits = cdist([shape], self._cut[depth], scorer=Levenshtein.distance)[0]
        near = np.flatnonzero(edits <= np.sort(edits)[:_BY_SHAPE][-1])
        bags = ["".join(sorted(self.tags[index])) for index in near]
        misfits = _FIT * cdist(["".join(sorted(tag_letters(source_tags)))], bags, scorer=Indel.normalized_distance)[0]
        places = {*np.argsort(misfits + edits[near], kind="stable")[:_BY_TAGS]}
        # A branch that the template leaves unexpanded counts in `edits`, and not in the final cost.
        places |= {*np.argsort(misfits + edits[near] / 8, kind="stable")[:_BY_TAGS]}

        def cost(place: int) -> float:
            return tree_distance(_pruned(_tree(self.shapes[near[place]]), template), template) + misfits[place]

        return self.texts[near[min(sorted(places), key=cost)]]


@cache
def stock_pool() -> Pool:
    return Pool(list(_parsed(stock_sentences())))
