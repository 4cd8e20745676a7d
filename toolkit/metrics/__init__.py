"""`evaluate` modules, and the scores behind them."""

import re
from pathlib import Path

_DEFINES_METRIC = re.compile(r"^class \w+\(.*Metric\):", re.MULTILINE)


def metric_path(name: str) -> str:
    """The file of a metric that ships with paraform, for `evaluate.load`."""
    files = sorted(file for file in Path(__file__).parent.glob("*.py") if file.stem != "base")
    metrics = {file.stem: file for file in files if _DEFINES_METRIC.search(file.read_text(encoding="utf-8"))}
    if name not in metrics:
        raise ValueError(f"No metric named {name!r} ships with paraform. These do: {', '.join(metrics)}.")
    return str(metrics[name])
