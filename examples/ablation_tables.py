"""The figures of Chen et al. (2019), and Markdown tables that set a run of ablate_vgvae.py beside them."""

from statistics import fmean

Results = dict[str, list[dict[str, float]]]  # for each row, the scores of each seed

GENERATION = {
    "bleu": "BLEU",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL_paper": "ROUGE-L",
    "meteor_nltk": "METEOR",
    "st_reference": "ST",
}
VARIABLES = {
    "y_sts": "STS, y",
    "z_sts": "STS, z",
    "y_f1": "F1, y",
    "y_tag_accuracy": "tags, y",
    "z_f1": "F1, z",
    "z_tag_accuracy": "tags, z",
}
# For each preset or baseline: its name, and the paper's figures for GENERATION and for VARIABLES.
PAPER: dict[str, tuple[str, tuple[float | None, ...]]] = {
    "source": ("return the source", (18.5, 50.6, 23.2, 47.7, 28.8, 12.0)),
    "exemplar": ("return the exemplar", (3.3, 24.4, 7.5, 29.1, 12.1, 5.9)),
    "random": ("random neighbour", (None,) * 8 + (19.2, 12.9) * 2),
    "best": ("best neighbour", (None,) * 8 + (71.1, 62.3) * 2),
    "plain": ("VGVAE", (3.5, 24.8, 7.3, 29.7, 12.6, 10.6, 64.8, 14.5, 20.7, 24.9, 25.9, 28.8)),
    "wpl": ("+ WPL", (4.5, 26.5, 8.2, 31.5, 13.3, 10.0, 65.2, 10.5, 21.2, 25.3, 31.1, 33.3)),
    "lc": ("+ LC", (3.3, 24.0, 7.2, 29.4, 12.5, 9.1, 67.2, 29.0, 21.6, 25.5, 29.0, 32.4)),
    "lc-wpl": ("+ LC + WPL", (5.9, 29.1, 10.2, 33.0, 14.5, 9.0, 67.9, 8.5, 18.9, 23.5, 31.2, 33.5)),
    "wn": ("+ WN", (13.0, 43.2, 20.2, 47.0, 23.8, 6.8, 71.1, 10.2, 20.6, 18.1, 28.4, 30.4)),
    "wn-wpl": ("+ WN + WPL", (13.2, 43.4, 20.3, 47.0, 23.9, 6.7, 72.9, 9.8, 20.0, 24.6, 43.7, 40.8)),
    "paper": ("+ LC + WN + WPL", (13.6, 44.7, 21.0, 48.3, 24.8, 6.7, 74.3, 7.4, 20.3, 24.8, 43.7, 40.9)),
    "no-prl": ("without PRL", (2.0, 23.4, 4.3, 26.4, 11.3, 11.8)),
    "wpl-hidden": ("WPL on the decoder's states", (3.6, 24.9, 7.3, 29.7, 12.6, 10.5)),
    "wpl-encoder": ("WPL on the encoder's embeddings", (3.9, 26.1, 7.8, 31.0, 12.9, 10.2)),
    "wpl-decoder": ("WPL on the decoder's embeddings", (4.1, 26.3, 8.1, 31.3, 13.1, 10.1)),
    "single-lc": ("+ single LC + WN + WPL", (12.9, 44.2, 20.3, 47.4, 24.1, 6.9)),
    "init": ("+ WPL, INIT", (3.5, 22.7, 6.0, 24.9, 9.8, 11.5)),
    "concat": ("+ WPL, CONCAT", (4.0, 23.9, 6.6, 27.9, 11.2, 10.9)),
    "swap": ("+ WPL, SWAP", (4.3, 25.6, 7.5, 30.4, 12.5, 10.5)),
}
PRESETS = list(PAPER)[4:]
_TABLES = {
    "Tables 1, 2, 3, 7 and 9": (GENERATION, ["source", "exemplar", *PRESETS]),
    "Tables 4 and 5": (VARIABLES, ["random", "best", *PRESETS[:7]]),
}


def _row(preset: str, metrics: list[str], seeds: list[dict[str, float]]) -> list[str]:
    name, figures = PAPER[preset]
    published = dict(zip([*GENERATION, *VARIABLES], figures, strict=False))
    cells = [
        f"{fmean(seed[metric] for seed in seeds):.1f} ({published[metric]})" if metric in seeds[0] else ""
        for metric in metrics
    ]
    return [name, str(len(seeds)) if preset in PRESETS else "", *cells]


def _noise(metrics: list[str], repeated: list[list[dict[str, float]]]) -> list[str]:
    def gap(metric: str) -> str:
        scores = [[seed[metric] for seed in seeds if metric in seed] for seeds in repeated]
        return f"{max(max(row) - min(row) for row in scores):.1f}" if all(scores) else ""

    return ["widest gap between seeds", "", *map(gap, metrics)]


def format_tables(results: Results) -> str:
    """Each cell is our mean over seeds, with the paper's figure in brackets."""
    tables = []
    for title, (headings, presets) in _TABLES.items():
        metrics = list(headings)
        done = {name: results[name] for name in presets if name in results and headings.keys() & results[name][0]}
        rows = [_row(name, metrics, seeds) for name, seeds in done.items()]
        if repeated := [seeds for seeds in done.values() if len(seeds) > 1]:
            rows.append(_noise(metrics, repeated))
        if rows:
            rows = [[title, "seeds", *headings.values()], ["---"] * (2 + len(metrics)), *rows]
            tables.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    return "\n\n".join(tables)
