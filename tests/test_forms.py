import pytest

from paraform.text.forms import FORMS, has_form
from paraform_cli.form_names import FORM_NAMES


def test_the_command_lists_the_forms_that_can_be_checked():
    assert sorted(FORM_NAMES) == sorted(FORMS)


@pytest.mark.parametrize(
    "tagged, expected",
    [
        ("owls/NNS hunt/VBP mice/NNS ./.", "active statement"),
        ("mice/NNS are/VBP often/RB hunted/VBN ./.", "passive statement"),
        ("were/VBD the/DT mice/NNS caught/VBN ?/.", "passive question"),
        ("owls/NNS hunt/VBP mice/NNS ?/.", "active"),
        ("if/IN it/PRP is/VBZ fed/VBN ,/, it/PRP sleeps/VBZ ./.", "active statement clause-first"),
        ("it/PRP sleeps/VBZ if/IN we/PRP sing/VBP ./.", "active statement clause-last"),
        ("after/IN dark/NN ,/, owls/NNS hunt/VBP ./.", "active statement phrase-first"),
        ("owls/NNS hunt/VBP after/IN dark/NN ./.", "active statement phrase-last"),
        ("we/PRP sang/VBD ,/, so/RB it/PRP slept/VBD ./.", "active statement compound"),
        ("it/PRP was/VBD ann/NNP who/WP sang/VBD ./.", "active statement cleft"),
        ("ann/NNP said/VBD owls/NNS hunt/VBP ./.", "active statement speech-first"),
        ("owls/NNS hunt/VBP ,/, ann/NNP said/VBD ./.", "active statement speech-last"),
        ("do/VBP you/PRP know/VB who/WP sang/VBD ?/.", "active question indirect"),
        ("owls/NNS", ""),
    ],
)
def test_a_sentence_has_its_forms_and_no_others(tagged, expected):
    words, tags = zip(*(token.split("/") for token in tagged.split()), strict=True)
    assert {name for name in FORMS if has_form(name, words, tags)} == set(expected.split())


def test_an_unknown_form_is_refused_with_the_known_ones():
    with pytest.raises(ValueError, match="'pasive'.*passive, active"):
        has_form("pasive", [], [])
