"""Skills and commands, whose hooks no firing case reaches. Each result was observed in Claude Code."""

import pytest

from tests.firing.settings import MANAGED, USER, setup_of

OWN, PROJECTS, COMPANYS = (f"{level}/.claude/skills/a/SKILL.md" for level in ("home", "project", "managed"))
OWN_COMMAND, PROJECTS_COMMAND = (f"{level}/.claude/commands/a.md" for level in ("home", "project"))


def skill(mark, extra=""):
    handler = f"{{type: command, command: {mark}}}"
    return f"---\n{extra}hooks:\n  Stop:\n    - hooks:\n        - {handler}\n---\nText\n"


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({OWN: skill("user"), PROJECTS: skill("project")}, ["user"]),
        ({OWN: skill("user"), COMPANYS: skill("managed")}, ["managed"]),
        ({PROJECTS: skill("skill"), OWN_COMMAND: skill("command")}, ["skill"]),
        ({PROJECTS_COMMAND: skill("project"), OWN_COMMAND: skill("user")}, ["user"]),
        ({COMPANYS: skill("managed"), MANAGED: {"allowManagedHooksOnly": True}}, []),
        ({COMPANYS: skill("managed"), USER: {"disableAllHooks": True}}, []),
        ({COMPANYS: skill("managed"), MANAGED: {"strictPluginOnlyCustomization": True}}, ["managed"]),
        ({PROJECTS: skill("project"), USER: {"skillOverrides": {"a": "off"}}}, []),
        ({PROJECTS: skill("project", "PreToolUse: [1]\n")}, []),
        ({PROJECTS: skill("project", "description: Use when: x\n")}, ["project"]),
    ],
)
def test_whose_hooks_run_once_invoked(box, files, wanted):
    box.write(files)
    assert [hook.text for hook in setup_of(box).hooks if hook.status == "on-demand"] == wanted
