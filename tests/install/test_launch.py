"""The launch line and the generated file: they work everywhere, and lock nobody out."""

import os
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookctl.install.generated import SEPARATOR_TEXT
from hookctl.install.generating import generate
from hookctl.install.launch import HEAD_BYTES, PLUGIN_ROOT, SYSTEM_FOLDER, Launch, launch_of
from hookctl.install.members import template_member
from hookctl.install.record import Installed
from hookctl.install.template import built_in, built_in_names
from tests.install.own_templates import decision, fire_all, is_guarded
from tests.support.oracle import call
from tests.support.sandbox import HOOK_PYTHON
from tests.support.settings import PROJECT, USER, command, read
from tests.support.tools import tool

CANNOT = "hookctl: the hooks cannot start: "
NO_PYTHON = f"{CANNOT}no Python 3.9 or later could run hookctl.run; "
NO_PYTHON += "put one on PATH or, if there is one, run `hookctl sync`."


@pytest.fixture
def generated(box):
    box.ok("add", "rm-guard", "edit-log")
    return box.project / ".claude/hookctl.run"


def only_on_path(box, programs):
    """A value is the path of a program, or the text of a script."""
    (box.bin / "python3").unlink()
    for name, program in programs.items():
        box.write({f"bin/{name}": program if program.startswith("#!") else {"$symlink": program}})
    box.env["PATH"] = str(box.bin)


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_it_guards_in_a_folder_with_an_odd_name(box, shell):
    box.project = box.cwd = box.root / 'it\'s $a `b` "c" %s é'
    box.project.mkdir()
    box.ok("add", "rm-guard")
    assert is_guarded(box, shell=(str(tool(shell)), "-c"))


def test_powershell_takes_the_same_line(box, generated):
    shell = (str(tool("pwsh")), "-NoProfile", "-NonInteractive", "-Command")
    (box.bin / "python").symlink_to(HOOK_PYTHON)
    assert is_guarded(box, shell=shell)
    generated.unlink()
    assert decision(box, "ls", shell=shell) == ("ask", NO_PYTHON)


@pytest.mark.parametrize(
    "first", [None, "#!/bin/sh\necho 'pyenv: no such version' >&2; exit 127\n", "#!/bin/sh\nexit 2\n"]
)
def test_python_is_tried_where_python3_is_missing_or_broken(box, generated, first):
    only_on_path(box, {"python": HOOK_PYTHON, **({"python3": first} if first else {})})
    assert is_guarded(box)


def test_on_windows_py_comes_first_and_the_stores_stub_asks(box, generated):
    stub = "#!/bin/sh\nexit 49\n"
    only_on_path(box, {"py": HOOK_PYTHON, "python3": stub, "python": stub})
    box.env["OS"] = "Windows_NT"
    assert is_guarded(box)
    (box.bin / "py").unlink()
    box.env["PATH"] += ":/c/Users/a/AppData/Local/Microsoft/WindowsApps"
    assert decision(box, "ls") == ("ask", NO_PYTHON)


def test_without_python_a_guard_asks_and_anything_else_says_so(box, generated):
    only_on_path(box, {})
    assert decision(box, "ls") == ("ask", NO_PYTHON)
    assert fire_all(box, "PostToolUse") == {"systemMessage": NO_PYTHON}
    assert "cannot start here: python3 is not on PATH, and python is not on PATH." in box.ok(
        "add", "git-guard"
    )


def test_too_old_a_python_asks_unless_there_is_a_newer_one(box, generated):
    pretend = "import sys;sys.version_info=(3,8,0);sys.implementation.cache_tag='38';"
    script = f'#!/bin/sh\ncode=$2; shift 2; exec {HOOK_PYTHON} -ISc "{pretend}$code" "$@"\n'
    only_on_path(box, {"python3": script})
    assert decision(box, "ls") == ("ask", NO_PYTHON)
    assert f"cannot start here: {box.bin}/python3 is Python 3.8, and" in box.ok("add", "git-guard")
    (box.bin / "python").symlink_to(HOOK_PYTHON)
    assert is_guarded(box)


def test_an_option_that_names_no_python_is_noticed(box):
    assert "true is not Python" in box.ok("add", "rm-guard", "--set", "python=true")


def test_an_edit_that_keeps_the_size_asks_once_it_matters(box, generated):
    assert decision(box, "ls")[0] == "none"
    generated.write_text(generated.read_text().replace("the home folder", "the Home folder"))
    verdict, reason = decision(box, "rm -rf ~")
    assert (verdict, "was edited or cut short; run `hookctl sync`" in reason) == ("ask", True)


def test_the_option_python_is_tried_first(box):
    box.write({"project/my tools/py": f'#!/bin/sh\n: > "{box.root}/ran"; exec {HOOK_PYTHON} "$@"\n'})
    box.ok("add", "rm-guard", "--set", "python=${CLAUDE_PROJECT_DIR}/my tools/py")
    (box.root / "ran").unlink()
    assert (is_guarded(box), (box.root / "ran").exists()) == (True, True)


@pytest.mark.parametrize("size", [None, 0, 300, 2000, 50_000, -1])
def test_a_file_that_is_missing_or_cut_short_asks(box, generated, size):
    content = generated.read_bytes()
    generated.unlink()
    if size is not None:
        generated.write_bytes(content[:size])
    verdict, reason = decision(box, "ls")
    assert (verdict, reason.startswith(CANNOT), reason.endswith("run `hookctl sync`.")) == ("ask", True, True)


def test_windows_line_ends_do_no_harm(box, generated):
    generated.write_bytes(generated.read_bytes().replace(b"\n", b"\r\n"))
    assert is_guarded(box)


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: data[::-1]]
)
def test_a_damaged_cache_is_only_slower(box, generated, damage):
    assert is_guarded(box)
    cached = {path: path.read_bytes() for path in (box.home / ".cache/hookctl").glob("*/*")}
    for path, data in cached.items():
        path.write_bytes(damage(data))
    assert len(cached) > 5
    assert is_guarded(box)
    assert all(path.stat().st_size == len(data) for path, data in cached.items())


def test_it_works_where_nothing_can_be_cached_and_leaves_the_project_alone(box, generated):
    box.write({"home/.cache": "a file"})
    before = box.snapshot()
    assert (is_guarded(box), box.snapshot()) == (True, before)


def test_an_old_cache_is_cleared_away(box, generated):
    box.write({"home/.cache/hookctl/old/module": ""})
    os.utime(box.home / ".cache/hookctl/old", (0, 0))
    assert is_guarded(box)
    assert not (box.home / ".cache/hookctl/old").exists()


def test_no_module_of_the_project_is_imported(box, generated):
    planted = f"open({str(box.root / 'ran')!r}, 'w')\n"
    box.write(
        {
            f"project/{folder}{name}.py": planted
            for folder in ("", ".claude/")
            for name in ("os", "re", "hookctl")
        }
    )
    box.env["PYTHONPATH"] = str(box.project)
    assert (is_guarded(box), (box.root / "ran").exists()) == (True, False)


def test_a_project_that_links_to_the_same_settings_is_not_hindered(box, generated):
    box.write({"other/.claude/settings.json": {"$symlink": box.settings}})
    box.project = box.cwd = box.root / "other"
    assert decision(box, "ls") == ("none", "")
    assert box.json("list")["hooks"][0]["status"] == "blocked"
    box.ok("sync", "--check")
    box.ok("add", "git-guard")
    assert is_guarded(box)  # It took over what the settings name, and so took nothing from the first.


def test_settings_that_link_to_the_users_are_the_users(box):
    box.write({USER: {}, PROJECT: {"$symlink": box.root / USER}})
    assert "this applies everywhere" in box.ok("add", "rm-guard")
    assert (box.home / ".claude/hookctl.run").exists()


def test_the_projects_handlers_do_not_get_into_the_users_settings(box, generated):
    patch = box.run("diff", "user", "project", "--format", "patch").stdout
    done = box.run("apply", "-", "--scope", "user", stdin=patch)
    assert (done.returncode, "which work only here" in done.stderr) == (2, True)
    box.write({USER: box.settings.read_bytes()})
    box.ok("sync")
    assert launch_of(read(box, USER)["hooks"]["PreToolUse"][0]["hooks"][0]).folder == "~/.claude"


def test_the_head_fits_and_the_bytes_depend_only_on_the_choices():
    members = [template_member(built_in(name), Installed("template", {})) for name in built_in_names()]
    content = generate(members, "local", built_in_names())
    assert content.index(SEPARATOR_TEXT.encode()) < HEAD_BYTES
    assert content == generate(members, "local", built_in_names())
    assert b" \n" not in content and content.endswith(b"\n") and not content.endswith(b"\n\n")


PLACES = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), min_size=1, max_size=12)


@given(
    folder=st.sampled_from([PLUGIN_ROOT, SYSTEM_FOLDER])
    | st.tuples(st.sampled_from(["/", "~/"]), PLACES).map("".join),
    python=st.just("") | PLACES.map("/{}".format),
    asks=st.booleans(),
)
def test_a_line_is_recognised_and_an_altered_one_is_not(folder, python, asks):
    launch = Launch(folder, event="PreToolUse", asks=asks, python=python, only=[])
    assert launch_of(command(launch.command)) == launch
    assert launch_of(command(launch.command.replace("; x=;", "; x=; id;"))) is None
    assert subprocess.run(["sh", "-nc", launch.command]).returncode == 0


def test_a_clone_is_guarded_and_formatted_without_hookctl(box, claude):
    box.write(
        {
            "project/.gitignore": ".claude/*\n!.claude/settings.json\n",
            "project/ruff.toml": "",
            "home/notes/a": "",
        }
    )
    shutil.copy(tool("ruff"), box.bin)
    box.commit()
    box.ok("add", "rm-guard", "ruff-format")
    box.commit()
    box.sh("git clone -q . ../clone")
    box.project = box.cwd = box.root / "clone"
    written = box.project / "a.py"
    session = claude.run(
        call("Write", file_path=str(written), content="x=1\n"), call("Bash", command="rm -r ~/notes")
    )
    assert [result.is_error for result in session.tool_results] == [False, True]
    assert (written.read_text(), (box.home / "notes/a").exists()) == ("x = 1\n", True)
