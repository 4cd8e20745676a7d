import evaluate
import numpy as np
import pytest
import sacrebleu
from rouge_score.rouge_scorer import RougeScorer
from scipy import stats

from paraform import metric_path
from paraform.metrics.bootstrap import Bootstrap, interval, p_value

NAMES = ["bleu", "self_bleu", "rouge", "meteor_nltk", "tree_edit"]
RAW = ["Dr. Okafor didn't sign the forms (today).", '"We walked home," she said.', "Why did the trains leave so late?"]
PENN = [
    "dr. okafor did n't sign the forms -lrb- today -rrb- .",
    "`` we walked home , '' she said .",
    "why did the trains leave so late ?",
]
OUTPUTS = ["the dog did sign the form today .", "she said that we were walking home .", "why did the trains stop ?"]
REFERENCES = ["the dog did sign all the forms .", "we walked home , she said .", "why did the trains leave so late ?"]


@pytest.fixture(scope="module")
def metrics(tmp_path_factory):
    return {name: evaluate.load(metric_path(name), cache_dir=str(tmp_path_factory.mktemp(name))) for name in NAMES}


def everything(metrics, predictions, references):
    combined = evaluate.combine(list(metrics.values()))
    return combined.compute(predictions=predictions, references=references, sources=references)


def test_bleu_and_rouge_equal_their_libraries(metrics):
    found = everything(metrics, OUTPUTS, REFERENCES)
    expected = sacrebleu.corpus_bleu(OUTPUTS, [REFERENCES], tokenize="none").score
    assert found["bleu"] == found["self_bleu"] == pytest.approx(expected)
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    for name in scorer.rouge_types:
        expected = np.mean([scores[name].fmeasure for scores in map(scorer.score, REFERENCES, OUTPUTS)])
        assert found[name] == pytest.approx(100 * expected)


def test_the_fields_rouge_l_and_meteor_follow_their_formulas(metrics):
    found = everything(metrics, ["cats chase mice"], ["big cats often chased grey mice"])
    recall = 0.5 ** (1 / 1.2)
    assert found["rougeL_paper"] == pytest.approx(100 * 2 * recall / (1 + recall))
    assert found["meteor_nltk"] == pytest.approx(100 * 0.5 / (0.85 + 0.15 * 0.5) * (1 - 0.6))  # 3 chunks of 3 matches


def test_raw_and_tokenised_text_score_the_same(metrics):
    assert everything(metrics, RAW, REFERENCES) == everything(metrics, PENN, REFERENCES)
    same = everything(metrics, RAW, PENN)
    assert (same["bleu"], same["rouge2"], same["tree_edit"]) == pytest.approx((100, 100, 0))


def test_an_empty_output_scores_zero_and_is_far_from_any_tree(metrics):
    found = everything(metrics, [""], ["The train left late."])
    assert [found[name] for name in ("bleu", "self_bleu", "rouge1", "rougeL_paper", "meteor_nltk")] == [0] * 5
    assert found["tree_edit"] >= 5


def test_signatures_say_which_meteor_and_which_trees(metrics):
    found = everything(metrics, OUTPUTS, REFERENCES)
    assert all("tok:penn" in found[f"{name}_signature"] for name in NAMES)
    assert "meteor:nltk" in found["meteor_nltk_signature"] and "trees:parser-" in found["tree_edit_signature"]
    given = metrics["tree_edit"].compute(predictions=["(S (NP) (VP))"], references=["(S (NP) (VP (VB)) (.))"])
    assert given["tree_edit"] == 2 and given["signature"].endswith("trees:given")


def test_rows_may_be_added_singly_or_with_lists_of_one_reference(metrics):
    combined = evaluate.combine([metrics["bleu"], metrics["self_bleu"]])
    for output, reference in zip(OUTPUTS, REFERENCES, strict=True):
        combined.add(prediction=output, reference=[reference], sources=output)
    found = combined.compute()
    assert found["bleu"] == metrics["bleu"].compute(predictions=OUTPUTS, references=REFERENCES)["bleu"]
    assert found["self_bleu"] == pytest.approx(100)


@pytest.mark.parametrize(
    ("predictions", "references", "message"),
    [
        (["a"], ["a", "b"], "1 predictions and 2 references"),
        (["a", None], ["a", "b"], "predictions, row 2"),
        (["a"], [["a", "b"]], "references, row 1"),
        ("ab", "ab", "a list of texts"),
        ([], [], "no predictions"),
        (["a", "b"], ["a", "(S (NP (NN b))"], "references, row 2: Malformed tree"),
        (["word " * 600], ["a"], "predictions, row 1: .*limit is 200"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing_behind(metrics, predictions, references, message):
    with pytest.raises(ValueError, match=message):
        metrics["tree_edit"].compute(predictions=predictions, references=references)
    assert metrics["tree_edit"].compute(predictions=["Go."], references=["Go."])["tree_edit_distances"] == [0]


def test_an_unknown_metric_is_named():
    with pytest.raises(ValueError, match="'base'.*tree_edit"):
        metric_path("base")


def resampled_means(values, pieces):
    bootstrap = Bootstrap((), 4000, seed=0)
    for piece in np.array_split(values, pieces):
        bootstrap.add(piece)
    return np.divide(*bootstrap.totals())


def test_the_bootstrap_agrees_with_the_t_test_however_rows_are_split():
    values = np.random.default_rng(0).normal(0.1, 1, 400)
    means, expected = resampled_means(values, 1), stats.ttest_1samp(values, 0)
    assert means == pytest.approx(resampled_means(values, 7))
    assert interval(means) == pytest.approx(list(expected.confidence_interval()), abs=0.01)
    assert p_value(means) == pytest.approx(expected.pvalue, abs=0.02)
