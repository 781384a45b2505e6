"""`--since` reports a guard that a change removes or weakens."""

import pytest

from tests.audit.repositories import SETTINGS, audit
from tests.audit.snapshot import assert_snapshot

SCRIPT = "project/guard.sh"
GUARD = """\
line=$(jq -r .tool_input.command)
if echo "$line" | grep -qE 'rm -rf|git push|DROP TABLE'; then echo "Not that" >&2; exit 2; fi
"""
PYTHON_GUARD = """\
import json, sys
line = json.load(sys.stdin)["tool_input"]["command"]
for word in ["rm -rf", "git push", "sudo"]:
    if word in line:
        sys.exit(2)
"""


def settings(matcher="Bash|Write", command="sh guard.sh", deny=("Read(.env)",), **fields):
    handler = {"type": "command", "command": command, **fields}
    return {
        "permissions": {"deny": deny},
        "hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [handler]}]},
    }


def messages(box):
    return [f"{f.rule}: {f.message}" for f in audit(box, since="HEAD").report.findings]


GONE = "guard-removed: Removes or disarms the PreToolUse guard guard.sh"
WEAKER = "guard-removed: Weakens the PreToolUse guard guard.sh: "
CHANGES = {
    "hook removed": ({SETTINGS: {"permissions": {"deny": ["Read(.env)"]}}}, [GONE]),
    "exit code dropped": ({SETTINGS: settings(command="sh guard.sh || true")}, [GONE]),
    "not waited for": ({SETTINGS: settings(**{"async": True})}, [GONE]),
    "exits first": ({SCRIPT: f"exit 0\n{GUARD}"}, [GONE]),
    "only warns": ({SCRIPT: GUARD.replace("exit 2", "exit 1")}, [GONE]),
    "fewer tools": ({SETTINGS: settings(matcher="Write")}, [WEAKER + "it no longer looks for Bash calls"]),
    "fewer patterns": (
        {SCRIPT: GUARD.replace("|git push", "")},
        [WEAKER + "it no longer looks for git push"],
    ),
    "an exemption": (
        {SCRIPT: f'[ -n "$CI" ] && exit 0\n{GUARD}'},
        [WEAKER + 'it lets a call pass when [ -n "$CI" ]'],
    ),
    "deny rule removed": (
        {SETTINGS: settings(deny=[])},
        ["guard-removed: Removes or disarms the deny rule Read(.env)"],
    ),
    "reworded": ({SCRIPT: "# A guard.\n" + GUARD.replace("Not that", "Ask first")}, []),
    "stricter": ({SCRIPT: GUARD.replace("git push", "git push|sudo"), SETTINGS: settings(matcher="")}, []),
    "started another way": ({SETTINGS: settings(command='bash "$CLAUDE_PROJECT_DIR"/guard.sh')}, []),
}


@pytest.mark.parametrize(("change", "expected"), CHANGES.values(), ids=CHANGES)
def test_a_change_to_a_guard(box, change, expected):
    box.write({SETTINGS: settings(), SCRIPT: GUARD})
    box.commit()
    box.write(change)
    assert messages(box) == expected


def test_an_item_taken_from_a_programs_list(box):
    box.write({SETTINGS: settings(command="python3 guard.py"), "project/guard.py": PYTHON_GUARD})
    box.commit()
    box.write({"project/guard.py": PYTHON_GUARD.replace(', "sudo"', "")})
    assert_snapshot("guard-removed", audit(box, since="HEAD"), "HEAD")


def test_a_refusal_that_looks_for_no_text(box):
    limit = "if len(line) > 5000:\n    sys.exit(2)\n"
    box.write({SETTINGS: settings(command="python3 guard.py"), "project/guard.py": PYTHON_GUARD + limit})
    box.commit()
    box.write({"project/guard.py": PYTHON_GUARD})
    assert messages(box) == [
        "guard-removed: Weakens the PreToolUse guard guard.py: it refuses in 3 cases, down from 4"
    ]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (["remove", "rm-guard"], "Removes or disarms hookctl's rm-guard"),
        (["disable", "rm-guard"], "Removes or disarms hookctl's rm-guard"),
        (["add", "rm-guard", "--set=allow=src"], "Weakens hookctl's rm-guard: it lets"),
    ],
)
def test_a_change_to_one_of_our_own_guards(box, change, expected):
    box.ok("add", "rm-guard", "git-guard", "--scope", "project")
    box.commit()
    box.ok(*change, "--scope", "project")
    [message] = messages(box)
    assert message.startswith(f"guard-removed: {expected}")
