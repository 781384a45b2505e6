"""Ruff's own behaviour, and through it the logic that all formatters share."""

import json

import pytest

from tests.support.edits import SILENT, edit_fields, formatted, outcome, told_claude, told_user, write
from tests.support.tools import provide

NAME = "ruff-format"
MESSY, TIDY = "x = {'a':1}\n", 'x = {"a": 1}\n'


@pytest.fixture
def ruff(box):
    provide(box, "ruff", "project/.venv/bin")
    box.write({"project/.gitignore": ".venv\n"})
    box.install(NAME)
    box.commit()


def test_applies_the_projects_safe_fixes_but_keeps_what_the_next_edit_may_use(box, ruff):
    box.write({"project/ruff.toml": 'unsafe-fixes = true\nlint.select = ["F", "I", "E711"]\n'})
    source = "import sys\nimport os\ndef f(a):\n  unused = f'x'\n  return a == None\n"
    expected = 'import os\nimport sys\n\n\ndef f(a):\n    unused = "x"\n    return a == None\n'
    assert formatted(box, NAME, "a.py", source) == expected
    assert box.sh("git status --short") == "?? a.py\n?? ruff.toml\n"


def test_keeps_the_projects_own_unfixable_rules(box, ruff):
    box.write({"project/ruff.toml": 'lint.select = ["F"]\nlint.unfixable = ["F541"]\n'})
    assert formatted(box, NAME, "a.py", "x = f'x'\n") == 'x = f"x"\n'


@pytest.mark.parametrize("name", ["my pkg/it's.py", "-v.py", "@a.py", "[id]/$(x)*.pyi", "日本語\n.py"])
def test_takes_any_file_name(box, ruff, name):
    assert formatted(box, NAME, name, MESSY) == TIDY


def test_keeps_windows_line_ends(box, ruff):
    assert formatted(box, NAME, "a.py", "x = {'a':1}\r\n") == 'x = {"a": 1}\r\n'


def test_formats_a_notebook(box, ruff):
    cell = {"cell_type": "code", "source": ["x=1"], "metadata": {}, "outputs": [], "execution_count": None}
    path = box.project / "n.ipynb"
    box.write({path: {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}})
    done = box.fire(NAME, "PostToolUse", tool_name="NotebookEdit", tool_input={"notebook_path": str(path)})
    assert outcome(done) == SILENT
    assert json.loads(path.read_text())["cells"][0]["source"] == ["x = 1"]


@pytest.mark.parametrize("name", ["vendor/a.py", "api/gen/a.py", ".venv/lib/a.py", "a.txt"])
def test_leaves_excluded_files_alone(box, ruff, name):
    box.write(
        {
            "project/ruff.toml": 'extend-exclude = ["vendor"]\n',
            "project/api/pyproject.toml": '[tool.ruff]\nexclude = ["gen"]\n',
        }
    )
    assert formatted(box, NAME, name, MESSY) == MESSY


def test_leaves_files_outside_the_project_alone_even_through_a_link(box, ruff):
    provide(box, "ruff")
    box.write({"project-b/a.py": MESSY, "project/link.py": {"$symlink": "../project-b/a.py"}})
    assert formatted(box, NAME, "../project-b/a.py", MESSY) == MESSY
    assert formatted(box, NAME, "link.py", MESSY) == MESSY


def test_a_package_has_its_own_tool_and_configuration_wherever_claude_is(box):
    provide(box, "ruff", "project/api/.venv/bin")
    box.write({"project/api/ruff.toml": 'format.quote-style = "single"\n'})
    box.install(NAME)
    box.cwd, box.env["PATH"] = box.home, str(box.bin)
    assert formatted(box, NAME, "api/src/a.py", MESSY) == "x = {'a': 1}\n"


def test_a_worktree_has_its_own_configuration(box, ruff):
    box.sh("git worktree add -q ../feature")
    box.write({"feature/ruff.toml": 'format.quote-style = "single"\n'})
    assert formatted(box, NAME, "../feature/a.py", MESSY) == "x = {'a': 1}\n"


def test_a_syntax_error_goes_to_claude(box, ruff):
    heading, first, *_ = told_claude(write(box, NAME, "src/a.py", "def (:\n")).splitlines()
    assert heading == "ruff could not format src/a.py:"
    assert "a.py:1:5" in first


def test_report_sends_the_remaining_lint_briefly(box):
    provide(box, "ruff")
    box.install(NAME, "report=true")
    assert formatted(box, NAME, "a.py", MESSY) == TIDY
    lines = told_claude(write(box, NAME, "a.py", "\n\n" + "print(gone)\n" * 25)).splitlines()
    assert lines[:2] == ["ruff found problems in a.py:", "a.py:1:7: F821 Undefined name `gone`"]
    assert lines[21:] == ["… and 5 more"]


def test_a_missing_tool_is_reported_once_in_each_session(box):
    box.install(NAME)
    message = "ruff-format could not run: ruff was not found. Install it in the project or on PATH."
    assert told_user(write(box, NAME, "a.py", MESSY)) == message
    assert outcome(write(box, NAME, "b.py", MESSY)) == SILENT
    assert told_user(write(box, NAME, "a.py", MESSY, session_id="next")) == message


def test_a_broken_configuration_goes_to_the_user_once(box, ruff):
    box.write({"project/ruff.toml": "line-length = 'long'\n"})
    assert "ruff.toml" in told_user(write(box, NAME, "a.py", MESSY))
    assert outcome(write(box, NAME, "a.py", MESSY)) == SILENT


def test_a_file_that_has_gone_is_passed_over(box, ruff):
    assert outcome(box.fire(NAME, "PostToolUse", **edit_fields(box.project / "gone.py", ""))) == SILENT
