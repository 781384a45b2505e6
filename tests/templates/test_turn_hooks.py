"""test-gate and change-summary, which both work out what changed during a turn."""

import pytest

from tests.support.edits import SILENT, answer, outcome, told_user
from tests.support.tools import provide

FAILING = 'command=echo ran >> "$HOME/runs"; date > coverage.txt; echo broken; false'


def prompt(box, name):
    assert outcome(box.fire(name, "UserPromptSubmit", prompt="hello")) == SILENT


def stop(box, name, active=False):
    return box.fire(name, "Stop", stop_hook_active=active)


@pytest.mark.parametrize("git", [True, False])
def test_the_gate_runs_only_after_changes_and_sends_claude_back_once(box, git):
    box.install("test-gate", FAILING)
    if git:
        box.commit()
    box.sh("echo mine > earlier.py")
    prompt(box, "test-gate")
    assert outcome(stop(box, "test-gate")) == SILENT
    prompt(box, "test-gate")
    box.sh("echo more >> earlier.py")
    blocked = answer(stop(box, "test-gate"))
    assert blocked["decision"] == "block"
    assert blocked["reason"].endswith("false` failed:\nbroken\nFix this, or say why it is not yours to fix.")
    assert outcome(stop(box, "test-gate", active=True)) == SILENT
    box.sh("echo again >> earlier.py")
    assert told_user(stop(box, "test-gate", active=True)).startswith("test-gate: the tests still fail.")
    assert (box.home / "runs").read_text() == "ran\n" * 2


def test_the_gate_runs_the_suites_of_the_packages_that_changed(box):
    provide(box, "pytest")
    provide(box, "npm")
    box.write(
        {
            "project/api/pyproject.toml": "",
            "project/api/tests/test_a.py": "import a\ndef test_a():\n    assert a.x == 2\n",
            "project/web/package.json": {"scripts": {"test": "echo web is broken; exit 1"}},
            "project/c/Makefile": "test:\n\t@echo c is broken; false\n",
        }
    )
    box.install("test-gate")
    box.commit()
    box.sh("echo x = 1 > api/a.py")
    assert "failed in api:" in answer(stop(box, "test-gate"))["reason"]
    box.sh("echo x = 2 > api/a.py")
    assert outcome(stop(box, "test-gate")) == SILENT
    assert box.sh("git status --short") == "?? api/a.py\n"
    for package in ("web", "c"):
        box.sh(f"touch {package}/new")
        assert f"{package} is broken" in answer(stop(box, "test-gate"))["reason"]


@pytest.mark.parametrize(
    ("options", "cause"), [((), "no tests were found"), (("command=absent",), "code 127")]
)
def test_a_gate_that_cannot_run_says_so_once_and_does_not_block(box, options, cause):
    box.install("test-gate", *options)
    box.write({"project/package.json": {"scripts": {"test": 'echo "Error: no test specified" && exit 1'}}})
    assert cause in told_user(stop(box, "test-gate"))
    box.sh("touch new")
    assert outcome(stop(box, "test-gate")) == SILENT


def test_long_test_output_keeps_both_ends(box):
    box.install("test-gate", "command=seq 100000; false")
    box.sh("touch new")
    lines = answer(stop(box, "test-gate"))["reason"].splitlines()
    assert lines[1:-1] == [
        *map(str, range(1, 21)),
        "… 99960 lines left out …",
        *map(str, range(99981, 100001)),
    ]


@pytest.fixture
def summary(box):
    box.install("change-summary")
    box.write({f"project/{name}": "1\n2\n" for name in ("edited", "gone", "dirty", "mine", "committed")})
    box.commit()
    box.sh("echo 3 >> dirty; echo 3 >> mine")
    prompt(box, "change-summary")
    return lambda: told_user(stop(box, "change-summary")).splitlines()


def test_the_summary_lists_this_turns_changes_however_they_were_made(box, summary):
    box.sh("echo 9 > edited; rm gone; echo 4 >> dirty; echo 3 >> committed; git commit -qm c committed mine")
    box.write({"project/new dir/[b]\x1b.txt": ""})
    assert summary() == [
        "5 files changed:",
        "  changed  committed (+1 -0)",
        "  changed  dirty",
        "  changed  edited (+1 -2)",
        "  deleted  gone",
        "  new      new dir/[b]\\x1b.txt",
    ]
    prompt(box, "change-summary")
    assert outcome(stop(box, "change-summary")) == SILENT


def test_an_interrupted_turns_changes_are_not_lost(box, summary):
    box.sh("touch first")
    prompt(box, "change-summary")
    assert summary() == ["1 file changed:", "  new      first"]


def test_a_long_summary_is_cut(box, summary):
    box.sh("touch $(seq 100 139)")
    assert summary()[15:] == ["  new      114", "  … and 25 more"]


def test_each_change_in_a_nested_repository_is_seen(box, summary):
    box.sh("git init -q inner; echo 1 > inner/a")
    summary()
    box.sh("echo 2 >> inner/a")
    assert summary() == ["1 file changed:", "  changed  inner/a"]


def test_the_summary_follows_claude_into_a_worktree(box, summary):
    box.sh("git worktree add -q ../feature; echo 3 >> ../feature/edited")
    box.cwd = box.root / "feature"
    assert summary() == ["1 file changed:", "  changed  edited (+1 -0)"]


@pytest.mark.parametrize(
    ("before", "during"), [("true", "true"), ("git init -q", "git add a; git commit -qm a")]
)
def test_the_summary_needs_neither_git_nor_a_commit(box, before, during):
    box.install("change-summary")
    box.sh(before)
    prompt(box, "change-summary")
    box.sh(f"touch a; {during}")
    assert told_user(stop(box, "change-summary")) == "1 file changed:\n  new      a"
