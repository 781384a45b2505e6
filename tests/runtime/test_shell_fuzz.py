"""Seeded random text: the parser may refuse it, but never crash, hang or take more than linear work."""

import random
import sys
from contextlib import suppress

import pytest

from hookctl.runtime.shell import ParseError, nodes, parse, walk

SYNTAX = r"""
    if then elif else fi for in do done while case esac function time ! [[ ]] { } ( ) (( )) ; ;; & && || | <
    > >> << <<- <<< 2>&1 <( $( $(( ${ $' ' " ` \ # $ $a ${a:- ${a% ${a[ ] $@ $1 = a= a=( f() f E eval sh -c
    sudo xargs -I{} {} find -exec cd echo printf cat read trap set -- * ~ {a,b} {1..3} , %s a a é ²
"""
FRAGMENTS = [*SYNTAX.split(), "\n", "\r\n", "\t", "\0", "\ufffc"]


def random_texts(seed, count, fragments=FRAGMENTS):
    chance = random.Random(seed)
    for _ in range(count):
        pieces = chance.choices(fragments, k=chance.randint(1, 10))
        yield "".join(piece + chance.choice(["", " ", " "]) for piece in pieces)


@pytest.mark.parametrize("seed", range(3))
def test_random_text_is_parsed_or_refused(seed):
    parsed = 0
    for text in random_texts(seed, 8000):
        with suppress(ParseError):
            assert all(0 <= node.start <= node.end <= len(text) for node in nodes(parse(text))), text
            walk(text, uncalled=True)
            parsed += 1
    assert parsed > 500


def steps(text):
    """How many lines of Python a walk runs: a measure of work that a busy machine does not change."""
    count = 0

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        with suppress(ParseError):
            walk(text)
    finally:
        sys.settrace(previous)
    return count


@pytest.mark.parametrize(
    "unit",
    [
        "a ",
        "a;",
        "a|",
        "a&&",
        "$(a)",
        '"$a"',
        "`a`",
        "\\\\",
        "{a,b}",
        "a[",
        "((a) );",
        "cd a;",
        "a=$a.;",
        "a <<E\nE\n",
    ],
)
def test_work_grows_linearly(unit):
    assert steps(unit * 400 + "a") < 4.6 * steps(unit * 100 + "a")
