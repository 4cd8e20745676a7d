"""Tune the weights that rank a model's drafts, on dev triples.

The aim is the highest BLEU, less a cost for outputs that carry a warning, with self-BLEU under a limit in each file.
BLEU alone would trade meaning for form, so each output for everyday_dev.tsv that is labelled good counts too.
"""

from argparse import ArgumentParser
from pathlib import Path
from statistics import mean

import numpy as np
from everyday import read_labels

from paraform import Paraphraser, Request
from paraform.data.tables import FileOptions, Table
from paraform.metrics.overlap import bleu_from_statistics, bleu_statistics
from paraform.modeling.generation import SearchOptions
from paraform.pipelines.planning import read_request
from paraform.pipelines.writers import Weights
from paraform.text.words import folded_words
from paraform.training.dev_sets import Triple, read_triples
from paraform_cli.errors import run

STEPS = (-0.5, -0.2, -0.1, 0.1, 0.2, 0.5)
EVERYDAY = Path(__file__).with_name("everyday_dev.tsv")


class Drafts:
    """Every draft of every row, with its features and BLEU statistics, so that trying weights is cheap."""

    def __init__(self, paraphraser: Paraphraser, triples: list[Triple], beams: int) -> None:
        sentences = [read_request(Request(triple.source, (triple.exemplar,)))[1][0] for triple in triples]
        paraphraser._plan(sentences, None, 1)
        judged = paraphraser._draft(sentences, SearchOptions(num_beams=beams, num_return_sequences=beams), 0, None)
        self.texts = [
            [(triple.source, sentence.original.restore(item.draft.words, item.draft.written)) for item in items]
            for triple, sentence, items in zip(triples, sentences, judged, strict=True)
        ]
        self.features = np.zeros((len(triples), 2 * beams + 1, 1 + len(Weights._fields)))
        self.features[..., 0] = -np.inf
        self.statistics = np.zeros((len(triples), 2 * beams + 1, 2, len(bleu_statistics([], []))), int)
        for row, (triple, items) in enumerate(zip(triples, judged, strict=True)):
            against = folded_words(triple.reference), folded_words(triple.source)
            self.statistics[row] = [bleu_statistics(against[1], words) for words in against]
            for place, item in enumerate(items):
                self.features[row, place] = item.draft.log_probability, *item.features
                self.statistics[row, place] = [bleu_statistics(item.draft.words, words) for words in against]

    def _best(self, weights: Weights) -> np.ndarray:
        return (self.features @ [1, *weights]).argmax(1)

    def outputs(self, weights: Weights) -> list[tuple[str, str]]:
        """Each source that has a draft, with its best one."""
        return [texts[place] for texts, place in zip(self.texts, self._best(weights), strict=True) if texts]

    def scores(self, weights: Weights) -> tuple[float, float, float]:
        """BLEU, self-BLEU, and the percentage of outputs with a warning."""
        best = np.arange(len(self.features)), self._best(weights)
        bleu, self_bleu = map(bleu_from_statistics, self.statistics[best].sum(0))
        return bleu, self_bleu, 100 * float((self.features[best][:, 1 + Weights._fields.index("warning")] < 0).mean())


def main() -> None:
    arguments = ArgumentParser(description=__doc__)
    add = arguments.add_argument
    add("files", nargs="+", help="columns `source`, `exemplar` and `reference`")
    add("--model", default="vgvae")
    add("--rows", type=int, default=500)
    add("--beams", type=int)
    add("--max-self-bleu", type=float, default=34.5)
    add("--warning-cost", type=float, default=0.03, help="in BLEU, for each percent of outputs with a warning")
    add("--good-gain", type=float, default=0.15, help="in BLEU, for each everyday output that is labelled good")
    args = arguments.parse_args()
    paraphraser = Paraphraser.from_pretrained(args.model)
    beams = args.beams or paraphraser._writer.num_beams
    sets = [Drafts(paraphraser, read_triples(path, FileOptions(), args.rows), beams) for path in args.files]
    rows = [row.cells for row in Table(EVERYDAY, ["source", "exemplar"]).complete_rows()]
    everyday = Drafts(paraphraser, [Triple(row["source"], row["exemplar"], "") for row in rows], beams)
    labels = read_labels(EVERYDAY.with_stem("everyday_dev_labels"))

    def count(weights: Weights, label: str | None) -> int:
        return sum(labels.get(output) == label for output in everyday.outputs(weights))

    def aim(weights: Weights) -> float:
        scores = [drafts.scores(weights) for drafts in sets]
        bleu = mean(b - args.warning_cost * warned - max(0, own - args.max_self_bleu) for b, own, warned in scores)
        return bleu + args.good_gain * count(weights, "good")

    best = current = paraphraser._writer.weights
    for _ in range(4):
        for name in Weights._fields:
            tries = [best._replace(**{name: round(max(0.0, getattr(best, name) + step), 2)}) for step in STEPS]
            best = max([best, *tries], key=aim)
    for label, weights in (("model alone", Weights(*[0.0] * len(best))), ("current", current), ("tuned", best)):
        print(f"{label}: {weights}")
        for path, drafts in zip(args.files, sets, strict=True):
            print("  {}: BLEU {:.1f}, self-BLEU {:.1f}, {:.0f}% with a warning".format(path, *drafts.scores(weights)))
        print(f"  {EVERYDAY.name}: {count(weights, 'good')} of {len(rows)} good, {count(weights, None)} with no label")


if __name__ == "__main__":
    run(main)
