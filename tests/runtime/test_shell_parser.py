import pytest

from hookctl.runtime.shell import (
    Compound,
    ParseError,
    Redirect,
    Simple,
    Text,
    TooDeep,
    Variable,
    nodes,
    parse,
    unwrap,
)


def simple_commands(text):
    return [text[node.start : node.end] for node in nodes(parse(text)) if isinstance(node, Simple)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a 1; b 2 & c | d && ! e || f # g", ["a 1", "b 2", "c", "d", "e", "f"]),
        ("A=1 a >x 2>&1 \\\n y\n\nb", ["A=1 a >x 2>&1 \\\n y", "b"]),
        ("if a; then b; elif c; then d; else e; fi >x", list("abcde")),
        (
            "while a; do b; done; until c\ndo d\ndone; for x in y; do e; done; for x do f; done",
            list("abcdef"),
        ),
        ("case $x in (a|b) c;; d) ;; *) e;& f) g\nesac", list("ceg")),
        ("f() { a; }; function g { b; }; h () (c)", list("abc")),
        ("[[ $(a) =~ ^(x|y)$ && b < c ]] && (( $(d) > 1 ))", list("ad")),
        ("[[ $(a) =~ (^|[ ;&])x ]]; b", list("ab")),
        ("((a) ; (b)); time { c; }; time d", ["a", "b", "c", "time d"]),
        ('a "$(b "$(c)")" `d` <(e) ${x:-$(f)}', ['a "$(b "$(c)")" `d` <(e) ${x:-$(f)}', 'b "$(c)"', *"cdef"]),
        ("a $(case x in x) b;; esac)", ["a $(case x in x) b;; esac)", "b"]),
        ("a <<A <<-'B' | b\n$(c)\nA\n\t$(no)\n\tB\nd", ["a <<A <<-'B'", "c", "b", "d"]),
        ("x=$(a <<'E'\n) it's\nE\n); b", ["x=$(a <<'E'\n) it's\nE\n)", "a <<'E'", "b"]),
        ("a done fi } b#c", ["a done fi } b#c"]),
        ("\ufeffif a; then\r\n  b <<E\r\nx\r\nE\r\nfi\r\n", ["a", "b <<E"]),
    ],
)
def test_simple_commands_are_found_with_their_offsets(text, expected):
    assert simple_commands(text) == expected


def test_a_word_keeps_its_quoting_and_variables():
    text = r"""a'b'"c $D"\e${F:-g}$'\n'"""
    parts = parse(text).pipelines[0].stages[0].words[0].parts
    assert [(part.text if isinstance(part, Text) else part.name, part.quote) for part in parts] == [
        *[("a", ""), ("b", "'"), ("c ", '"'), ("D", '"'), ("e", "\\"), ("F", ""), ("\n", "$'")]
    ]
    assert [text[p.start : p.end] for p in parts if isinstance(p, Variable)] == ["$D", "${F:-g}"]
    assert (parts[5].operator, parts[5].argument.literal) == (":-", "g")


def test_redirects_and_functions_are_nodes():
    tree = list(nodes(parse("f() { a 2>>log <<E; }\nbody\nE\n")))
    redirects = [node for node in tree if isinstance(node, Redirect)]
    assert [(r.descriptor, r.operator, r.target.literal) for r in redirects] == [
        ("2", ">>", "log"),
        ("", "<<", "E"),
    ]
    assert redirects[1].body.literal == "body\n"
    assert [(node.keyword, node.name) for node in tree if isinstance(node, Compound)] == [
        ("function", "f"),
        ("{", ""),
    ]


def test_bash_only_syntax_is_listed():
    text = "[[ a ]]; b <<< c &> d; e=(f); g ${h/i/j} <(k) `l |& m`; echo '[[' ${n:-o} $((1))"
    found = [(text[offset], syntax) for offset, syntax in parse(text).bashisms]
    assert found == [
        *[
            ("[", "[["),
            ("<", "<<<"),
            ("&", "&>"),
            ("e", "array"),
            ("$", "${name/...}"),
            ("<", "<("),
            ("|", "|&"),
        ]
    ]


@pytest.mark.parametrize(
    ("text", "message", "offset"),
    [
        ("a 'b", "the closing ' is missing", 3),
        ('a "b', '`"` is missing', 4),
        ("a $(b", "`)` is missing", 5),
        ("if a; then b", "`fi` is missing", 12),
        ("a; done", "`done` is unexpected", 3),
        ("a | | b", "`|` is unexpected", 4),
        ("a &&", "a command is missing", 4),
        ("a >", "a word is missing", 3),
        ("a " * 100_001, "it has more than 100,000 words", 200_000),
    ],
    ids=range(9),
)
def test_errors_name_the_cause_and_the_place(text, message, offset):
    with pytest.raises(ParseError) as caught:
        parse(text)
    assert (str(caught.value), caught.value.offset) == (message, offset)


@pytest.mark.parametrize(
    "opener", ["( ", "{ ", "$(", '"$(', "${a:-", "if ", "f() { ", "<(", "a=($(", "case a in a) "]
)
def test_deep_nesting_is_refused(opener):
    with pytest.raises(TooDeep):
        parse(opener * 2000)


def test_unwrap_takes_off_one_wrapper():
    assert unwrap(["sudo", "-u", "me", "env", "A=1", "git"]) == ["env", "A=1", "git"]
    assert unwrap(["/usr/bin/env", "-i", "A=1", "git", "-p"]) == ["git", "-p"]
    assert unwrap(["timeout", "-k", "1", "5", "git"]) == ["git"]
    assert unwrap(["command", "-v", "git"]) == unwrap(["git", "push"]) == unwrap([]) == []
