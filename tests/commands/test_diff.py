import json

import jsonpatch
import pytest

from tests.support.settings import MANAGED, PROJECT, USER, command, hooks, read

OLD = {"model": "a", "permissions": {"allow": ["Read", "Edit"]}, **hooks("Stop", "one", "two", "three")}
NEW = {
    "hooks": {
        "Stop": [{"hooks": [command("three", timeout=5)]}, {"hooks": [command("two")]}],
        "PreToolUse": [{"matcher": "Bash", "hooks": [command("guard")]}],
    },
    "permissions": {"allow": ["Edit", "Write"]},
    "model": "b",
}


def test_hooks_are_added_removed_or_changed(box):
    box.write({USER: OLD, PROJECT: NEW})
    done = box.run("diff", "user", "project")
    assert (done.returncode, done.stdout) == (
        1,
        "6 differences from user to project\n"
        "\n"
        '~ model: "a" → "b"\n'
        '- permissions.allow: "Read"\n'
        '+ permissions.allow: "Write"\n'
        "~ Stop hook: three\n"
        "    + timeout: 5\n"
        "- Stop hook: one\n"
        "+ PreToolUse [Bash] hook: guard\n",
    )
    first = box.json("diff", "user", "project")["differences"][0]
    assert first == {"change": "changed", "kind": "value", "key": "/model", "old": "a", "new": "b"}


def test_order_layout_and_grouping_are_no_difference(box):
    groups = [{"matcher": "*", "hooks": [command(text)]} for text in ("three", "one", "two")]
    same = {"hooks": {"Setup": [], "Stop": groups}, "permissions": {"allow": ["Edit", "Read"]}, "model": "a"}
    box.write({USER: OLD, PROJECT: json.dumps(same)})
    assert box.ok("diff", "global", "project") == "No differences.\n"


def test_the_patch_turns_one_into_the_other(box):
    box.write({USER: NEW, PROJECT: OLD})
    patch = box.run("diff", "project", "user", "--format", "patch").stdout
    assert jsonpatch.apply_patch(OLD, json.loads(patch)) == NEW
    box.ok("apply", "-", stdin=patch)
    assert read(box) == NEW


def test_a_patch_is_exact_or_refused(box):
    box.write({USER: {"env": {"API_KEY": "one"}}, PROJECT: {"env": {"API_KEY": "two"}}})
    done = box.run("diff", "user", "project", "--format", "patch")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--reveal" in done.stderr
    assert '"two"' in box.run("diff", "user", "project", "--format", "patch", "--reveal").stdout
    assert "two" not in box.run("diff", "user", "project").stdout


@pytest.mark.parametrize(
    "side",
    ["effective", "managed", "plugin:p", "plugin:p@skills-dir", "../a@b.json", "../other", "project@main"],
)
def test_every_kind_of_side(box, side):
    value = hooks("Stop", "one", "two")
    box.write({PROJECT: value})
    box.commit()
    box.write({PROJECT: "{}", MANAGED: value, "a@b.json": value, "other/.claude/settings.json": value})
    box.write({"home/.claude/skills/p/.claude-plugin/plugin.json": {"name": "p", **value}})
    patch = json.loads(box.run("diff", "project", side, "--format", "patch").stdout)
    assert jsonpatch.apply_patch({}, patch) == value


@pytest.mark.parametrize(
    ("side", "error"),
    [
        ("projct", "there is nothing named 'projct' to compare"),
        ("plugin:x", "no plugin is named 'x' here"),
        ("project@nowhere", "there is no branch, tag or commit called nowhere"),
        ("user", "~/.claude/settings.json:1:2: the JSON ends too early: a bracket is not closed"),
    ],
)
def test_a_side_that_cannot_be_read(box, side, error):
    box.write({USER: "{"})
    box.commit()
    done = box.run("diff", "project", side)
    assert (done.returncode, done.stderr.splitlines()[0]) == (2, error)
