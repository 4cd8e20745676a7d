"""The files of a Space: the demo, or the tree-edit metric. Each carries the wheel that it installs."""

from importlib.resources import files
from pathlib import Path

from huggingface_hub import SpaceCard

from paraform.hub.wheels import dependencies, write_wheel

SPACES = ("demo", "tree_edit")

# evaluate answers a missing `import paraform` with advice to install that name from PyPI, where it is not ours.
_METRIC_MODULE = '''"""paraform's tree-edit metric, for `evaluate.load`."""

import importlib
import importlib.util

if importlib.util.find_spec("paraform") is None:
    raise ImportError("This metric needs paraform's parser. Install the wheel from this Space:\\n{install}")

TreeEdit = importlib.import_module("paraform.metrics.tree_edit").TreeEdit
'''
_METRIC_CARD = """# Syntactic tree edit distance

The mean Zhang-Shasha distance between the constituency trees of predictions and references, with the words removed:
ST in Chen et al. (2019). Lower is closer. English only. The trees come from paraform's small parser, so compare
scores only with others from the same parser.

The metric needs paraform, whose wheel is in this Space:

```
{install}
```

```python
import evaluate

metric = evaluate.load("{repo_id}")
print(metric.compute(predictions=["The train left late."], references=["Did the train leave?"]))
```
"""


def _install_command(repo_id: str, wheel: Path) -> str:
    return f"hf download {repo_id} {wheel.name} --repo-type space --local-dir . && pip install {wheel.name}"


def stage_space(name: str, repo_id: str, stage: Path) -> None:
    source = files("paraform.space")
    texts = {file: (source / file).read_text(encoding="utf-8") for file in ("README.md", "app.py", "requirements.txt")}
    wheel = write_wheel(stage)
    texts["requirements.txt"] += "".join(f"{line}\n" for line in dependencies())
    if name == "tree_edit":
        install = _install_command(repo_id, wheel)
        header = SpaceCard(texts["README.md"]).data
        header["title"], header["tags"] = "Tree edit distance", ["evaluate", "metric"]
        header["short_description"] = "How far apart two sentences' syntax is"
        texts["README.md"] = f"---\n{header.to_yaml()}\n---\n\n" + _METRIC_CARD.format(install=install, repo_id=repo_id)
        texts["app.py"] = texts["app.py"].replace('"paraform.space.demo"', '"paraform.space.metric"')
        texts[f"{repo_id.rpartition('/')[2]}.py"] = _METRIC_MODULE.format(install=install)  # where evaluate looks
    for file, text in texts.items():
        (stage / file).write_text(text, encoding="utf-8")
