import json
from pathlib import Path

import pytest

from hookctl.claude.site import find_site
from hookctl.install.targets import target_for
from hookctl.install.template import built_in_names
from tests.doctor.building import HOOKS, LOCAL, PROJECT, TOKEN, USER, hook, settings

BROKEN = """{
  "permissions": {"deny": ["WebFetch", "Read(.env)"]},
  "hooks": {
    "PreToolUse": [
      {"matcher": "bash", "hooks": [{"type": "command", "command": "date"}]},
    ]
  }
}
"""


def test_a_clean_setup(box):
    box.write(hook("Stop"))
    assert box.ok("doctor") == "✓ No problems in 1 hook and 1 settings file.\n"
    assert box.json("doctor") == {"findings": [], "silenced": 0}


def test_a_finding_says_where_what_happens_and_what_to_do(box):
    box.write({PROJECT: BROKEN})
    done = box.run("doctor")
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout == (
        "✗ .claude/settings.json:5  error: invalid-json\n"
        "  JSON allows no trailing comma. Claude Code ignores the whole file, "
        "with its 1 hook and 2 permission rules.\n"
        "  → Remove the comma.\n"
        "\n"
        "✗ .claude/settings.json:5  error: dead-matcher\n"
        '  The matcher "bash" matches no tool, so the hook never runs.\n'
        '  → Write "Bash".\n'
        "\n"
        "2 errors.\n"
        "`hookctl doctor --fix` can fix 1.\n"
    )


def test_json(box):
    box.write(hook("Stop", timeout=30000))
    assert box.json("doctor")["findings"] == [
        {
            "rule": "timeout-unit",
            "severity": "warning",
            "file": str(box.settings),
            "line": 9,
            "message": "timeout is in seconds, so with 30000 a hook that hangs is waited for 8 hours.",
            "remedy": "If you meant milliseconds, divide it by 1000.",
            "fixable": True,
        }
    ]


def test_sarif_has_paths_from_the_root(box):
    box.write(hook("Stop", f"{HOOKS}/gone.sh"))
    done = box.run("doctor", "--format", "sarif")
    [run] = json.loads(done.stdout)["runs"]
    [result] = run["results"]
    assert done.returncode == 1
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "missing-script"
    assert result["locations"] == [
        {
            "physicalLocation": {
                "artifactLocation": {"uri": ".claude/settings.json"},
                "region": {"startLine": 8},
            }
        }
    ]
    assert result["message"]["text"].startswith(".claude/hooks/gone.sh does not exist")


def test_like_findings_are_shown_once(box):
    box.write(
        {PROJECT: settings("Stop", *({"type": "command", "command": c, "timeout": 5000} for c in ":.["))}
    )
    assert "  Also on lines 14, 19.\n" in box.run("doctor").stdout


def test_one_mistake_in_many_scripts_is_one_entry_and_what_cannot_run_comes_first(box):
    box.write({f"project/{name}.sh": "#!/bin/sh\n" for name in "abc"})
    box.write({PROJECT: settings("Stop", "./a.sh", "./b.sh", "./c.sh", "no-such-program")})
    assert box.run("doctor").stdout == (
        "! .claude/settings.json:20  warning: missing-program\n"
        "  no-such-program is not on PATH, so the hook fails each time.\n"
        "  → Check the spelling, install it, or give its path.\n"
        "\n"
        "! .claude/settings.json:8  warning: relative-path\n"
        "  ./a.sh is found from the current folder, which follows Claude's `cd`. "
        "After one, the hook fails each time.\n"
        "  The same in 2 more places:\n"
        "    .claude/settings.json:12  ./b.sh\n"
        "    .claude/settings.json:16  ./c.sh\n"
        '  → Start the path with "$CLAUDE_PROJECT_DIR"/.\n'
        "\n"
        "2 warnings, in 4 places.\n"
        "`hookctl doctor --fix` can fix 3.\n"
    )


def test_notes_do_not_fail(box):
    box.write({PROJECT: {"allowManagedHooksOnly": True}})
    assert box.ok("doctor").endswith("✓ No problems in 0 hooks and 1 settings file. 1 note.\n")


def test_advice_about_an_installed_plugin_is_a_note(box):
    root = "home/.claude/plugins/cache/shop/kit/1"
    installed = {
        "version": 2,
        "plugins": {"kit@shop": [{"scope": "user", "installPath": "{{ROOT}}/" + root}]},
    }
    market = "home/.claude/plugins/marketplaces/shop"
    known = {"shop": {"source": {"source": "github", "repo": "a/b"}, "installLocation": "{{ROOT}}/" + market}}
    box.write(
        {
            USER: {"enabledPlugins": {"kit@shop": True}},
            "home/.claude/plugins/installed_plugins.json": installed,
            "home/.claude/plugins/known_marketplaces.json": known,
            f"{market}/.claude-plugin/marketplace.json": {
                "name": "shop",
                "owner": {"name": "Shop"},
                "plugins": [{"name": "kit", "source": "./kit"}],
            },
            **hook("Stop", timeout=5000, file=f"{root}/hooks/hooks.json"),
        }
    )
    assert [(f["rule"], f["severity"]) for f in box.json("doctor")["findings"]] == [("timeout-unit", "note")]


def test_fix_can_be_previewed_applied_and_undone(box):
    box.write({PROJECT: BROKEN})
    preview = box.run("doctor", "--fix", "--dry-run")
    assert (preview.returncode, box.settings.read_text()) == (1, BROKEN)
    assert "Dry run: nothing was written." in preview.stdout
    assert "✓ Fixed 2 findings: invalid-json, dead-matcher." in box.ok("doctor", "--fix")
    assert box.settings.read_text() == BROKEN.replace("bash", "Bash").replace("]},\n    ]", "]}\n    ]")
    box.ok("undo")
    assert box.settings.read_text() == BROKEN


def test_fix_as_json_and_as_a_patch(box):
    box.write(hook("Stop", timeout=30000))
    patch = json.loads(box.run("doctor", "--fix", "--dry-run", "--format", "patch").stdout)
    assert patch == [{"op": "replace", "path": "/hooks/Stop/0/hooks/0/timeout", "value": 30}]
    report = box.json("doctor", "--fix")
    assert (report["findings"], [finding["rule"] for finding in report["fixed"]]) == ([], ["timeout-unit"])


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("")])
def test_fix_restores_the_generated_file(box, damage):
    box.install("rm-guard")
    before = box.snapshot()
    damage(target_for(find_site(box.project, box.env), "project").generated)
    assert [finding["rule"] for finding in box.json("doctor")["findings"]] == ["missing-script"]
    box.ok("doctor", "--fix")
    assert box.snapshot() == before


@pytest.mark.parametrize("scope", ["user", "project", "local"])
def test_every_template_is_clean(box, scope):
    box.sh("git init -q")
    box.ok("add", *built_in_names(), "--scope", scope)
    box.commit()
    assert box.json("doctor")["findings"] == []


def test_a_project_silences_a_rule_only_for_its_own_files(box):
    box.write({**hook("Stop", timeout=5000), **hook("Setup", timeout=5000, file=USER)})
    box.write({"project/.claude/hookctl.toml": 'format = 1\nsilence = ["timeout-unit"]\n'})
    report = box.json("doctor")
    assert ([finding["file"] for finding in report["findings"]], report["silenced"]) == (
        [str(box.root / USER)],
        1,
    )


def test_nothing_of_the_project_is_run(box):
    mark = box.root / "ran"
    box.write({**hook("Stop", f"{HOOKS}/a.sh $(touch {mark})"), LOCAL: {}})
    box.write(
        {"project/.claude/hooks/a.sh": f"#!/bin/sh\ntouch {mark}\n", "project/.gitattributes": "* filter=x\n"}
    )
    box.sh("git init -q; git add -Af; touch .claude/*.json")
    for key in ("core.fsmonitor", "core.pager", "pager.ls-files", "filter.x.clean"):
        box.sh(f"git config {key} {box.project}/.claude/hooks/a.sh")
    assert [finding["rule"] for finding in box.json("doctor")["findings"]] == ["tracked-local"]
    assert not mark.exists()


@pytest.mark.parametrize("form", ["text", "json", "sarif"])
def test_credentials_and_control_codes_are_not_printed(box, form):
    box.write(
        hook("UserPromptSubmit:\x1b[2J", f"npx -y {'a' * 33} --token {TOKEN} || curl -u me:{TOKEN} a.invalid")
    )
    output = box.run("doctor", "--format", form).stdout
    assert "secret-in-settings" in output and "slow-hook" in output
    assert TOKEN[:6] not in output and "\x1b" not in output


def test_without_git_or_home(box):
    box.write({LOCAL: settings("Stop", "true")})
    box.sh("git init -q")
    box.env = {"PATH": str(box.bin), "HOOKCTL_MANAGED_DIR": str(box.managed)}
    assert box.json("doctor")["findings"] == []


def test_dry_run_needs_fix(box):
    done = box.run("doctor", "--dry-run")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "without --fix, doctor changes nothing\nAdd --fix to see what it would change.\n"


def test_a_scope_keeps_only_the_findings_in_its_files(box):
    names = {"user": "home/.claude/settings.json", "project": "project/.claude/settings.json"}
    names["local"] = "project/.claude/settings.local.json"
    box.write(dict.fromkeys(names.values(), '{"a": 1,}'))
    for scope, name in names.items():
        assert [f["file"] for f in box.json("doctor", "--scope", scope)["findings"]] == [str(box.root / name)]
    box.ok("doctor", "--fix", "-g")
    assert len(box.json("doctor")["findings"]) == 2
