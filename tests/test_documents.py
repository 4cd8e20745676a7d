import random

import pytest

from paraform.text.documents import mark_prose, split_document

CASES = [
    ("# Setup\n\nInstall PyTorch. Then restart.", ["Install PyTorch.", "Then restart."]),
    ("Title of it all\n=====\n\nIt works.\n", ["It works."]),
    ("Dr. Okafor paid $4.50 in the U.K. on Monday. Fine!", ["Dr. Okafor paid $4.50 in the U.K. on Monday.", "Fine!"]),
    ("Ask Ms. Alvarez. It took approx. 20 ms. Why?", ["Ask Ms. Alvarez.", "It took approx. 20 ms.", "Why?"]),
    (
        "It's Tom's. The dogs' bowls are dry. Zoë’s 😀 isn’t.",
        ["It's Tom's.", "The dogs' bowls are dry.", "Zoë’s 😀 isn’t."],
    ),
    (
        "- Buy milk. Go home.\n  1. Call us.\n- [x] Pay it.\n• Eat it.",
        ["Buy milk.", "Go home.", "Call us.", "Pay it.", "Eat it."],
    ),
    ("> It was\n> late. We left.\n", ["It was\n> late.", "We left."]),
    ("Run it.\n\n```\nx = 1. Not prose.\n\nStill code.\n```\n\n    Also code.\n\nDone.", ["Run it.", "Done."]),
    ("| Name | Note |\n|---|---|\n| A | It is fine. |\n\nSee above.", ["See above."]),
    ("---\ntitle: It is a page.\n\ntags: none\n---\nIt works.", ["It works."]),
    ("<div>\nIt is HTML.\n</div>\n\n![A cat. A dog.](a.png)\n\nUse `a. B` now.", ["Use `a. B` now."]),
    ("The line was\r\nwrapped here. Next one.\r\n", ["The line was\r\nwrapped here.", "Next one."]),
    (
        "The board met on a wet afternoon last week and asked\nPriya to resign.",
        ["The board met on a wet afternoon last week and asked\nPriya to resign."],
    ),
    ("Hi Tom,\nThe report is late.\n\nBest,\nAna", ["The report is late."]),
    ("roses are red today  \nviolets are blue today", ["roses are red today", "violets are blue today"]),
    ("\ufeff# Notes\nIt works.", ["It works."]),
    ("     Go home ", ["Go home"]),
    ("", []),
    (" \n\t\n", []),
]


@pytest.mark.parametrize(("text", "sentences"), CASES)
def test_sentences_are_found_and_nothing_is_lost(text, sentences):
    segments = split_document(text)
    assert [segment.text for segment in segments if segment.is_sentence] == sentences
    assert "".join(segment.text for segment in segments) == text


@pytest.mark.parametrize("batch", [2, 3, 1000])
def test_lines_of_prose_are_marked(batch):
    lines = "# Setup|One.|Two.|Three.||```|code||more code|```|- Four.|  Five.||End.||    code".split("|")
    marked = list(mark_prose(lines, batch))
    assert [line for line, _ in marked] == lines
    assert [line for line, prose in marked if prose] == ["One.", "Two.", "Three.", "- Four.", "  Five.", "End."]


def test_marking_reads_only_a_little_ahead():
    lines = iter(["It works."] * 10_000)
    assert next(mark_prose(lines, 10)) == ("It works.", True)
    assert len(list(lines)) > 9_900


def test_any_text_adds_up():
    chance = random.Random(0)
    parts = [
        *"\n\n\n\r\t\0\xa0\x0c\x1c\u2028\\\"'`é😀|\ud800",
        "  ",
        "> ",
        "- ",
        "1. ",
        "# ",
        "```",
        "We left. ",
        "go on",
        "[a]: b",
    ]
    for _ in range(2000):
        text = "".join(chance.choices(parts, k=chance.randint(1, 20)))
        segments = split_document(text)
        assert "".join(segment.text for segment in segments) == text
        assert all(segment.text == segment.text.strip() for segment in segments if segment.is_sentence), repr(text)
