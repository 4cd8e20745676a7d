"""Train the tagger and constituency parser on bracketed trees, and score it on a held-out twentieth of them."""

from collections import Counter
from pathlib import Path

from datasets import Dataset

from paraform.configuration.configuration_parser import ParserConfig
from paraform.data.treebank import split_treebank
from paraform.data.vectors import read_vectors
from paraform.data_collators.parser import ParserCollator, tree_row
from paraform.metrics.brackets import bracket_scores
from paraform.pipelines.parsing import Parser, load_parser
from paraform.text.tags import TAGS
from paraform.text.trees import Tree
from paraform.training.batches import Part
from paraform.training.building import build_model
from paraform.training.loop import Job, start, train
from paraform_cli.errors import run
from paraform_cli.training import add_model_arguments, training_arguments

SAMPLE = Path(__file__).parent / "samples" / "sample.trees"
LONGEST = 60


def score(parser: Parser, trees: list[Tree]) -> dict[str, float]:
    return bracket_scores(parser.parse([tree.words() for tree in trees]), trees)


def main() -> None:
    arguments = training_arguments(__doc__, "parser", batch_size=32, learning_rate=4e-3, default_epochs=40)
    arguments.add_argument("--train-file", action="append", help="bracketed trees; may be repeated")
    add_model_arguments(arguments, list(ParserConfig.presets), "default")
    args = arguments.parse_args()
    accelerator = start(args)

    split = split_treebank(args.train_file or [SAMPLE], args.encoding)
    trees = {name: [tree for tree in part if len(tree.words()) <= LONGEST] for name, part in split.items()}
    if not all(trees.values()):
        raise ValueError("There are too few trees to hold out a dev and a test set. Bring a hundred or more.")
    rows = [tree_row(tree) for tree in trees["train"]]
    label_counts = Counter(label for row in rows for label in row["labels"])
    labels = ["", *sorted(label for label, count in label_counts.items() if count >= 3)]

    def counts() -> Counter[str]:
        """The treebank's repeated words first, and then the vectors' words in their own order."""
        words = Counter(word for row in rows for word in row["words"])
        ranked = list(read_vectors(args.glove, args.encoding)) if args.glove else []
        scaled = Counter({word: count * len(ranked) + 1 for word, count in words.items() if count > 2 or not ranked})
        return scaled + Counter({word: len(ranked) - place for place, word in enumerate(ranked)})

    model, vocabulary = build_model(args, ParserConfig, counts, lambda _: {"tags": TAGS, "span_labels": labels})
    for word, index in vocabulary.ids.items():
        model.endings[index] = vocabulary.spell(word)[-1]

    parser = Parser(model, vocabulary.tokenizer)
    collator = ParserCollator(vocabulary, model.config.span_labels)
    parts = [Part("trees", Dataset.from_list(rows))]
    job = Job(model, vocabulary.tokenizer, parts, collator, lambda: score(parser, trees["dev"])["f1"], "labelled F1")
    train(args, job, accelerator)
    if accelerator.is_main_process:
        print(f"{len(trees['test'])} test trees:", score(load_parser(Path(args.output_dir)), trees["test"]))


if __name__ == "__main__":
    run(main)
