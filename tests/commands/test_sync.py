from unittest import mock

import pytest

from hookctl import __version__
from tests.install.own_templates import write_own_template
from tests.support.in_process import run_here
from tests.support.settings import PROJECT, command, hooks, read

RECORD = "project/.claude/hookctl.toml"
SCRIPT = "project/.claude/hookctl.run"


def replace_in(box, name, old, new):
    path = box.root / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def installed(box):
    box.ok("add", "rm-guard")
    assert box.ok("sync", "--check") == "Everything matches the record.\n"
    return box.snapshot()


def test_lost_hooks_and_files_come_back_beside_hand_written_ones(box, installed):
    wanted = read(box)["hooks"] | hooks("Stop", "mine")["hooks"]
    box.write({PROJECT: hooks("Stop", "mine")})
    (box.root / SCRIPT).unlink()
    drifted = box.snapshot()
    assert (box.run("sync", "--check").returncode, box.snapshot()) == (1, drifted)
    box.ok("sync")
    assert (read(box)["hooks"], box.snapshot().keys()) == (wanted, installed.keys())


def test_an_edited_option_is_applied_and_comments_stay(box, installed):
    box.sh(f"echo 'options.strict = true  # since the incident' >> ../{RECORD}")
    assert "hookctl.run is behind hookctl.toml" in box.ok("list")
    box.ok("sync")
    assert box.json("list")["hooks"][0]["options"] == {"strict": True}
    box.ok("add", "rm-guard", "edit-log", "--set", "allow=x")
    assert "strict = true  # since the incident\n" in (box.root / RECORD).read_text()


def test_a_file_of_an_older_version_is_named_and_upgraded(box, installed):
    with mock.patch("hookctl.install.generating.__version__", "0.1.9"):
        assert run_here(box, "sync")[0] == 0
    assert f"hookctl.run is from hookctl 0.1.9, behind this {__version__}." in box.ok("list")
    box.ok("sync")
    assert box.snapshot() == installed


@pytest.mark.parametrize("name", [RECORD, SCRIPT])
def test_what_a_newer_hookctl_wrote_is_listed_and_never_changed(box, installed, name):
    replace_in(box, name, f'"{__version__}"', '"99.0.0"')
    before = box.snapshot()
    for words in (["sync"], ["add", "git-guard"], ["remove", "rm-guard"], ["disable", "rm-guard"]):
        done = box.run(*words)
        assert (done.returncode, box.snapshot()) == (2, before)
        assert "hookctl 99.0.0 wrote this" in done.stderr
    assert "hookctl 99.0.0 installed these hooks" in box.ok("list")


def test_an_edited_generated_file_is_rewritten(box, installed):
    box.sh(f"echo '# mine' >> ../{SCRIPT}")
    assert box.json("list")["hooks"][0]["reason"] == "hookctl.run is missing or damaged; run `hookctl sync`"
    assert box.run("sync", "--check").returncode == 1
    box.ok("sync")
    assert box.snapshot() == installed


def guard_group(box):
    [group] = read(box)["hooks"]["PreToolUse"]
    return group


def test_a_hand_edited_matcher_and_timeout_stay_and_are_named(box):
    box.ok("add", "file-names")
    replace_in(box, PROJECT, '"matcher": "Write"', '"matcher": "Write|mcp__files__put"')
    replace_in(box, PROJECT, '"timeout": 15', '"timeout": 77')
    edited = box.snapshot()
    assert box.ok("sync").splitlines()[1:] == [
        "! Kept your timeout 77 in hookctl's PreToolUse handler; --force takes it back.",
        '! Kept your matcher "Write|mcp__files__put" '
        "in hookctl's PreToolUse handler; --force takes it back.",
    ]
    assert (box.run("sync", "--check").returncode, box.snapshot()) == (1, edited)
    box.ok("add", "git-guard")
    assert {"mcp__files__put", "Write", "Bash"} <= set(guard_group(box)["matcher"].split("|"))
    assert guard_group(box)["hooks"][0]["timeout"] == 77
    box.ok("sync", "--force")
    assert "mcp" not in guard_group(box)["matcher"]
    box.ok("sync", "--check")


def test_a_condition_for_one_template_is_not_put_on_the_next(box, installed):
    replace_in(box, PROJECT, '"timeout"', '"if": "Bash(rm *)", "timeout"')
    assert (
        "your `if` on hookctl's PreToolUse handler would hold for git-guard too"
        in box.run("add", "git-guard").stderr
    )
    box.ok("add", "git-guard", "--force")
    assert "if" not in guard_group(box)["hooks"][0]


def test_a_comment_stays_when_the_table_above_it_goes(box):
    box.ok("add", "rm-guard", "git-guard", "--set", "strict=true")
    replace_in(box, RECORD, "[templates.git-guard]", "# Since the incident.\n[templates.git-guard]")
    box.ok("remove", "rm-guard")
    assert (box.root / RECORD).read_text().endswith("it.\n\n# Since the incident.\n[templates.git-guard]\n")


def test_a_hook_that_shares_our_group_keeps_its_matcher(box):
    box.ok("add", "file-names")
    settings = read(box)
    settings["hooks"]["PreToolUse"][0]["hooks"].append(command("mine"))
    box.write({PROJECT: settings})
    box.ok("add", "git-guard")
    assert read(box)["hooks"]["PreToolUse"][0] == {"matcher": "Write", "hooks": [command("mine")]}


def test_a_windows_checkout_is_no_drift(box, installed):
    box.write({f"project/{name}": data.replace(b"\n", b"\r\n") for name, data in installed.items() if data})
    box.write({RECORD: b"\xef\xbb\xbf" + (box.root / RECORD).read_bytes()})
    box.ok("sync", "--check")
    box.ok("add", "edit-log")
    record = (box.root / RECORD).read_bytes()
    assert (record[:3], record.count(b"\r\n")) == (b"\xef\xbb\xbf", record.count(b"\n"))


@pytest.mark.parametrize("left", ["hookctl.toml", "hookctl.run"])
def test_everything_comes_back_from_the_record_or_the_generated_file(box, left):
    box.ok("add", "edit-log", "rm-guard", "--set", "strict=true", "--set", "allow=x")
    box.ok("disable", "edit-log")
    before = box.json("list"), (box.root / SCRIPT).read_bytes()
    for path in (box.project / ".claude").iterdir():
        if path.name != left:
            path.unlink()
    box.ok("sync")
    assert (box.root / SCRIPT).read_bytes() == before[1]
    assert [hook["status"] for hook in box.json("list")["hooks"]] == [
        hook["status"] for hook in before[0]["hooks"]
    ]


def test_the_settings_alone_bring_back_the_templates(box, installed):
    box.sh("rm .claude/hookctl.* .claude/.gitattributes")
    assert "Only the settings named rm-guard, so it has its default options." in box.ok("sync")
    assert box.snapshot() == installed


def test_a_template_deleted_from_the_record_is_removed(box, installed):
    replace_in(box, RECORD, "[templates.rm-guard]\n", "")
    box.ok("sync")
    assert box.snapshot() == {}


@pytest.mark.parametrize("source", ["../project", f"../{RECORD}"])
def test_from_sets_a_repository_up_like_another(box, installed, source):
    box.cwd = box.root / "other"
    box.cwd.mkdir()
    box.ok("sync", "--from", source)
    assert box.snapshot(box.cwd) == installed


@pytest.mark.parametrize(
    "words", [["{url}#v1"], ["{url}@v1"], ["{url}", "--ref", "v1"], ["{folder}", "--ref=v1"]]
)
def test_from_takes_a_git_address_and_a_revision(box, words):
    write_own_template(box, "greet", "return call.tell_user('hello')")
    box.ok("add", "rm-guard", "./tools/greet", "--set", "strict=true")
    box.commit()
    box.sh(
        "git tag v1; git config uploadpack.allowFilter true; git config uploadpack.allowAnySHA1InWant true"
    )
    box.ok("add", "git-guard")
    box.commit()
    box.cwd = box.root / "other"
    box.cwd.mkdir()
    box.ok("sync", "--from", *(word.format(url=box.project.as_uri(), folder=box.project) for word in words))
    listed = {hook["name"]: hook["options"] for hook in box.json("list")["hooks"]}
    assert listed == {"rm-guard": {"strict": True}, "greet": {}}
    box.ok("sync", "--check")


@pytest.mark.parametrize(
    ("record", "error"),
    [
        (
            'format = 1\n[scripts]\n"../../../x.py" = "a"',
            "3:1: '../../../x.py' is not a valid name in [scripts]",
        ),
        ('format = 1\n[templates."../x"]', "'../x' is not a valid name in [templates]"),
        ('format = 1\n[templates.x]\nsource = "../home/x"', "2:1: this hookctl has no template x"),
        ("format = 1\n[templates.rm-guard.options]\nstrict = 1", "3:1: rm-guard's option strict cannot be 1"),
        (
            "format = 1\n[[disabled]]\nevent = 'Stop'\nhandler = '{'",
            "4:1: disabled.0.handler must be JSON in a string",
        ),
        ("format = 1\ntemplates = 2026-01-01", "2:1: templates must be an object"),
        ("format = 3", "1:1: a newer hookctl wrote this record"),
        ("format = 2\n[template.rm-guard]", "2:1: the record has no key 'template'"),
        ("format = 2\n[templates.rm-guard]\nstrict = true", "3:1: [templates.rm-guard] has no key 'strict'"),
        ("format = 2\n<<<<<<< HEAD\n", "2:1: this file has a merge conflict"),
        ("format = \n", "1:10: invalid TOML"),
    ],
)
def test_a_bad_record_is_refused_at_its_line(box, record, error):
    box.write({RECORD: record})
    before, done = box.snapshot(), box.run("sync")
    assert (done.returncode, box.snapshot()) == (2, before)
    assert error in done.stderr


@pytest.mark.parametrize("link", ["settings.json", "hookctl.run", ".gitattributes"])
def test_a_record_cannot_write_through_a_link(box, link):
    box.write(
        {
            RECORD: "format = 1\n[templates.rm-guard]",
            f"project/.claude/{link}": {"$symlink": f"{box.project}/x"},
        }
    )
    done = box.run("sync")
    assert (done.returncode, (box.project / "x").exists()) == (2, False)
