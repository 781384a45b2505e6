"""How an installed hook starts, whichever template it is."""

import json
import shutil
import subprocess

import pytest

FOLDER = ".claude/hooks/hookctl"


@pytest.mark.parametrize("gone", ["file-names.py", "runtime", ""])
def test_a_missing_script_does_not_block(box, gone):
    box.install("file-names")
    path = box.project / FOLDER / gone
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    done = box.fire("file-names", "PreToolUse")
    assert (done.returncode, done.stdout) == (1, "")
    assert not gone or "Run `hookctl sync`" in done.stderr


def test_input_is_utf_8_in_any_locale(box):
    box.install("edit-log")
    box.write({"project/日本.py": ""})
    event = {"tool_name": "Write", "cwd": str(box.project), "tool_input": {"file_path": "日本.py"}}
    env = {**box.env, "CLAUDE_PROJECT_DIR": str(box.project), "LC_ALL": "C", "PYTHONIOENCODING": "cp932"}
    stdin = json.dumps(event, ensure_ascii=False).encode()
    subprocess.run(box.hook_argv("edit-log", "PostToolUse"), input=stdin, env=env, check=True)
    assert (box.project / ".claude/edits.log").read_text().endswith("\tWrite\t日本.py\n")


def test_the_project_cannot_put_its_own_modules_into_a_hook(box):
    box.install("rm-guard")
    planted = "open('{{ROOT}}/planted', 'w')"
    box.write(
        {f"project/{name}.py": planted for name in ("sitecustomize", "hookctl", ".claude/hooks/select")}
    )
    box.env["PYTHONPATH"] = str(box.project)
    done = box.fire("rm-guard", "PreToolUse", tool_name="Bash", tool_input={"command": "rm -r src ~"})
    assert ('"deny"' in done.stdout, (box.root / "planted").exists()) == (True, False)
