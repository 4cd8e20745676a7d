"""Splitting a document, plain or Markdown, into the sentences to rewrite and everything between them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from typing import NamedTuple

import regex
from markdown_it import MarkdownIt
from sentencex import get_sentence_boundaries

from paraform.text.protected import MARKUP

WRAP_WIDTH = 50  # no one wraps text narrower, so a shorter line was ended on purpose
FRAGMENT_WORDS = 3  # up to this many words without a stop are a greeting, a label or a signature

_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_LINE = regex.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_FRONT_MATTER = regex.compile(r"---\r?\n\w+:.*?\n---[ \t]*(?:\r?\n|\Z)", regex.DOTALL)
_BULLET = regex.compile(r"(?:\[[ xX]\]|[•◦▪‣–]|\(?[a-z\d]\))[ \t]+")  # those that Markdown does not know
_STOPPED = regex.compile(r"(?r)[.?!…][\"'”’)\]*_]*\Z")
_APOSTROPHE = regex.compile(r"(?<=\w)['’](?=\w)|(?<=s)['’](?= \p{Ll})")
_INNER_STOP = regex.compile(r"(?<=\b(?:Ms|[Aa]pprox))\.")  # abbreviations that the splitter does not know


class Segment(NamedTuple):
    text: str
    is_sentence: bool


def _paragraphs(text: str) -> Iterator[list[tuple[int, int]]]:
    """For each paragraph, where the prose of each of its lines starts and ends."""
    front = _FRONT_MATTER.match(text)
    skipped = front.end() if front else int(text.startswith("\ufeff"))
    lines = _LINE.findall(text[skipped:])
    offsets = list(accumulate(map(len, lines), initial=skipped))
    tokens = _BLOCKS.parse(text[skipped:])
    for opener, token in zip(tokens, tokens[1:], strict=False):
        if opener.type != "paragraph_open" or not token.map or not token.content:
            continue
        first = token.map[0]
        opening = token.content.partition("\n")[0].strip()
        while not lines[first].replace("\0", "\ufffd").rstrip().endswith(opening):  # a line of, say, no-break spaces
            first += 1
        spans = []
        for number, content in enumerate(token.content.split("\n"), first):
            end = offsets[number] + len(lines[number].rstrip())
            spans.append((end - len(content.strip()), end))
        yield spans


def _passages(text: str, lines: list[tuple[int, int]]) -> Iterator[list[tuple[int, int]]]:
    """A paragraph's lines, in runs that were only wrapped."""
    run: list[tuple[int, int]] = []
    for start, end in lines:
        bullet = _BULLET.match(text, start, end)
        if run:
            left, right = run[-1]
            line = text[left:right]
            wrapped = text[start : start + 1].islower() and not _STOPPED.search(line)
            wrapped = wrapped or len(line) + len(text[start:end].partition(" ")[0]) >= WRAP_WIDTH
            if bullet or not wrapped or line.endswith(":") or text.startswith(("  \n", "  \r", "\\"), right):
                yield run
                run = []
        run.append((bullet.end() if bullet else start, end - (end > start and text[end - 1] == "\\")))
    yield run


def _sentences(text: str, lines: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    offset = lines[0][0]
    ends = [offset, *(end for _, end in lines)]
    prose = "".join(" " * (start - last) + text[start:end] for last, (start, end) in zip(ends, lines, strict=False))
    # The splitter would break inside code, and takes two apostrophes for a quotation, which it never breaks.
    masked = MARKUP.sub(lambda match: "X" * len(match[0]), prose)
    masked = regex.sub(r"[\s\p{Cs}]", " ", _INNER_STOP.sub("x", _APOSTROPHE.sub("x", masked)))
    for boundary in get_sentence_boundaries("en", masked):
        start, end = boundary["start_index"], boundary["end_index"]
        sentence = prose[start:end]
        start += len(sentence) - len(sentence.lstrip())
        if regex.search(r"\p{L}", MARKUP.sub("", sentence)):
            yield offset + start, offset + start + len(sentence.strip())


def mark_prose(lines: Iterable[str], batch: int = 1_000) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is in a paragraph: not blank, code, a heading or a table. Reads `batch` lines ahead."""
    stream = iter(lines)
    held: list[str] = []
    while True:
        more = list(islice(stream, max(batch, len(held))))
        held += more
        text = "".join(regex.sub(r"[\r\n]", " ", line) + "\n" for line in held)
        offsets = list(accumulate((len(line) + 1 for line in held), initial=0))
        prose = {bisect_left(offsets, end) - 1 for paragraph in _paragraphs(text) for _, end in paragraph}
        settled = len(held)
        if more:  # the last block may go on, so it is read again with what follows
            last = [token for token in _BLOCKS.parse(text) if token.map and not token.level][-1:]
            start, end = last[0].map if last and last[0].map else (settled, settled)
            settled = max(start, end - 2) if last and last[0].type == "paragraph_open" else start
        yield from ((line, number in prose) for number, line in enumerate(held[:settled]))
        if not more:
            return
        held = held[settled:]


def split_document(text: str) -> list[Segment]:
    """Segments whose texts add up to `text`. Sentences have no space around them, but may hold line breaks.

    Headings, tables, code, HTML, list and quote marks, and short fragments such as "Dear Ana," are not sentences.
    A text of one line is never taken for indented code, nor left alone for being short.
    """
    single = not regex.search(r"[\r\n]", text.strip())
    lead = len(text) - len(text.lstrip()) if single else 0
    body = text[lead:]
    segments, done = [], 0
    for paragraph in _paragraphs(body):
        for passage in _passages(body, paragraph):
            for start, end in _sentences(body, passage):
                sentence = body[start:end]
                if single or _STOPPED.search(sentence) or len(sentence.split()) > FRAGMENT_WORDS:
                    segments += [Segment(text[done : lead + start], False), Segment(sentence, True)]
                    done = lead + end
    return [segment for segment in [*segments, Segment(text[done:], False)] if segment.text]
