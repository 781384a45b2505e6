"""git-context and session-env."""

import json

from tests.support.edits import SILENT, outcome, told_claude


def test_git_context(box):
    box.install("git-context", "commits=1")
    box.commit()
    box.sh("git config color.ui always; git commit -q --allow-empty -m 'Second'; touch 日本.txt")
    commit = box.sh("git rev-parse --short HEAD").strip()
    assert told_claude(box.fire("git-context", "SessionStart", source="compact")) == (
        f"Git branch: main\nUncommitted changes:\n?? 日本.txt\nRecent commits:\n{commit} Second"
    )
    assert list(json.loads(box.settings.read_text())["hooks"]) == ["SessionStart"]


def test_git_context_is_silent_without_git_and_short_before_the_first_commit(box):
    box.install("git-context", "each_prompt=true")
    assert outcome(box.fire("git-context", "UserPromptSubmit")) == SILENT
    box.sh("git init -q -b main; touch $(seq 100)")
    lines = told_claude(box.fire("git-context", "UserPromptSubmit")).splitlines()
    assert (lines[0], lines[22:]) == ("Git branch: No commits yet on main", ["… and 81 more"])


def test_session_env_adds_to_the_file_once_and_quotes_the_paths(box):
    box.project = box.cwd = box.root / "it's $(here)"
    names = (".venv/pyvenv.cfg", ".venv/bin/python", "env/bin/not-a-virtualenv", "node_modules/.bin/tsc")
    box.write({"env": "export OTHER=1", **{box.project / name: "" for name in names}})
    box.env["CLAUDE_ENV_FILE"] = str(box.root / "env")
    box.install("session-env")
    for source in ("startup", "compact"):
        assert outcome(box.fire("session-env", "SessionStart", source=source)) == SILENT
    assert box.sh('. "$CLAUDE_ENV_FILE"; printf "%s\n" "$OTHER" "$VIRTUAL_ENV" "$PATH"').splitlines() == [
        "1",
        f"{box.project}/.venv",
        f"{box.project}/.venv/bin:{box.project}/node_modules/.bin:{box.env['PATH']}",
    ]


def test_session_env_writes_nothing_for_a_project_without_tools(box):
    box.env["CLAUDE_ENV_FILE"] = str(box.root / "env")
    box.install("session-env")
    assert outcome(box.fire("session-env", "SessionStart")) == SILENT
    assert not (box.root / "env").exists()
