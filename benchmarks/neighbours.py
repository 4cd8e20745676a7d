"""Time, memory and recall of neighbour mining. Recall is against brute force, on a sample of the sentences."""

import json
import random
import resource
import sys
import time
from argparse import ArgumentParser

import numpy as np

from paraform.data.neighbours import NeighbourIndex, Sentence
from paraform.data.neighbours_corpus import read_corpus
from paraform_cli.errors import run


def true_neighbours(sentences: list[Sentence], places: list[int]) -> list[set[int]]:
    holders: dict[str, list[int]] = {}
    for place, sentence in enumerate(sentences):
        for word in set(sentence):
            holders.setdefault(word, []).append(place)
    arrays, sizes = {word: np.array(rows) for word, rows in holders.items()}, np.array([len({*s}) for s in sentences])
    found = []
    for place in places:
        shared = np.bincount(np.concatenate([arrays[word] for word in set(sentences[place])]), minlength=len(sizes))
        found.append(set(np.flatnonzero(2 * shared > sizes + sizes[place] - shared).tolist()) - {place})
    return found


def seconds_for_lookalikes(count: int) -> float:
    began = time.process_time()
    for _ in NeighbourIndex(f"your order {n} has been sent to you today".split() for n in range(count)).mine():
        pass
    return time.process_time() - began


def main() -> None:
    arguments = ArgumentParser(description=__doc__)
    arguments.add_argument("corpus", nargs="+")
    arguments.add_argument("--sample", type=int, default=1000)
    args = arguments.parse_args()
    began = time.process_time()
    index = NeighbourIndex(sentence for path in args.corpus for sentence in read_corpus(path))
    sample = random.Random(0).sample(range(len(index.sentences)), min(args.sample, len(index.sentences)))
    mined: dict[int, set[int]] = {place: set() for place in sample}
    edges = 0
    for place, (others, _) in enumerate(index.mine()):
        edges += len(others)
        if place in mined:
            mined[place] = set(others.tolist())
    seconds, peak = time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    report: dict[str, object] = {"lines": int(index.counts.sum()), "different": len(index.sentences), "edges": edges}
    report |= {"CPU-seconds": round(seconds), "peak GB": round(peak / (1e9 if sys.platform == "darwin" else 1e6), 2)}
    truth = dict(zip(sample, true_neighbours(index.sentences, sample), strict=True))
    searched = {place: set(index.search(index.sentences[place])[0].tolist()) - {place} for place in sample}
    for name, found in (("search", searched), ("mine", mined)):
        report[name] = {
            "recall of pairs": sum(len(found[p] & truth[p]) for p in sample) / max(1, sum(map(len, truth.values()))),
            "mean recall of a sentence": np.mean(
                [len(found[p] & truth[p]) / len(truth[p]) for p in sample if truth[p]]
            ),
            "false pairs": sum(len(found[p] - truth[p]) for p in sample),
        }
    report["seconds for lookalike lines"] = {count: seconds_for_lookalikes(count) for count in (10_000, 20_000)}
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    run(main)
