import random
from collections import Counter

import pytest

from paraform.data import neighbours
from paraform.data.neighbours import NeighbourIndex, jaccard_distance
from paraform.data.neighbours_corpus import EditCorpus, read_corpus


def split(*lines):
    return [tuple(line.split()) for line in lines]


@pytest.fixture(scope="module")
def index():
    rng = random.Random(0)
    stems = [rng.sample(range(300), rng.randint(3, 12)) for _ in range(60)]
    rows = [[f"w{rng.randrange(300) if rng.random() < 0.2 else n}" for n in rng.choice(stems)] for _ in range(600)]
    return NeighbourIndex(rows)


def test_three_lines_give_exactly_one_pair():
    lines = split("the tea was good", "the tea was great", "park outside")
    assert list(NeighbourIndex(lines).pairs()) == [(lines[0], lines[1])]


def test_a_distance_of_exactly_a_half_is_too_far():
    assert not list(NeighbourIndex(split("a b c", "a b d")).pairs())


def test_mining_and_search_agree_with_brute_force(index):
    rows = index.sentences
    truth = {(a, b) for n, a in enumerate(rows) for b in rows[n + 1 :] if jaccard_distance(a, b) < 0.5}
    mined = set(index.pairs())
    assert mined <= truth and len(mined) >= 0.95 * len(truth) > 500
    query = (*rows[0], "unseen")
    places, distances = index.search(query)
    assert distances.tolist() == pytest.approx(sorted(jaccard_distance(query, rows[place]) for place in places))
    assert 0 in places


def test_lookalike_lines_get_a_bounded_sample_of_neighbours(monkeypatch):
    monkeypatch.setattr(neighbours, "_MOST_CANDIDATES", 200)
    index = NeighbourIndex(f"your order {n} has been sent".split() for n in range(1500))
    counts = [len(others) for others, _ in index.mine()]
    assert min(counts) > 0 and max(counts) <= 200


def test_a_saved_index_answers_the_same(index, tmp_path):
    index.save(tmp_path / "index")
    loaded = NeighbourIndex.load(tmp_path / "index")
    assert list(loaded.pairs()) == list(index.pairs())
    assert loaded.counts.tolist() == index.counts.tolist()
    assert loaded.search(index.sentences[3])[0].tolist() == index.search(index.sentences[3])[0].tolist()
    (tmp_path / "index").write_bytes((tmp_path / "index").read_bytes()[:200])
    with pytest.raises(OSError, match="damaged"):
        NeighbourIndex.load(tmp_path / "index")


def test_empty_and_unrelated_corpora_are_named(tmp_path):
    (tmp_path / "blank.txt").write_text("\n \n")
    with pytest.raises(ValueError, match="blank.txt is empty"):
        read_corpus(tmp_path / "blank.txt")
    with pytest.raises(ValueError, match="no neighbours"):
        EditCorpus().add_neighbours([split("park outside", "the tea was good")], [], 0.5)


def test_prototypes_follow_counts_and_closeness():
    lines = split("a b c d e f", "a b c d e f g", *["a b c d e x"] * 9)

    def commonest(closeness):
        corpus = EditCorpus()
        corpus.add_neighbours([lines], [], 0.5, closeness)
        assert 0 not in corpus.prototypes[0]  # a line that occurs once is never its own prototype
        return Counter(corpus.prototypes[0]).most_common(1)[0][0]

    assert (commonest(0), commonest(40)) == (2, 1)
