"""How smooth random walks are, from files of editor_generations.py.

The paper had people rate each step. The stand-in here is the Jaccard distance between the two sentences' words.
"""

import json
from argparse import ArgumentParser
from itertools import pairwise
from pathlib import Path
from statistics import mean

from paraform.data.neighbours import jaccard_distance
from paraform_cli.errors import run

KINDS = ("repeats", "small steps", "jumps")
JUMP = 0.7


def step_kind(before: list[str], after: list[str]) -> str:
    return "repeats" if before == after else "jumps" if jaccard_distance(before, after) > JUMP else "small steps"


def plot(path: str, shares: dict[str, list[float]]) -> None:
    from matplotlib.figure import Figure

    figure = Figure((7, 1 + 0.28 * len(shares)), layout="constrained")
    axes = figure.subplots()
    for place, (kind, colour) in enumerate(zip(KINDS, ("silver", "tab:blue", "tab:orange"), strict=True)):
        before = [sum(row[:place]) for row in shares.values()]
        axes.barh(list(shares), [row[place] for row in shares.values()], left=before, label=kind, color=colour)
    axes.set(xlabel="% of steps", xlim=(0, 100))
    axes.invert_yaxis()
    figure.legend(loc="outside upper center", ncols=len(KINDS))
    figure.savefig(path, dpi=90)


def main() -> None:
    arguments = ArgumentParser(description=__doc__)
    arguments.add_argument("files", nargs="+", type=Path)
    arguments.add_argument("--plot", help="an image to write")
    args = arguments.parse_args()
    shares = {}
    print(f"| model | mean step | {' | '.join(f'{kind}, %' for kind in KINDS)} |\n|---|---|---|---|---|")
    for path in args.files:
        for setting, walks in json.loads(path.read_text(encoding="utf-8"))["walks"].items():
            steps = [step for walk in walks for step in pairwise(map(str.split, walk))]
            name = f"{path.name.partition('.')[0]}, {setting}"
            shares[name] = [100 * mean(step_kind(*step) == kind for step in steps) for kind in KINDS]
            size = mean(jaccard_distance(*step) for step in steps)
            print(f"| {name} | {size:.2f} |", *(f"{share:.0f} |" for share in shares[name]))
    if args.plot:
        plot(args.plot, shares)


if __name__ == "__main__":
    run(main)
