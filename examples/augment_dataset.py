"""Add paraphrases to a labelled dataset. Each keeps its row's other columns, and those with a warning are left out."""

from argparse import ArgumentParser
from typing import Any

from datasets import Dataset, concatenate_datasets
from transformers import pipeline

import paraform  # noqa: F401  (registers the pipeline)
from paraform_cli.errors import run


def augment(dataset: Dataset, column: str = "text", n: int = 2) -> Dataset:
    """The rows of `dataset`, and then up to `n` paraphrases of each. Augment a training split, never a test split."""
    paraphrase = pipeline("paraphrase")  # type: ignore[call-overload]  # its hints list only the stock tasks
    rows, texts = [], []
    for row, candidates in enumerate(paraphrase(dataset[column], n=n)):
        for candidate in candidates:
            if not candidate["warnings"]:
                rows.append(row)
                texts.append(candidate["text"])

    def rewrite(_: dict[str, Any], index: int) -> dict[str, str]:
        return {column: texts[index]}

    return concatenate_datasets([dataset, dataset.select(rows).map(rewrite, with_indices=True)])


def main() -> None:
    ArgumentParser(description=__doc__).parse_args()
    reviews = Dataset.from_list(
        [
            {"text": "The waiter forgot our order twice.", "label": "negative"},
            {"text": "We came back because the bread is wonderful.", "label": "positive"},
            {"text": "If you like quiet rooms, you will love this hotel.", "label": "positive"},
        ]
    ).class_encode_column("label")
    for row in augment(reviews):
        print(reviews.features["label"].int2str(row["label"]), row["text"], sep="\t")


if __name__ == "__main__":
    run(main)
