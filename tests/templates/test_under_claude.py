"""The templates together, on each of their events, under the real Claude Code."""

import json

from tests.support.oracle import PROMPT, call
from tests.support.tools import provide


def write(box, name, content):
    return call("Write", file_path=box.project / name, content=content)


def test_formatters_and_checkers_answer_one_edit_together(box, claude):
    box.project = box.cwd = box.root / "my project"
    box.write({box.project / "pyproject.toml": "[tool.mypy]\n", box.project / ".prettierrc": "{}"})
    for tool in ("ruff", "mypy", "prettier"):
        provide(box, tool)
    box.ok("add", "ruff-format", "prettier", "typecheck", "debug-check", "edit-log")
    box.ok("add", "file-names", "--set", "style=snake_case")
    box.commit()
    session = claude.run(
        call("Bash", command="mkdir sub && cd sub"),
        write(box, "it.py", "import os\ndef f( ):\n  pass\nx:int='a'\n"),
        call("Edit", file_path=box.project / "it.py", old_string="pass", new_string="print( os )"),
        write(box, "web.js", "let a={b:1}"),
        write(box, "broken.js", "let ="),
        write(box, "badName.py", ""),
    )
    assert [result.is_error for result in session.tool_results] == [False] * 5 + [True]
    assert (box.project / "it.py").read_text() == 'import os\n\n\ndef f():\n    print(os)\n\n\nx: int = "a"\n'
    assert (box.project / "web.js").read_text() == "let a = { b: 1 };\n"
    assert "mypy found type errors in it.py:\n8: error: Incompatible types" in session.heard
    assert "\n4: error" not in session.heard
    assert "Remove any not meant to stay:\nprint( os )" in session.heard
    assert "prettier could not format broken.js" in session.heard
    assert "Use bad_name.py." in session.heard
    assert (box.project / ".claude/edits.log").read_text().count("\n") == 4
    assert box.sh("git status --short") == "?? broken.js\n?? it.py\n?? web.js\n"


def test_ruff_formats_a_notebook_edit(box, claude):
    cell = {
        "id": "a",
        "cell_type": "code",
        "source": [],
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }
    path = box.project / "n.ipynb"
    box.write({path: {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}})
    provide(box, "ruff")
    box.install("ruff-format")
    steps = (
        call("Read", file_path=path),
        call("NotebookEdit", notebook_path=path, cell_id="a", new_source="x=1"),
    )
    claude.run(*steps, allow=["Read", "NotebookEdit"])
    assert "".join(json.loads(path.read_text())["cells"][0]["source"]) == "x = 1"


def test_session_hooks_reach_the_model_and_its_shell(box, claude):
    box.write({"project/.venv/pyvenv.cfg": "", "project/.venv/bin/own": "#!/bin/sh\necho from the project\n"})
    box.install("session-env")
    box.install("git-context", "each_prompt=true")
    box.commit()
    session = claude.run(call("Bash", command="own"))
    assert session.tool_results[0].text == "from the project"
    assert session.heard.count("Git branch: main\nNo uncommitted changes.") == 2
    box.sh("git switch -qc later")
    claude.run(prompt="/compact", args=["--continue"])
    compactions = [path.read_text() for path in box.home.glob(".claude/projects/*/*.jsonl")]
    assert "Git branch: later" in "".join(compactions).partition("compact_boundary")[2]


def test_the_gate_sends_claude_back_once_and_the_user_sees_the_summary(box, claude):
    box.install("test-gate", "command=echo the suite is broken; false")
    box.install("change-summary")
    box.commit()
    box.sh("touch mine")
    steps = write(box, "a.py", ""), {"text": "finished"}, write(box, "b.py", ""), {"text": "finished again"}
    with claude.terminal(*steps, args=["--permission-mode", "acceptEdits"]) as terminal:
        terminal.submit(PROMPT)
        screen = terminal.wait(r"(?s)(?=.*the tests still fail)(?=.*new +b\.py)")
    assert "mine" not in screen
    session = claude.session()
    assert "failed:\nthe suite is broken\nFix this" in session.heard
    assert len([request for request in session.requests if request.get("tools")]) == len(steps)
    assert "1 file changed" not in session.heard


def test_a_personal_formatter_restyles_existing_files_only_where_its_tool_is_used(box, claude):
    provide(box, "ruff")
    box.ok("add", "ruff-format", "--scope", "user")
    box.write({"project/old.py": "x=0\n", "project/api/old.py": "x=0\n", "project/api/ruff.toml": ""})
    steps = [write(box, "new.py", "x=1\n")]
    for path in (box.project / "old.py", box.project / "api/old.py"):
        steps += [call("Read", file_path=path), call("Edit", file_path=path, old_string="0", new_string="1")]
    claude.run(*steps)
    texts = [(box.project / name).read_text() for name in ("new.py", "old.py", "api/old.py")]
    assert texts == ["x = 1\n", "x=1\n", "x = 1\n"]


def test_a_tool_does_not_outlive_the_hook_that_claude_code_stops(box, claude):
    box.write({"bin/ruff": '#!/bin/sh\necho $$ > "$HOME/pid"; exec sleep 60\n'})
    box.install("ruff-format")
    box.settings.write_text(box.settings.read_text().replace('"timeout": 30', '"timeout": 2'))
    probe = "sleep 1; ps -o stat= -p $(cat ~/pid) | grep -v Z || echo ended"
    session = claude.run(write(box, "a.py", ""), call("Bash", command=probe))
    assert (box.home / "pid").exists()
    assert session.tool_results[1].text == "ended"
