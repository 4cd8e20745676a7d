"""How often an everyday request is rewritten with its facts intact, and how well the warnings pick out bad outputs.

The requests are model-written, and the labels are model-labelled: `good` is grammatical and means the same, apart from
a change of mood that the exemplar asks for. `key_nouns` are separated by |, and include a name that opens the source.
A row with no `exemplar` leaves the form to the paraphraser.
"""

import json
import re
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path

from paraform.data.tables import Table
from paraform.pipelines.paraphraser import Paraphraser
from paraform.pipelines.parsing import load_parser
from paraform.pipelines.requests import Request
from paraform.text.rules import rewrites
from paraform.text.words import folded_words
from paraform_cli.errors import run

_WORD = re.compile(r"[$€£]?\w+(?:[.,@°]\w+)*%?")
_NUMBERS = frozenset("two three four five six seven eight nine ten".split())


def is_rewritten(source: str, output: str) -> bool:
    return _WORD.findall(source.lower()) != _WORD.findall(output.lower())


def lost_facts(source: str, output: str, key_nouns: list[str]) -> list[str]:
    """Names and numbers must stand exactly as written. This shares no code with the product's own checks."""
    words, written = _WORD.findall(source), set(_WORD.findall(output))
    exact = [word for word in words[1:] if word != word.lower() and word != "I"]
    exact += [word for word in words if re.search(r"\d", word)]
    loose = [*key_nouns, *(word for word in words if word.lower() in _NUMBERS)]
    singular = {word.lower().removesuffix("s") for word in written}
    return [word for word in exact if word not in written] + [
        word for word in loose if word.lower().removesuffix("s") not in singular
    ]


def is_by_rule(source: str, output: str) -> bool:
    [tree] = load_parser().parse([folded_words(source)])
    return any(words == folded_words(output) for _, words, _ in rewrites(tree))


def read_labels(path: Path) -> dict[tuple[str, str], str]:
    table, labels = Table(path, ["source", "output", "label"]), {}
    for row in table.complete_rows():
        if row.cells["label"] not in ("good", "bad"):
            raise ValueError(f"{table.where(row)}: The label must be good or bad, not {row.cells['label']!r}.")
        labels[row.cells["source"], row.cells["output"]] = row.cells["label"]
    return labels


def main() -> None:
    arguments = ArgumentParser(description=__doc__)
    arguments.add_argument("--model", default="vgvae")
    arguments.add_argument("--file", type=Path, default=Path(__file__).with_name("everyday.tsv"))
    arguments.add_argument("--labels", type=Path, help="source, output, label (default: FILE's name with _labels)")
    arguments.add_argument("--show", action="store_true", help="print each request, its output and its warnings")
    args = arguments.parse_args()
    path = args.labels or args.file.with_stem(args.file.stem + "_labels")
    labels = read_labels(path) if args.labels or path.exists() else {}
    rows = [row.cells for row in Table(args.file, ["source"], ["exemplar", "key_nouns"]).complete_rows()]
    if not rows:
        raise ValueError(f"{args.file} has no requests.")
    requests = [Request(row["source"], like=(row["exemplar"],) if row.get("exemplar") else ()) for row in rows]

    counts: Counter[str] = Counter()
    unlabelled = []
    for row, result in zip(rows, Paraphraser.from_pretrained(args.model).run(requests), strict=True):
        if result.error:
            raise ValueError(f"{row['source']}: {result.error}")
        source, best = row["source"], result.candidates[0]
        lost = lost_facts(source, best.text, [noun for noun in row.get("key_nouns", "").split("|") if noun])
        # The source handed back is no paraphrase, and it is left out of the warnings' rates.
        label = labels.get((source, best.text), "unlabelled") if is_rewritten(source, best.text) else "unchanged"
        counts.update([label, *[f"{label} warned"] * bool(best.warnings)])
        counts["intact"] += label != "unchanged" and not lost
        counts["by rule"] += is_by_rule(source, best.text)
        if label == "unlabelled":
            unlabelled.append(f"{source}\t{best.text}\t")
        if args.show:
            notes = [label, *(f"lost {word}" for word in lost), *best.warnings]
            print(f"{source}\n  like {row.get('exemplar', '')}\n  ->   {best.text}\n       {' | '.join(notes)}")
    if unlabelled and not args.show:
        print(f"Outputs with no label yet, to add to {path}:", *unlabelled, sep="\n")
    report: dict[str, object] = {"model": args.model, "requests": len(rows), "unchanged": counts["unchanged"]}
    report["rewritten_with_facts_kept"] = round(100 * counts["intact"] / len(rows), 1)
    report["a_rule_gives_the_same"] = counts["by rule"]
    report["unlabelled"] = len(unlabelled)
    if not unlabelled:
        report["grammatical_and_same_meaning"] = round(100 * counts["good"] / len(rows), 1)
        report |= {f"{label}_warned": f"{counts[f'{label} warned']} of {counts[label]}" for label in ("bad", "good")}
    print(json.dumps(report))


if __name__ == "__main__":
    run(main)
