import random

import pytest
import zss

from paraform.metrics.brackets import bracket_scores
from paraform.metrics.syntax import read_sentence, syntactic_distance
from paraform.metrics.tree_distance import tree_distance
from paraform.text.trees import Tree, read_tree


def random_tree(rng, labels):
    nodes, reach = [Tree(rng.choice(labels))], rng.choice([1, 2, 4, 99])  # from chains to bushes
    for _ in range(rng.randrange(16)):
        siblings = rng.choice(nodes[-reach:]).children
        nodes.append(Tree(rng.choice(labels)))
        siblings.insert(rng.randint(0, len(siblings)), nodes[-1])
    return nodes[0]


def by_zss(a, b):
    return zss.simple_distance(a, b, lambda node: node.children, lambda node: node.label, lambda x, y: int(x != y))


def as_the_authors_do(tree):
    """A new root above the tree, and no S nodes."""

    def spliced(node):
        children = [part for child in node.children for part in spliced(child)]
        return children if node.label == "S" else [Tree(node.label, children)]

    return Tree("S", spliced(tree))


def distance(a, b):
    return syntactic_distance(read_sentence(a, "a", trees=True), read_sentence(b, "b", trees=True))


@pytest.mark.parametrize("labels", [["A"], ["A", "B"], ["NP", "NNP", "VP", "PP", "DT"]])
def test_equals_zss(labels):
    rng = random.Random(0)
    for _ in range(200):
        a, b = random_tree(rng, labels), random_tree(rng, labels)
        assert tree_distance(a, b) == by_zss(a, b), (a, b)


def test_st_equals_the_authors_recipe():
    rng = random.Random(1)
    for _ in range(150):
        a, b = (Tree("ROOT", [random_tree(rng, ["S", "NP", "SBAR"])]) for _ in range(2))
        assert distance(str(a), str(b)) == by_zss(as_the_authors_do(a), as_the_authors_do(b)), (a, b)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("(S (NP (NN cats)) (VP (VB nap)))", "(ROOT (S (NP (NN )) (VP (VB))))", 0),
        ("(S (NP (NN cats)) (VP (VB nap)))", "(S (NP (NNS cats)) (VP (VB nap)) (. .))", 2),
        ("(S (S (NP (NN cats))))", "(NP (NN cats))", 0),
        ("", "(S (NP (NN cats)) (VP (VB nap)))", 4),
    ],
)
def test_known_distances(a, b, expected):
    assert distance(a, b) == expected


def test_a_chain_2000_deep():
    assert distance("(X " * 2000 + ")" * 2000, "(X " * 40 + "(Y)" + ")" * 40) == 1960


def test_trees_that_would_take_minutes_are_refused():
    def zigzag(label):
        text = f"({label})"
        for level in range(400):
            text = f"(X (A) {text})" if level % 2 else f"(X {text} (A))"
        return text

    with pytest.raises(ValueError, match="^a: .*the limit is 30,000,000"):
        distance(zigzag("B"), zigzag("C"))


def test_bracket_scores_ignore_where_punctuation_hangs():
    gold = read_tree("(S (NP (DT the) (NN cat)) (VP (VBD sat) (PRT (RP up))) (. .))")
    guess = read_tree("(S (DT the) (VB cat) (VP (VBD sat) (ADVP (RP up)) (. .)))")
    assert bracket_scores([guess], [gold]) == pytest.approx({"f1": 100 * 6 / 7, "tag_accuracy": 80})
