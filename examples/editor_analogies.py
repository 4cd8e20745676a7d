"""Sentence analogies: apply the edit from x1 to x2 to y1, and look for y2 among the first outputs.

For each word analogy w1 : w2 :: w3 : w4, x1 and x2 differ by w1 and w2, and y1 and y2 by w3 and w4, if function
words and order are ignored.
"""

import random
from argparse import ArgumentParser
from collections import defaultdict
from typing import NamedTuple

import evaluate
import numpy as np
import torch
from rapidfuzz.distance import Levenshtein

from paraform.data.lines import read_lines
from paraform.data.neighbours import Sentence
from paraform.data.neighbours_corpus import read_corpus
from paraform.data.vectors import read_vectors
from paraform.data_collators.neural_editor import edit_sets
from paraform.loading import load_checkpoint
from paraform.metrics import metric_path
from paraform.pipelines.editor import Editor, EditRequest
from paraform.pipelines.editor_search import Edit, EditSearch
from paraform.text.tags import is_content
from paraform.text.tokenizer import Vocabulary
from paraform_cli.errors import run
from paraform_cli.options import add_file_options, at_least, file_options

TOP = 10
Frames = dict[frozenset[str], list[Sentence]]  # the sentences that hold some word, by their other content words


class Question(NamedTuple):
    words: tuple[str, ...]
    example: tuple[Sentence, Sentence]
    asked: tuple[Sentence, Sentence]


def read_analogies(path: str, encoding: str) -> dict[str, list[tuple[str, ...]]]:
    categories: dict[str, list[tuple[str, ...]]] = defaultdict(list)
    name = "all"
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.startswith(":"):
            name = line[1:].strip()
        elif len(words := tuple(line.lower().split())) == 4:
            categories[name].append(words)
        elif words:
            raise ValueError(f"{path}, line {number}: expected four words, or `: CATEGORY`.")
    return categories


def closest_pairs(first: Frames, second: Frames, exact: bool) -> list[tuple[Sentence, Sentence]]:
    """Many pairs differ in words that no edit could foretell, so only those that differ least are kept."""
    pairs = [(x, y) for rest in first if rest in second for x in first[rest][:30] for y in second[rest][:30]]
    distances = [Levenshtein.distance(*pair) for pair in pairs]
    least = 1 if exact else min(distances, default=0)
    return [pair for pair, distance in zip(pairs, distances, strict=True) if distance == least]


def mine_questions(
    corpus: list[Sentence], analogies: dict[str, list[tuple[str, ...]]], limit: int, exact: bool = False
) -> dict[str, list[Question]]:
    """At most `limit` for a category, and one for each word analogy."""
    wanted = {word for rows in analogies.values() for row in rows for word in row}
    frames: dict[str, Frames] = defaultdict(dict)
    for sentence in dict.fromkeys(corpus):
        content = frozenset(filter(is_content, sentence))
        for word in content & wanted if len(content) > 1 else ():
            frames[word].setdefault(content - {word}, []).append(sentence)
    swaps = {swap for rows in analogies.values() for row in rows for swap in (row[:2], row[2:])}
    pairs = {swap: closest_pairs(frames[swap[0]], frames[swap[1]], exact) for swap in swaps}
    rng, questions = random.Random(0), {}
    for name, rows in analogies.items():
        if rows := [row for row in rows if pairs[row[:2]] and pairs[row[2:]]]:
            rows = rng.sample(rows, min(limit, len(rows)))
            questions[name] = [Question(row, rng.choice(pairs[row[:2]]), rng.choice(pairs[row[2:]])) for row in rows]
    if not questions:
        raise ValueError("No two sentences of the corpus differ by the words of an analogy.")
    return questions


def glove_answers(vectors: dict[str, np.ndarray], analogies: list[tuple[str, ...]]) -> list[list[str]]:
    """The words nearest to w2 - w1 + w3, other than those three."""
    words, table = list(vectors), np.stack(list(vectors.values()))
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    rows, answers = dict(zip(words, table, strict=True)), []
    for a, b, c, _ in analogies:
        order = (table @ (rows[a] - rows[b] - rows[c])).argsort() if {a, b, c} <= rows.keys() else []
        answers.append([words[place] for place in order[: TOP + 3] if words[place] not in (a, b, c)][:TOP])
    return answers


def main() -> None:
    arguments = ArgumentParser(description=__doc__)
    add = arguments.add_argument
    add("--model", default="neural-editor")
    add("--corpus", action="append", required=True, help="sentences to mine; may be repeated")
    add("--analogies", required=True, help="word analogies, in the format of Mikolov et al.'s questions-words.txt")
    add("--glove", required=True)
    add("--limit", type=at_least(1, int), default=100, help="questions for each category")
    add("--exact", action="store_true", help="only sentences that differ in nothing but the one word")
    add("--device")
    add_file_options(arguments)
    args = arguments.parse_args()

    corpus = [sentence for path in args.corpus for sentence in read_corpus(path, file_options(args))]
    categories = mine_questions(corpus, read_analogies(args.analogies, args.encoding), args.limit, args.exact)
    questions = [question for rows in categories.values() for question in rows]
    model, tokenizer = load_checkpoint(args.model, "neural-editor", args.device)
    search = EditSearch(model, Vocabulary(tokenizer))
    search.unprompted = []
    vectors = {
        "edit vector": [search.vector(*edit_sets(*question.example)) for question in questions],
        "random edit": list(search.draw(len(questions), None, torch.Generator().manual_seed(0))),
    }
    answers, columns = [" ".join(question.asked[1]) for question in questions], {}
    for name, rows in vectors.items():
        found = search.decode([Edit(q.asked[0], vector) for q, vector in zip(questions, rows, strict=True)], TOP)
        columns[name] = [[" ".join(beam.words) for beam in beams] for beams in found], answers
    requests = [EditRequest(" ".join(q.asked[0]), analogy=[" ".join(side) for side in q.example]) for q in questions]
    results = Editor(model, tokenizer).run(requests, n=TOP)
    columns["edit --analogy"] = [[edited.text for edited in result.candidates] for result in results], answers
    words = [question.words for question in questions]
    columns["GloVe, words alone"] = glove_answers(read_vectors(args.glove, args.encoding), words), [w[3] for w in words]

    metric, spans, start = evaluate.load(metric_path("analogy_hits")), {}, 0
    for name, rows in categories.items():
        spans[name] = slice(start, start := start + len(rows))
    print(f"| category (top 1 / top 10, %) | questions | {' | '.join(columns)} |\n" + "|---" * (len(columns) + 2) + "|")
    for name, span in (spans | {"all": slice(None)}).items():
        hits = [metric.compute(predictions=found[span], references=right[span]) for found, right in columns.values()]
        print(f"| {name} | {len(questions[span])} |", *(f"{hit['top1']:.0f} / {hit['top10']:.0f} |" for hit in hits))


if __name__ == "__main__":
    run(main)
