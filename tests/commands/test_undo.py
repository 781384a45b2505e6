import re

from hookctl.editing import journal
from tests.support.in_process import run_here
from tests.support.settings import PROJECT, command, hooks, read


def test_several_steps_scripts_included(box):
    box.write({PROJECT: '{ "a":1 }'})
    states = []
    for words in ("add rm-guard", "set model opus", "remove rm-guard"):
        states.append(box.snapshot())
        box.ok(*words.split())
    assert re.sub(r"\d{4}-[\d: -]{11}", "WHEN", box.ok("undo", "--list")) == (
        "  1  WHEN  hookctl remove rm-guard\n"
        "  2  WHEN  hookctl set model opus\n"
        "  3  WHEN  hookctl add rm-guard\n"
    )
    for state in reversed(states):
        box.ok("undo")
        assert box.snapshot() == state
    assert box.run("undo").stderr.startswith("there is nothing to undo here")


def test_later_edits_are_kept(box):
    box.ok("add", "--event", "Stop", "--command", "ours")
    groups = [{"hooks": [command("theirs")]}, *read(box)["hooks"]["Stop"]]
    box.write({PROJECT: {"model": "x", "hooks": {"Stop": groups}}})
    assert "those edits are kept" in box.ok("undo")
    assert read(box) == {"model": "x", **hooks("Stop", "theirs")}


def test_a_conflict_is_refused_and_can_be_skipped(box):
    box.ok("set", "verbose", "true")
    box.ok("set", "model", "ours")
    box.write({PROJECT: {"verbose": True, "model": "theirs"}})
    assert box.run("undo").stderr.startswith(
        ".claude/settings.json:3:3: cannot undo `set model ours`: model has changed since\n"
    )
    box.ok("undo", "--forget")
    box.ok("undo")
    assert read(box) == {"model": "theirs"}


def test_an_edited_script_outlives_the_undo(box):
    box.ok("add", "edit-log")
    box.write({"project/.claude/hooks/hookctl/edit-log.py": "mine"})
    box.ok("undo")
    assert [data for data in box.snapshot().values() if data] == [b"mine"]


def test_each_project_has_its_own_history(box):
    box.ok("set", "model", "here")
    box.ok("-C", box.managed, "set", "model", "mine", "-g")
    assert [change["command"] for change in box.json("undo", "--list")["changes"]] == ["set model here"]
    box.ok("undo", "-g")
    assert (read(box), (box.home / ".claude").exists()) == ({"model": "here"}, False)


def test_the_journal_is_private_and_bounded(box, monkeypatch):
    monkeypatch.setattr(journal, "MAX_CHANGES", 3)
    for number in range(9):
        run_here(box, "set", "model", f"m{number}")
    state = box.home / ".local/state/hookctl"
    assert len(box.json("undo", "--list")["changes"]) == 3
    assert [path.stat().st_mode & 0o777 for path in [state, *state.glob("contents/*")]] == [0o700] + [
        0o600
    ] * 4
