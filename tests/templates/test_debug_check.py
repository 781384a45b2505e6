import pytest

from hookctl.runtime.hook import Call
from tests.support.edits import edit_fields, handler_of, told_claude, write


@pytest.fixture
def reported(box, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(box.project))

    def lines(fields, *options):
        answer = handler_of("debug-check")(Call("debug-check", fields, list(options)))
        return answer["hookSpecificOutput"]["additionalContext"].splitlines()[1:] if answer else []

    return lines


def test_tells_claude(box):
    box.install("debug-check")
    assert told_claude(write(box, "debug-check", "a.py", "x = 1\nprint(x)\n")) == (
        "This edit added debugging statements to a.py. Remove any not meant to stay:\nprint(x)"
    )


@pytest.mark.parametrize(
    ("name", "line"),
    [
        *[("a.py", line) for line in ("print('a')", "if x: breakpoint()", "import pdb; pdb.set_trace()")],
        *[("a.tsx", line) for line in ("console.log(`a`)", "debugger", "if (a) { debugger } // x")],
        ("a.js", "fetch('http://a').then(r => window.console.debug(r));"),
    ],
)
def test_finds_a_statement(box, reported, name, line):
    assert reported(edit_fields(box.project / name, f"a\r\n  {line}\r\n")) == [line]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "# print(x)\ns = 'print(x)'\n'''\nbreakpoint()\n'''\n"),
        ("a.py", "console.print(x)\nblueprint(x)\ndef print(x): ...\nprint(x, file=sys.stderr)\n"),
        ("a.js", "// console.log(a)\n/*\ndebugger\n*/ `\nconsole.log(1)`; a.debugger; ({debugger: 1})"),
        ("a.js", "print(a); console.error(a)"),
        ("a.md", "print(x)"),
        ("../a.py", "print(x)"),
    ],
)
def test_passes_over_what_only_looks_like_one(box, reported, name, text):
    assert reported(edit_fields(box.project / name, text)) == []


@pytest.mark.parametrize(
    ("original", "old", "new", "expected"),
    [
        ("print(1)\nx\n", "print(1)\nx", "print(1)\nprint(2)", ["print(2)"]),
        ("print(1)\n", "print(1)", "print('reworded')", []),
        ('"""\nexample\n"""\n', "example", "print(1)", []),
        ("# print(1)\n", "# print(1)", "print(1)", ["print(1)"]),
        (None, "print(1)", "print(1)\nprint(1)", ["print(1)"]),
    ],
)
def test_an_edit_answers_only_for_what_it_added(box, reported, original, old, new, expected):
    tool_input = {"file_path": str(box.project / "a.py"), "old_string": old, "new_string": new}
    assert reported({"tool_input": tool_input, "tool_response": {"originalFile": original}}) == expected


def test_a_rewrite_answers_only_for_what_it_added(box, reported):
    fields = edit_fields(box.project / "a.py", "print(1)\nprint(2)\n", "print(1)\n")
    assert reported(fields) == ["print(2)"]
    fields["tool_response"] = {"structuredPatch": [{"lines": [" print(1)", "+print(2)"]}]}
    assert reported(fields) == ["print(2)"]


def test_a_project_can_allow_a_statement(box, reported):
    assert reported(edit_fields(box.project / "a.py", "print(1)\nbreakpoint()"), "allow=print") == [
        "breakpoint()"
    ]
