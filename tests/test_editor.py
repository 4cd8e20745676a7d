"""`Editor`, `paraform edit` and `paraform sample`, on the shipped weights."""

import json
import random
from pathlib import Path

import pytest
import torch

from paraform.pipelines.editor import Editor, EditRequest
from paraform.pipelines.editor_random import count_words, stammers
from paraform.pipelines.editor_wording import Wording
from paraform.text.words import folded_words
from paraform_cli.main import main

SAMPLE = Path(__file__).parents[1] / "examples" / "samples" / "sentences.txt"


@pytest.fixture(scope="module")
def editor():
    return Editor.from_pretrained(device="cpu")


def command(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main(arguments)
    return stopped.value.code or 0, *capsys.readouterr()


@pytest.mark.parametrize(
    ("text", "insert", "delete", "present", "absent"),
    [
        ("the soup was cold .", "very", (), ["very", "soup", "cold"], []),
        ("Priya did not pay the $40 fee.", "late", (), ["Priya", "$40", "late"], []),
        ("Titrate the buffer to pH 7.", "Tris", (), ["Titrate", "pH 7", "Tris"], []),
        ("Zoë’s café isn’t open", (), "not", ["Zoë’s café", "open"], ["n’t", "not"]),
        ("He can't swim.", (), "not", ["can", "swim"], ["'t", "not"]),
        ("The U.K. won't tax McVitie's.", "Cadbury", "McVitie", ["U.K.", "Cadbury"], ["McVitie"]),
        ("Tea, of course, is free.", (), "of course", ["Tea is free"], [","]),
        ("They sell milk, tea and juice.", (), "tea", ["milk and juice"], [","]),
        ("They sell milk, tea and juice.", (), "juice", ["milk and tea"], [",", "juice"]),
        ("I didn't like the cake.", (), "not", ["like the cake"], ["n't"]),
        ("She likes jazz.", "not", (), ["does not like"], ["likes"]),
        ("This dog is old.", "dogs", "dog", ["These dogs are"], []),
        ("It is very very old.", (), "very", ["old"], ["very"]),
        ("We met at the station.", "in the park", "at the station", ["in the park"], ["station"]),
    ],
)
def test_words_go_in_and_out_and_the_rest_survives(editor, text, insert, delete, present, absent):
    for edited in editor.edit(text, insert, delete, n=2):
        assert all(part.lower() in edited.text.lower() for part in present), edited.text
        assert not any(part in edited.text for part in absent), edited.text


def test_a_second_item_gets_its_and(editor):
    assert editor.edit("She bought apples.", "oranges")[0].text == "She bought apples and oranges."


def test_a_replacement_takes_the_place_of_the_old_word(editor):
    assert editor.edit("Their sushi is always fresh.", "rarely", "always")[0].text == "Their sushi is rarely fresh."


def test_random_edits_do_not_stammer():
    assert stammers(("clean", "and", "clean"), ("clean",))
    assert not stammers(("the", "very", "very", "old", "old", "the"), ("old", "old"))


def test_a_word_that_is_there_already_is_inserted_again(editor):
    assert editor.edit("The soup was very cold.", "very")[0].text.lower().count("very") == 2


def test_a_long_sentence_keeps_every_word(editor):
    names = [f"item{n}" for n in range(40)]
    words = folded_words(editor.edit(f"We packed {', '.join(names)}.", delete="item7")[0].text)
    assert [word for word in words if word.startswith("item")] == names[:7] + names[8:]


def test_an_edit_that_was_not_carried_out_is_a_fault():
    wording = Wording(("it", "was", "cold"), (("hot",),), (("cold",),))
    assert wording.faults(("it", "was", "cold")) == ["'hot' was not inserted.", "'cold' was not deleted."]
    assert wording.changes(("it", "was", "hot")) == 0
    assert wording.changes(("it", "was", "not", "hot")) is None


def test_an_edit_that_cannot_read_well_has_a_warning(editor):
    assert editor.edit("The soup was cold.", insert="of whom the and")[0].warnings
    assert not editor.edit("The soup was cold.", insert="very")[0].warnings


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("  ", {}, "is empty"),
        (None, {}, "must be text"),
        ("word " * 600, {}, "limit is 200"),
        ("The soup was cold.", {"delete": "tea"}, "'tea': it is not in the sentence"),
        ("Go.", {"delete": "go"}, "no words"),
        ("Go home.", {"insert": "home", "delete": "home"}, "both"),
        ("Go home.", {"insert": [" "]}, "insert is empty"),
        ("Go home.", {"insert": "now", "size": 0.5}, "leave out"),
        ("Go home.", {"analogy": "one text"}, "two sentences"),
        ("Go home.", {"analogy": ("It is.", "it is .")}, "no edit"),
        ("Go home.", {"size": 2}, "size must be"),
        ("Go home.", {"n": 0}, "n must be"),
        ("Go home.", {"temperature": float("nan")}, "temperature must be"),
    ],
)
def test_bad_requests_say_why(editor, text, options, message):
    with pytest.raises(ValueError, match=message):
        editor.edit(text, **options)


def test_a_batch_gives_what_single_calls_give_and_keeps_bad_rows(editor):
    long = "We walked to the old harbour and watched the boats come in until the sun went down behind the hills."
    requests = [EditRequest("Go home.", "now"), EditRequest(""), EditRequest(long, (), "old"), EditRequest("I ate it.")]
    results = editor.run(requests, seed=2)
    assert [bool(result.error) for result in results] == [False, True, False, False]
    for place in (0, 2, 3):
        request = requests[place]
        [alone] = editor.edit(request.source, request.insert, request.delete, seed=2)
        assert results[place].candidates[0].text == alone.text


@pytest.mark.parametrize(
    ("before", "after", "text", "word"),
    [
        ("It was good.", "It was very good.", "The room was small.", "very"),
        ("The food is good.", "The food was good.", "She sings in a choir.", "sang"),
        ("This is a good place.", "This is the best place.", "It is a cheap hotel.", "cheapest"),
        ("I like it.", "I do not like it.", "The room is clean.", "not"),
        ("I saw the dog.", "I saw the dogs.", "We ate the sandwich.", "sandwiches"),
    ],
)
def test_an_analogy_carries_a_word_or_an_inflection_over(editor, before, after, text, word):
    assert word in folded_words(editor.edit(text, analogy=(before, after))[0].text)


def test_random_edits_follow_the_seed_keep_names_and_leave_global_state(editor):
    text = "Dr. Okafor paid $40 for a very good lunch."
    torch_state, state = torch.get_rng_state(), random.getstate()
    first, again, other = (editor.edit(text, n=3, seed=seed, temperature=0.7) for seed in (3, 3, 4))
    assert first == again != other
    assert all("Okafor" in edited.text and "$40" in edited.text and edited.text != text for edited in first)
    assert torch.equal(torch_state, torch.get_rng_state()) and state == random.getstate()


def test_a_larger_size_changes_more_words(editor):
    texts = SAMPLE.read_text(encoding="utf-8").splitlines()[::20]

    def changed(size):
        results = [editor.edit(text, size=size, seed=seed)[0] for seed, text in enumerate(texts)]
        return sum(len({*folded_words(found.text)} ^ {*folded_words(found.prototype)}) for found in results)

    assert changed(0.1) < changed(0.9)


def test_profanity_and_placeholders_come_only_from_the_input(editor):
    editor._search.unprompted.append("was")
    try:
        assert not any("was" in folded_words(e.text) for e in editor.edit("The soup is cold.", n=30, temperature=1))
        assert "was" in editor.edit("The soup was cold.", "very")[0].text
    finally:
        editor._search.unprompted.pop()


def test_walks_move_and_can_be_steered(editor):
    text = "The waiter was friendly and the food came out quickly."
    path = editor.walk(text, 3)
    assert [step.prototype for step in path] == [text, path[0].text, path[1].text]
    assert len({text, *(step.text for step in path)}) == 4
    last = editor.walk(text, 3, keyword="Szechuan", max_words=6)[-1]
    assert "Szechuan" in last.text and count_words(folded_words(last.text)) <= 6


def test_samples_are_new_and_follow_the_seed(editor):
    corpus = SAMPLE.read_text(encoding="utf-8").splitlines()
    samples = editor.sample(corpus, 30, seed=1)
    assert samples[:5] == editor.sample(SAMPLE, 5, seed=1) != editor.sample(corpus, 5, seed=2)
    assert len({sample.text for sample in samples} - set(corpus)) == 30
    assert {sample.prototype for sample in samples} <= set(corpus)


def test_the_edit_command(capsys):
    status, out, _ = command(capsys, "edit", "The soup was cold.", "--insert", "very", "--json")
    assert status == 0 and "very" in json.loads(out)["candidates"][0]["text"]
    assert len(command(capsys, "edit", "The soup was cold.", "--steps", "2")[1].splitlines()) == 2
    status, out, err = command(capsys, "edit", "The soup was cold.", "--delete", "tea")
    assert (status, out) == (1, "") and "not in the sentence" in err
    assert command(capsys, "edit", "Go home.", "--keyword", "now")[0] == 2


def test_the_sample_command(capsys, tmp_path):
    corpus = tmp_path / "corpus.csv"
    corpus.write_text('id,Line\r\n1,"The café was small, but warm."\r\n', encoding="utf-16")
    reading = ["--corpus", str(corpus), "--encoding", "utf-16", "--column", "text=Line"]
    status, out, _ = command(capsys, "sample", *reading, "-n", "2", "--json")
    assert [json.loads(line)["prototype"] for line in out.splitlines()] == ["The café was small, but warm."] * 2
    (tmp_path / "empty.txt").write_text("\n")
    status, out, err = command(capsys, "sample", "--corpus", str(tmp_path / "empty.txt"))
    assert (status, out) == (1, "") and "is empty" in err
