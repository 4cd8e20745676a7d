"""The faults that users of such tools report, on the shipped model."""

import math
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from paraform import Paraphraser, Request
from paraform.modeling.generation import SearchOptions
from paraform.pipelines import paraphraser as module
from paraform.pipelines import pools
from paraform.pipelines.ranking import UNCHANGED
from paraform.pipelines.writers import Draft, Task
from paraform.text.restore import Original
from paraform.text.words import folded_words

LONG = "When the old ferry that had served the island for years finally broke down, " * 3 + "we all went home."


@pytest.fixture(scope="module")
def paraphraser():
    return Paraphraser.from_pretrained()


@pytest.fixture
def drafting(paraphraser, monkeypatch):
    """Makes the model write the given texts, each less likely than the last."""

    def set_drafts(*texts):
        drafts = [Draft(folded_words(text), -0.1 - 0.01 * place) for place, text in enumerate(texts)]
        monkeypatch.setattr(paraphraser._writer, "write", lambda tasks, _: [drafts] * len(tasks))
        monkeypatch.setattr(paraphraser._writer, "rule_log_probability", -math.inf)

    return set_drafts


def texts(candidates):
    return [candidate.text for candidate in candidates]


def test_raw_text_comes_back_as_a_person_writes_it(paraphraser):
    [found] = paraphraser.paraphrase("Dr. Okafor didn't sign it.", like="Why did she leave?")
    assert "Dr. Okafor" in found.text and found.text[0].isupper()
    assert not any(gap in found.text for gap in (" n't", " ?", " ."))


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("Priya did not pay the $40 fee.", ["Priya", "$40"]),
        ("Update to 3.11.4 (today).", ["3.11.4"]),
        ("The U.K. won't tax McVitie's.", ["U.K.", "McVitie"]),
        ("Zoë’s café isn’t open", ["Zoë", "café"]),
        ("Titrate the buffer to pH 7.", ["itrate", "pH 7"]),
        ("Send the report to ana@example.org before 5:30.", ["ana@example.org", "5:30"]),
    ],
)
def test_names_numbers_and_unseen_words_survive(source, kept, paraphraser):
    for like in (None, "Is the old shop not ready?"):
        best = paraphraser.paraphrase(source, like)[0]
        assert all(word in best.text for word in kept), best
        assert "<" not in best.text and "▁" not in best.text


def test_a_listed_term_is_enforced_in_the_search(paraphraser):
    found = paraphraser.paraphrase("We bought a very big red car.", "It was sold.", keep=["very big", "absent"], n=3)
    assert all("very big" in text and "absent" not in text for text in texts(found))


def test_a_model_that_cannot_write_a_name_warns():
    [found] = Paraphraser.from_pretrained("vgvae-paper").paraphrase("Where is Okafor now?", "How can I find it?")
    assert any("Okafor" in warning for warning in found.warnings)


def test_each_exemplar_gives_its_form_and_none_of_its_topic(paraphraser):
    exemplars = ["Did the dog bark because it was hungry?", "Since you asked, I came."]
    question, fronted = paraphraser.paraphrase("We cancelled because it snowed.", exemplars)
    assert [question.exemplar, fronted.exemplar] == exemplars
    assert question.text.endswith("?") and fronted.text.index("snow") < fronted.text.index("cancel")
    assert not {"dog", "bark", "hungry", "asked", "came"} & set(folded_words(f"{question.text} {fronted.text}"))


def test_without_an_exemplar_there_are_several_statements(paraphraser):
    found = paraphraser.paraphrase("The train left late.")
    assert len(set(texts(found))) > 1 and "The train left late." not in texts(found)
    assert found[0].text.endswith(".")
    assert [candidate.score for candidate in found] == sorted((c.score for c in found), reverse=True)


def test_without_an_exemplar_a_sentence_that_no_rule_moves_is_reworded(paraphraser):
    [found] = paraphraser.paraphrase("The hotel is close to Euston.", n=1)
    assert (found.text, found.warnings) == ("The hotel is near Euston.", [])
    assert all(
        "close to" in text for text in texts(paraphraser.paraphrase("The hotel is close to it.", keep="close to"))
    )


def test_without_an_exemplar_another_article_or_inflection_is_no_paraphrase(paraphraser, drafting):
    drafting("a soup was cold .", "the soup was a cold .", "the soup is cold .", "cold was the soup .")
    assert texts(paraphraser.paraphrase("The soup was cold.")) == ["Cold was the soup."]


def test_a_template_is_followed_where_the_pool_has_nothing_like_it(paraphraser, tmp_path):
    pool = tmp_path / "pool.txt"
    pool.write_text("The dog barked.\n")
    source, template = "The clerk signed the form after lunch.", "(S (PP) (,) (NP) (VP) (.))"
    found = paraphraser.paraphrase(source, template=template, pool=pool, n=3)
    assert "After lunch, the clerk signed the form." in texts(found)


def test_the_copy_penalty_changes_the_drafts_but_not_their_scores(paraphraser, monkeypatch):
    source = Original("The old clerk moved the boxes to the cellar after lunch.")
    task = Task(source, folded_words("The dog chased a cat into the yard."), [], foreign=True)

    def drafts(penalty):
        monkeypatch.setattr(paraphraser._writer, "copy_penalty", penalty)
        [found] = paraphraser._writer.write([task], SearchOptions(num_beams=16, num_return_sequences=16))
        return {tuple(draft.words): draft.log_probability for draft in found}

    plain, steered = drafts(0.0), drafts(0.4)
    shared = plain.keys() & steered.keys()
    assert shared and plain.keys() != steered.keys()
    assert all(steered[words] == pytest.approx(plain[words], abs=1e-3) for words in shared)


def test_a_named_form(paraphraser):
    [found] = paraphraser.paraphrase("The board approved the plan.", form="passive")
    assert (found.text, found.warnings) == ("The plan was approved by the board.", [])


def test_a_template_finds_its_exemplar_in_a_pool_that_is_parsed_once(paraphraser, tmp_path, monkeypatch):
    pool = tmp_path / "pool.txt"
    pool.write_text("The dog barked.\n\nDid the cat sleep?\nIf it rains, we stay.\n")
    source = "We stay inside if it snows."
    assert paraphraser.paraphrase(source, template="(SQ (VBD) (NP) (VP) (.))", pool=pool)[0].exemplar.startswith("Did")
    monkeypatch.setattr(pools, "_parsed", None)
    found = paraphraser.paraphrase(source, template="(root (s (sbar ) (, ) (np-sbj ) (vp ) (. )))", pool=pool)
    assert found[0].exemplar == "If it rains, we stay."


def test_a_template_may_write_a_closing_quote_as_published_parses_do():
    assert str(pools.read_template('(S (VP ) ("" ))')) == "(ROOT (S (VP) ('')))"


def test_a_template_finds_its_exemplar_in_the_stock(paraphraser):
    [found] = paraphraser.paraphrase("The shop closes at noon.", template="(SQ (VBZ) (NP) (VP) (.))")
    assert found.exemplar.endswith("?") and found.text.endswith("?")


def test_copies_duplicates_and_new_profanity_are_dropped(paraphraser, drafting):
    drafting("it is not here", "it isn't here .", "it is damn not here .", "here it is not .", "here it is not !")
    assert texts(paraphraser.paraphrase("It is not here.", "Off we go.", n=5)) == ["Here it is not."]


def test_when_nothing_is_left_the_source_comes_back_with_a_warning(paraphraser, drafting):
    drafting("go home .")
    for n in (1, 2):
        [found] = paraphraser.paraphrase("Go home.", n=n)
        assert (found.text, found.warnings) == ("Go home.", [UNCHANGED])


def test_a_faithful_draft_outranks_a_likelier_one_that_loses_the_negation(paraphraser, drafting):
    drafting("the fee was paid by priya .", "the fee was not paid by priya .")
    best, other = paraphraser.paraphrase("Priya did not pay the fee.", "The door was shut by Ana.", n=2)
    assert (best.text, best.warnings) == ("The fee was not paid by Priya.", [])
    assert other.warnings


def test_an_unlikely_draft_is_flagged(paraphraser, drafting, monkeypatch):
    drafting("the train today left .")
    assert not paraphraser.paraphrase("The train left today.", "The bus then came.")[0].warnings
    monkeypatch.setattr(paraphraser._writer, "unsure_below", -0.05)
    assert "unsure" in paraphraser.paraphrase("The train left today.", "The bus then came.")[0].warnings[0]


def test_a_word_of_the_model_s_own_needs_more_confidence_than_a_reordering(paraphraser, drafting):
    drafting("the train left late .", "late , the train left .", "the train arrived late .")
    found = paraphraser.paraphrase("The train left late.", "The bus came early.", n=2)
    unsure = {candidate.text: any("unsure" in warning for warning in candidate.warnings) for candidate in found}
    assert unsure == {"Late, the train left.": False, "The train arrived late.": True}


def test_with_no_form_given_a_statement_stays_a_statement(paraphraser, drafting):
    drafting("was traffic heavy ?", "heavy was traffic .")
    assert texts(paraphraser.paraphrase("Traffic was heavy.")) == ["Heavy was traffic."]
    assert texts(paraphraser.paraphrase("Traffic was heavy.", form="question")) == ["Was traffic heavy?"]


def test_a_form_that_was_not_followed_is_flagged(paraphraser, drafting):
    drafting("the train departed late .")
    for wish in ({"like": "Did she leave?"}, {"form": "question"}):
        assert any("form" in warning for warning in paraphraser.paraphrase("The train left late.", **wish)[0].warnings)


def test_a_document_keeps_its_structure(paraphraser):
    text = "# Setup\n\nInstall PyTorch. Then restart.\n\n```\npip install torch\n```\n\n- The team wrote the guide.\n"
    lines = paraphraser.paraphrase(text)[0].text.split("\n")
    assert lines[:2] == ["# Setup", ""] and lines[3:8] == ["", "```", "pip install torch", "```", ""]
    assert "PyTorch" in lines[2] and lines[8].startswith("- ") and lines[8] != "- The team wrote the guide."


def test_a_sentence_that_the_model_is_unsure_of_stays_as_it_was_in_a_document(paraphraser):
    hard = "Further boosting stocks were economic data showing the income of Americans rose unexpectedly."
    alone = paraphraser.paraphrase(hard)[0]
    assert alone.text != hard and "The model is unsure of this wording." in alone.warnings
    best = paraphraser.paraphrase(f"The team wrote the guide. {hard}")[0]
    assert best.text.endswith(f". {hard}") and not best.text.startswith("The team wrote the guide.")
    assert best.warnings == ["Sentence 2: The model is unsure of every other wording, so this is the source."]


@pytest.mark.parametrize("options", [{}, {"temperature": 0.9, "seed": 3}])
def test_a_result_depends_on_neither_its_batch_nor_the_global_random_state(options, paraphraser):
    requests = [Request("Go home."), Request(LONG), Request(""), Request("Go home.", like=(LONG,))]
    states = torch.get_rng_state(), random.getstate()
    together = paraphraser.run(requests, **options)
    alone = [paraphraser.run([request], **options)[0] for request in requests]
    assert [texts(result.candidates) for result in together] == [texts(result.candidates) for result in alone]
    assert [bool(result.error) for result in together] == [False, False, True, False]
    assert torch.equal(torch.get_rng_state(), states[0]) and random.getstate() == states[1]


def test_threads_each_get_their_own_answer(paraphraser):
    sources = [f"The clerk moved {number} boxes on Monday." for number in range(2, 8)]
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(paraphraser.paraphrase, sources)) == list(map(paraphraser.paraphrase, sources))


@pytest.mark.parametrize("text", ["two  gaps\there ", "well -- and then : " * 30, "?!", "缓冲液 🙂"])
def test_odd_text_gets_an_answer(text, paraphraser):
    assert all(texts(paraphraser.paraphrase(text, "He may get hurt.")))
    assert all(texts(paraphraser.paraphrase(text, n=1)))


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "sentence is empty"),
        ("   ", {}, "sentence is empty"),
        (None, {}, "must be text"),
        ("word " * 600, {}, "limit is 200"),
        ("Go.", {"like": " "}, "exemplar is empty"),
        ("Go.", {"form": "sonnet"}, "sonnet"),
        ("Go.", {"template": "(S (NP) (VP"}, "never closed"),
        ("Go.", {"template": "(S (NOUN) (VP))"}, "NOUN"),
        ("Go.", {"template": "(S " * 300 + ")" * 300}, "levels deep"),
        ("Go.", {"n": module.MAX_CANDIDATES + 1}, "n must be"),
        ("Go.", {"temperature": -1}, "temperature"),
    ],
)
def test_bad_input_names_its_cause(text, options, cause, paraphraser):
    with pytest.raises(ValueError, match=cause):
        paraphraser.paraphrase(text, **options)


def test_a_wrong_model_is_named():
    with pytest.raises(ValueError, match="vgave"):
        Paraphraser.from_pretrained("vgave")
    with pytest.raises(ValueError, match="parser is a"):
        Paraphraser.from_pretrained("parser")


def test_an_exemplars_plural_does_not_spread(paraphraser, drafting):
    drafting("the requests were sent .", "the request was sent .")
    best, other = paraphraser.paraphrase("Someone sent the request.", "The towels were changed.", n=2)
    assert best.text == "The request was sent."
    assert any("plural" in warning for warning in other.warnings)
