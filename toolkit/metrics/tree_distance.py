"""The tree edit distance of Zhang and Shasha (1989), with unit costs and without recursion."""

from array import array
from typing import NamedTuple

from paraform.text.trees import MAX_NODES, Tree

MAX_STEPS = 30_000_000


class _Postorder(NamedTuple):
    labels: list[str]
    starts: list[int]  # node i's subtree is starts[i] to i
    keyroots: list[int]  # the root, and each node with a left sibling; leaves are left out
    steps: int


def _postorder(tree: Tree, mirrored: bool) -> _Postorder:
    nodes, stack = [], [tree]
    while stack:
        nodes.append(stack.pop())
        stack += nodes[-1].children[::-1] if mirrored else nodes[-1].children
        if len(nodes) > MAX_NODES:
            raise ValueError(f"The tree has more than {MAX_NODES:,} nodes, which is the limit.")
    nodes.reverse()
    starts: list[int] = []
    for index, node in enumerate(nodes):
        start = index
        for _ in node.children:
            start = starts[start - 1]
        starts.append(start)
    highest = {start: index for index, start in enumerate(starts)}
    keyroots = sorted(index for start, index in highest.items() if start < index)
    steps = sum(index - starts[index] + 1 for index in keyroots)
    return _Postorder([node.label for node in nodes], starts, keyroots, steps)


def _distances_to_leaf(label: str, tree: _Postorder) -> list[int]:
    """From a single node to each subtree: insert all but one node, and relabel unless the label is there."""
    distances, last = [], -1
    for index, start in enumerate(tree.starts):
        if tree.labels[index] == label:
            last = index
        distances.append(index - start + (last < start))
    return distances


def _leaf_table(a: _Postorder, b: _Postorder) -> list["array[int]"]:
    """[nodes of a, nodes of b], filled wherever one of the two is a leaf."""
    table = [
        array("H", _distances_to_leaf(label, b) if a.starts[i] == i else bytes(2 * len(b.labels)))
        for i, label in enumerate(a.labels)
    ]
    inner = [i for i, start in enumerate(a.starts) if start < i]
    for j, label in enumerate(b.labels):
        if b.starts[j] == j:
            distances = _distances_to_leaf(label, a)
            for i in inner:
                table[i][j] = distances[i]
    return table


def _zhang_shasha(a: _Postorder, b: _Postorder) -> int:
    table = _leaf_table(a, b)
    tops = {start: index for index, start in enumerate(a.starts)}
    for root_b in b.keyroots:
        first_b = b.starts[root_b]
        columns = [(j, b.starts[j] - first_b) for j in range(first_b, root_b + 1)]
        empty = list(range(len(columns) + 1))
        for root_a in a.keyroots:
            first_a, above = a.starts[root_a], empty
            rows_before = {}  # of the forest distances, only the rows that an unfinished subtree will look back to
            for i in range(first_a, root_a + 1):
                start, trees, label = a.starts[i], table[i], a.labels[i]
                if start == i:
                    rows_before[i] = above
                before = rows_before.pop(start) if tops[start] == i else rows_before[start]
                whole, best = start == first_a, above[0] + 1
                row = [best]
                for (j, offset), up in zip(columns, above[1:], strict=False):
                    best = (up if up < best else best) + 1
                    if whole and not offset:
                        best = trees[j] = min(best, above[j - first_b] + (label != b.labels[j]))
                    elif (matched := before[offset] + trees[j]) < best:
                        best = matched
                    row.append(best)
                above = row
    return table[-1][-1]


def tree_distance(a: Tree, b: Tree) -> int:
    """The fewest insertions, deletions and relabellings of nodes that turn `a` into `b`. Words are ignored."""
    # Mirroring both trees keeps the distance, and saves most of the work on trees that branch to the right.
    sides = [(_postorder(a, mirrored), _postorder(b, mirrored)) for mirrored in (False, True)]
    first, second = min(sides, key=lambda pair: pair[0].steps * pair[1].steps)
    if first == second:
        return 0
    if (steps := first.steps * second.steps) > MAX_STEPS:
        raise ValueError(
            f"Comparing these trees of {len(first.labels):,} and {len(second.labels):,} nodes takes {steps:,} steps, "
            f"and the limit is {MAX_STEPS:,}."
        )
    return _zhang_shasha(first, second)
