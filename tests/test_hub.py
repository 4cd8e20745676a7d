import io
import json
import re
import shutil
import zipfile
from collections import Counter

import pytest
import torch
from huggingface_hub import ModelCard, SpaceCard
from stand_in_hub import Repo, User, serve
from transformers import AutoModel

import paraform
from paraform.hub.cards import GENERATED, Data, Record, Score, card_text, write_card
from paraform.hub.publishing import publish
from paraform.loading import SHIPPED
from paraform.text.tokenizer import train_tokenizer

TINY = {"embedding_size": 10, "hidden_size": 16}
CONFIGS = {
    "paper": lambda **sizes: paraform.VGVAEConfig.from_preset("paper", **TINY, **sizes),
    "pointer": lambda **sizes: paraform.VGVAEConfig.from_preset("pointer-small", **TINY, **sizes),
    "editor": lambda **sizes: paraform.NeuralEditorConfig.from_preset("copy", **TINY, **sizes),
    "parser": lambda **sizes: paraform.ParserConfig(tags=["NN", "VB"], **TINY, **sizes),
}
RECORD = Record(
    command="accelerate launch examples/train.py --train-file /home/ada/secret/pairs.tsv",
    compute="12 steps on one core.",
    data=[Data("pairs.tsv", "3 rows", "CC0")],
    scores=[Score("dev set", "BLEU", 12.5)],
)
BEHAVIOUR = """
import torch
from transformers import AutoModel, AutoTokenizer

model = AutoModel.from_pretrained({name!r}, trust_remote_code={trust})
tokenizer = AutoTokenizer.from_pretrained({name!r}, trust_remote_code={trust})
ids = tokenizer("The Zoë train left late.", return_tensors="pt").input_ids
torch.manual_seed(0)
if hasattr(model, "parse"):
    print(model.parse(ids), model(ids).logits.tolist())
else:
    form = dict(exemplar_input_ids=ids.flip(1)[:, :3]) if model.config.model_type == "vgvae" else dict()
    found = model.generate(ids, num_beams=2, return_dict_in_generate=True, **form)
    print(tokenizer.decode(found.sequences[0]), found.sequences_scores.tolist())
"""


@pytest.fixture(scope="module")
def hub():
    with serve() as server:
        yield server


@pytest.fixture(scope="module")
def author(hub, tmp_path_factory):
    with User(hub, tmp_path_factory.mktemp("author"), has_paraform=True) as user:
        user.python("import paraform")
        yield user


@pytest.fixture(scope="module")
def stranger(hub, tmp_path_factory):
    with User(hub, tmp_path_factory.mktemp("stranger"), has_paraform=False) as user:
        yield user


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    root = tmp_path_factory.mktemp("saved")
    tokenizer, num_words = train_tokenizer(Counter(["the", "train", "left", "late", "soup", "was", "cold", "."]), 1000)
    for kind, config in CONFIGS.items():
        AutoModel.from_config(config(vocab_size=len(tokenizer), num_words=num_words)).save_pretrained(root / kind)
        tokenizer.save_pretrained(root / kind)
        RECORD.write(root / kind)
    return root


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved / "pointer", tmp_path / "mine")


def behaviour(name, trust):
    return BEHAVIOUR.format(name=str(name), trust=trust)


def snippet(card):
    return re.search(r"```python\n(.*?)```", card, re.DOTALL)[1]


@pytest.mark.parametrize("kind", CONFIGS)
def test_a_checkpoint_loads_and_is_saved_again_without_the_package(kind, saved, author, stranger, tmp_path):
    first, second = shutil.copytree(saved / kind, tmp_path / "a"), str(tmp_path / "b")
    expected = author.python(behaviour(first, None))
    save = f"model.save_pretrained({second!r}); tokenizer.save_pretrained({second!r})"
    assert stranger.python(behaviour(first, True) + save) == expected
    shutil.rmtree(first)
    assert stranger.python(behaviour(second, True)) == expected
    assert author.python(behaviour(second, None)) == expected
    assert json.loads((tmp_path / "b/config.json").read_text())["format_version"] == 1


def test_the_stranger_has_no_paraform(stranger):
    with pytest.raises(ImportError):
        stranger.python("import paraform.loading")


@pytest.mark.parametrize("kind", CONFIGS)
def test_a_published_model_lands_in_one_commit_and_its_card_runs(kind, saved, hub, author, stranger):
    assert author.paraform("publish", saved / kind, f"ada/{kind}")[:2] == (0, f"{hub.url}/ada/{kind}\n")
    repo = hub.repos[f"ada/{kind}"]
    assert (repo.commits, repo.private) == (1, False)
    assert stranger.python(behaviour(f"ada/{kind}", True)) == author.python(behaviour(saved / kind, None))
    assert stranger.python(snippet(repo.files["README.md"].decode())).strip()


@pytest.mark.parametrize(
    "push",
    ["model.push_to_hub('ada/{0}')", "model.save_pretrained('{0}', push_to_hub=True, repo_id='ada/{0}')"],
)
def test_the_stock_pushes_carry_the_code(push, saved, author, stranger):
    name = re.match(r"model\.(\w+)", push)[1]
    push = f"{push.format(name)}; tokenizer.push_to_hub('ada/{name}')"
    expected = author.python(behaviour(saved / "editor", None) + push)
    assert stranger.python(behaviour(f"ada/{name}", True)) == expected


def test_paraform_loads_a_hub_id_and_names_one_that_is_missing(saved, hub, author):
    author.paraform("publish", saved / "parser", "bare-name")
    assert "ada/bare-name" in snippet(hub.repos["ada/bare-name"].files["README.md"].decode())
    assert "model.safetensors" in author.paraform("publish", "ada/bare-name", "ada/copy", "--dry-run")[1]
    status, _, error = author.paraform("publish", "ada/absent", "ada/copy")
    assert status == 1 and "ada/absent" in error and "ada/copy" not in hub.repos


def test_the_card_has_metadata_and_no_folders(folder):
    card = ModelCard(card_text(folder, "ada/mine"))
    assert [(score.metric_name, score.metric_value) for score in card.data.eval_results] == [("BLEU", 12.5)]
    assert "| pairs.tsv | 3 rows | CC0 |" in card.text and RECORD.compute in card.text and "## Limits" in card.text
    assert "--train-file pairs.tsv" in card.text and "secret" not in card.text


@pytest.mark.parametrize("name", [name for name in SHIPPED if name != "rewriter"])
def test_a_shipped_card_runs_and_its_model_loads_in_full_precision(name, capsys):
    scope = {}
    with open(f"{paraform.checkpoint_path(name)}/README.md", encoding="utf-8") as card:
        exec(snippet(card.read()), scope)
    assert capsys.readouterr().out.strip() and scope["model"].dtype == torch.float32


def test_half_precision_weights_load_in_full_precision_unless_asked(folder):
    AutoModel.from_pretrained(folder).half().save_pretrained(folder)
    assert AutoModel.from_pretrained(folder).dtype == torch.float32
    assert AutoModel.from_pretrained(folder, dtype=torch.float16).dtype == torch.float16


def test_an_edited_card_is_kept_and_private_files_stay_behind(folder, hub, author):
    write_card(folder, "mine")
    edited = (folder / "README.md").read_text().replace(GENERATED, "My own words.")
    (folder / "README.md").write_text(edited)
    for name in ("optimizer.bin", "pairs.tsv", "notes.py"):
        (folder / name).write_text("secret")
    author.paraform("publish", folder, "ada/edited", "--private")
    repo = hub.repos["ada/edited"]
    assert repo.private and repo.files["README.md"].decode() == edited
    assert not [name for name, content in repo.files.items() if b"secret" in content and name != "README.md"]


def test_a_dry_run_lists_what_a_push_sends(folder, hub, author):
    status, listing, _ = author.paraform("publish", folder, "ada/dry", "--dry-run")
    assert status == 0 and "ada/dry" not in hub.repos
    author.paraform("publish", folder, "ada/dry")
    sizes = {name: int(size.replace(",", "")) for size, name in map(str.split, listing.splitlines())}
    assert sizes == {name: len(content) for name, content in hub.repos["ada/dry"].files.items()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ada/refused"], "refused the push to ada/refused (403: You have read access only)"),
        (["ada/dropped"], "connection to the Hub failed"),
        (["ada/public", "--private"], "already exists and is public"),
        (["a/b/c"], "cannot name a repository"),
    ],
)
def test_a_failed_push_says_why_and_changes_nothing(arguments, message, folder, hub, author):
    hub.repos["ada/public"] = Repo()
    status, out, error = author.paraform("publish", folder, *arguments)
    assert (status, out) == (1, "") and message in error and "Traceback" not in error
    assert not hub.repos.get(arguments[0], Repo()).files


def test_a_missing_token_is_named(folder, author):
    author.python("import os; del os.environ['HF_TOKEN']")
    status, _, error = author.paraform("publish", folder, "ada/no-token")
    author.python("import os; os.environ['HF_TOKEN'] = 'hf_stand_in'")
    assert status == 1 and "hf auth login" in error


def test_damaged_weights_make_no_repository(folder, hub, author):
    weights = folder / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    status, _, error = author.paraform("publish", folder, "ada/damaged")
    assert status == 1 and "damaged" in error and "ada/damaged" not in hub.repos


def test_an_adapter_is_published_with_its_base_named(hub, author, tmp_path):
    assert author.paraform("publish", "rewriter", "ada/rewriter")[0] == 0
    files = hub.repos["ada/rewriter"].files
    config = json.loads(files["adapter_config.json"])
    assert ModelCard(files["README.md"].decode()).data.base_model == config["base_model_name_or_path"]
    assert "adapter_model.safetensors" in files
    (tmp_path / "adapter_config.json").write_text(json.dumps(config | {"base_model_name_or_path": str(tmp_path)}))
    with pytest.raises(ValueError, match="not a Hub id"):
        publish(tmp_path, "ada/local-base", dry_run=True)


def test_the_demo_is_published_with_its_wheel(hub, author):
    assert author.paraform("publish", "demo", "ada/demo")[1] == f"{hub.url}/spaces/ada/demo\n"
    repo = hub.repos["spaces/ada/demo"]
    header = SpaceCard(repo.files["README.md"].decode()).data
    assert (repo.sdk, header.sdk, repo.commits) == ("gradio", "gradio", 1) and header.app_file in repo.files
    assert re.search("^transformers", repo.files["requirements.txt"].decode(), re.MULTILINE)
    [wheel] = [content for name, content in repo.files.items() if name.endswith(".whl")]
    inside = set(zipfile.ZipFile(io.BytesIO(wheel)).namelist())
    assert {"paraform/space/demo.py", "paraform/checkpoints/vgvae/model.safetensors", "paraform/py.typed"} <= inside


def test_the_published_metric_loads_with_evaluate(hub, author, stranger):
    author.paraform("publish", "tree_edit", "ada/tree_edit")
    files = hub.repos["spaces/ada/tree_edit"].files
    assert float(re.search(r"'tree_edit': ([\d.]+)", author.python(snippet(files["README.md"].decode())))[1]) > 0
    with pytest.raises(ImportError, match="Install the wheel from this Space"):
        stranger.python(files["tree_edit.py"].decode())


@pytest.mark.download
def test_the_rewriters_card_runs(capsys):
    with open(f"{paraform.checkpoint_path('rewriter')}/README.md", encoding="utf-8") as card:
        exec(snippet(card.read()), {})
    assert "rain" in capsys.readouterr().out
