import re
from html import unescape
from xml.etree import ElementTree

import pytest

from paraform.space import answers, drawing
from paraform.text.trees import read_tree
from paraform_cli.main import main

MARKUP = 'The <script>alert("x")</script> tag was <b>bold</b>.'


def results(html):
    return [unescape(re.sub("</?mark>", "", text)) for text in re.findall('<p class="result">(.*?)</p>', html)]


@pytest.mark.parametrize(
    ("text", "other", "expected"),
    [
        ("The soup was very cold.", "the soup was cold .", "The soup was <mark>very</mark> cold."),
        ("Tom & Ann <left>", "Tom & Ann", "Tom &amp; Ann <mark>&lt;left&gt;</mark>"),
        ("It isn’t  open.", "It isn't open.", "It isn’t  open."),
    ],
)
def test_changed_words_are_marked(text, other, expected):
    assert drawing.marked(text, other) == expected


def test_a_tree_is_drawn_with_its_words_in_order_and_parents_above():
    figure = ElementTree.fromstring(drawing.tree_figure(read_tree("(S (NP (DT A) (NN <b>)) (VP (VBD ran)))"), "x & y"))
    at = {label.text: (int(label.get("x")), int(label.get("y"))) for label in figure.iter("text")}
    assert at["A"][0] < at["NP"][0] < at["<b>"][0] < at["ran"][0] == at["VP"][0]
    assert at["S"][1] < at["NP"][1] < at["DT"][1] < at["A"][1]
    assert len(list(figure.iter("path"))) == 5


def test_a_paraphrase_comes_with_two_trees_for_each_exemplar():
    text, like = "We cancelled because it snowed.", ["Why did she leave?", "Since you asked, I came."]
    html = answers.paraphrase(text, "\n\n".join(like), [], "vgvae")
    assert results(html) == [found.text for found in answers.paraphraser("vgvae").paraphrase(text, like)]
    assert html.count("<svg") == 4


@pytest.mark.parametrize(
    ("answer", "arguments"),
    [
        (answers.paraphrase, (MARKUP, MARKUP, [], "vgvae")),
        (answers.paraphrase, ("Go home.", "", ["<script>"], "vgvae")),
        (answers.edit, (MARKUP, "<b>", "")),
        (answers.edit, ("Go home.", "", "<script>")),
        (answers.walk, (MARKUP, 2, 0)),
    ],
)
def test_markup_is_escaped_in_results_and_messages(answer, arguments):
    html = answer(*arguments)
    assert "&lt;" in html and "<script" not in html and "<b>" not in html


@pytest.mark.parametrize(
    ("answer", "arguments", "message"),
    [
        (answers.paraphrase, ("word " * 61, "", [], "vgvae"), "too long"),
        (answers.paraphrase, ("Go.", "x" * 401, [], "vgvae"), "exemplar is too long"),
        (answers.paraphrase, ("Go.", "Why?\n" * 7, [], "vgvae"), "6 exemplars"),
        (answers.paraphrase, (" ", "", [], "vgvae"), "empty"),
        (answers.paraphrase, ("Go.", "", [], "runs/mine"), "Choose a model"),
        (answers.edit, ("Go.", " ", ""), "Give a word"),
        (answers.analogy, ("Go.", "It is.", ""), "empty"),
        (answers.walk, ("Go.", 11, 0), "1 to 10 steps"),
    ],
)
def test_bad_input_gets_a_message(answer, arguments, message):
    assert re.fullmatch(f'<p class="problem" role="alert">.*{message}.*</p>', answer(*arguments))


def test_an_amount_is_inserted_whole():
    assert all(
        "$1,200" in text and "only" in text.lower() for text in results(answers.edit("I paid.", "$1,200, only", ""))
    )


def test_without_gradio_the_command_names_the_extra(monkeypatch, capsys):
    monkeypatch.setattr("paraform_cli.demo.find_spec", lambda name: None)
    with pytest.raises(SystemExit, match="1"):
        main(["demo"])
    assert "[demo]" in capsys.readouterr().err
