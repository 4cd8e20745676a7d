"""How often `edit --insert/--delete` gives a right sentence, and how new and how quick `sample` is.

The requests and their right answers are model-written. Several words or answers are separated by |.
"""

import json
import time
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path

import evaluate

from paraform.data.tables import Table, read_sentences
from paraform.metrics import metric_path
from paraform.pipelines.editor import Editor, EditRequest
from paraform.pipelines.editor_wording import Wording
from paraform.text.words import folded_words
from paraform_cli.errors import run


def items(cell: str) -> list[str]:
    return cell.split("|") if cell else []


def score_requests(editor: Editor, path: Path) -> dict[str, object]:
    rows = [row.cells for row in Table(path, ["domain", "source", "answers"], ["insert", "delete"]).complete_rows()]
    edits = [(items(row["insert"]), items(row["delete"])) for row in rows]
    began = time.process_time()
    results = editor.run(EditRequest(row["source"], *edit) for row, edit in zip(rows, edits, strict=True))
    seconds = time.process_time() - began
    counts: dict[str, Counter[str]] = {row["domain"]: Counter() for row in rows}
    for row, edit, result in zip(rows, edits, results, strict=True):
        [best] = result.candidates
        phrases = [tuple(tuple(folded_words(text)) for text in side) for side in edit]
        done = not Wording(tuple(folded_words(row["source"])), *phrases).faults(tuple(folded_words(best.text)))
        right = best.text in items(row["answers"])
        warned = {"right, with a warning" if right else "wrong, with a warning": bool(best.warnings)}
        counts[row["domain"]].update(
            {"requests": 1, "carried out": +done, "right": +right, **{k: +v for k, v in warned.items()}}
        )
        if not right or best.warnings:
            print(f"{'right' if right else 'wrong'}: {row['source']} {edit} -> {best.text}", *best.warnings)
    return {**counts, "requests per CPU-second": round(len(rows) / seconds, 1)}


def score_samples(editor: Editor, path: str) -> dict[str, float]:
    corpus = list(read_sentences(path))
    began = time.process_time()
    samples = [sample.text for sample in editor.sample(corpus, 1000)]
    rate = len(samples) / (time.process_time() - began)
    scores = evaluate.load(metric_path("diversity")).compute(predictions=samples[:200], corpus=corpus)
    return {"of 200, % distinct and not in the corpus": scores["novel"], "samples per CPU-second": round(rate)}


def main() -> None:
    arguments = ArgumentParser(description=__doc__)
    arguments.add_argument("--model", default="neural-editor")
    arguments.add_argument("--split", choices=["dev", "test"], default="test")
    arguments.add_argument("--corpus", help="also sample from these sentences")
    args = arguments.parse_args()
    editor = Editor.from_pretrained(args.model, device="cpu")
    report = score_requests(editor, Path(__file__).with_name(f"edit_requests_{args.split}.tsv"))
    print(json.dumps(report | (score_samples(editor, args.corpus) if args.corpus else {}), indent=2))


if __name__ == "__main__":
    run(main)
