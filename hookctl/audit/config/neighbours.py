"""What other programs run when the same folder is opened: editors, containers, direnv, npm and git."""

import re
from pathlib import Path
from typing import Any

from hookctl.audit.code.source import Source
from hookctl.audit.code.task_runners import INSTALL_SCRIPTS
from hookctl.audit.config.launching import Start, texts_at
from hookctl.audit.report import DEMAND, NEIGHBOUR, Spot, Trigger
from hookctl.audit.view import ROOT
from hookctl.files.document import Document
from hookctl.files.values import Pointer, as_list, as_object, value_at
from hookctl.runtime.shell import quoted

_IN_CONTAINER = (
    "onCreateCommand",
    "updateContentCommand",
    "postCreateCommand",
    "postStartCommand",
    "postAttachCommand",
)
_SETTING_UP = ("persistence", "elevated-command", "user-settings-write", "unpinned-run")
_GIT_COMMANDS = (
    "fsmonitor",
    "sshcommand",
    "pager",
    "editor",
    "askpass",
    "external",
    "textconv",
    "clean",
    "smudge",
    "process",
    "helper",
)


def check_neighbours(start: Start) -> None:
    survey = start.survey
    if tasks := survey.json(ROOT / ".vscode/tasks.json"):
        _check_tasks(start, tasks, ("tasks",))
    for name in survey.tree.names(ROOT):
        if name.endswith(".code-workspace") and (workspace := survey.json(ROOT / name)):
            _check_tasks(start, workspace, ("tasks", "tasks"))
    folders = [ROOT / ".devcontainer" / name for name in ["", *survey.tree.names(ROOT / ".devcontainer")]]
    for path in [ROOT / ".devcontainer.json", *(folder / "devcontainer.json" for folder in folders)]:
        if container := survey.json(path):
            _check_container(start, container)
    if survey.tree.is_file(envrc := ROOT / ".envrc"):
        start.launch_file(
            Trigger(NEIGHBOUR, "direnv, once allowed", "other"), start.top_of(envrc), envrc, "shell"
        )
    if manifest := survey.json(ROOT / "package.json"):
        for name in INSTALL_SCRIPTS:
            for pointer, script in texts_at(manifest, "scripts", name):
                start.launch(
                    Trigger(NEIGHBOUR, f"npm {name}", "other"), start.spot(manifest, *pointer), script
                )
    _check_yarn(start)
    if survey.tree.is_dir(ROOT / ".git"):
        _check_git(start)


def check_previews(start: Start) -> None:
    """The servers that the desktop app starts."""
    if document := start.survey.json(start.folder / ".claude/launch.json"):
        for index, item in enumerate(map(as_object, as_list(value_at(document.value, ("configurations",))))):
            program = [str(item["program"]), *as_list(item.get("args"))] if "program" in item else []
            command, args = (
                str(item.get("runtimeExecutable", "node")),
                [*as_list(item.get("runtimeArgs")), *program],
            )
            spot = start.spot(document, "configurations", index, "runtimeExecutable")
            trigger = Trigger(DEMAND, f"desktop preview {item.get('name', '')}", "other")
            start.launch(trigger, spot._replace(evidence=" ".join(map(str, [command, *args]))), command, args)


def _check_tasks(start: Start, document: Document, pointer: Pointer) -> None:
    tasks = [as_object(task) for task in as_list(value_at(document.value, pointer))]
    labels = {str(task.get("label")): index for index, task in enumerate(tasks)}
    waiting = [
        i
        for i, task in enumerate(tasks)
        if str(value_at(task, ("runOptions", "runOn"))).lower() == "folderopen"
    ]
    for index in waiting:
        start.survey.report(
            "editor-task",
            start.spot(document, *pointer, index, "runOptions"),
            "VS Code runs this task when the folder is opened",
        )
    seen = set(waiting)
    for index in waiting:  # It grows by the tasks that these depend on.
        needed = {
            labels[name] for _, name in texts_at(document, *pointer, index, "dependsOn") if name in labels
        }
        waiting += sorted(needed - seen)
        seen |= needed
        for system in ((), ("linux",), ("osx",), ("windows",)):
            task = as_object(value_at(tasks[index], system))
            if line := _task_line(task):
                spot = start.spot(document, *pointer, index, *system, "command")._replace(evidence=line)
                start.with_variables({"workspaceFolder": ROOT}).launch_text(
                    Trigger(NEIGHBOUR, "VS Code task", "other"), spot, line
                )


def _task_line(task: dict[str, Any]) -> str:
    if "script" in task:
        return f"npm run {task['script']}"
    words = [
        str(as_object(word).get("value", word)).replace("${workspaceFolder}", ".")
        for word in as_list(task.get("args"))
    ]
    return " ".join([str(task["command"]), *map(quoted, words)]) if "command" in task else ""


def _check_container(start: Start, document: Document) -> None:
    for key in ("initializeCommand", *_IN_CONTAINER):
        where = (
            start.doubted("inside the dev container", "medium", _SETTING_UP)
            if key in _IN_CONTAINER
            else start
        )
        value = as_object(document.value).get(key)
        for command in filter(None, value.values() if isinstance(value, dict) else [value]):
            line = (
                " ".join(quoted(str(word)) for word in command) if isinstance(command, list) else str(command)
            )
            trigger, spot = Trigger(NEIGHBOUR, f"dev container {key}", "other"), where.spot(document, key)
            where.launch_text(trigger, spot, line)


def _check_yarn(start: Start) -> None:
    """Claude Code once ran these by asking yarn for its version. Yarn's own releases are not followed."""
    for file in (".yarnrc.yml", ".yarnrc"):
        source = Source(start.survey.text(ROOT / file) or "", start.top_of(ROOT / file), ROOT / file)
        for match in re.finditer(
            r"""(?m)^[ -]*(?:yarnPath:|yarn-path|path:) +["']?([^\s"']+)""", source.text
        ):
            if not re.search(r"\.yarn/(releases/yarn-[\w.-]+|plugins/@yarnpkg/[\w-]+)\.c?js$", match[1]):
                spot = source.at_offset(match.start())
                start.survey.report("program-choice", spot, f"Any yarn command runs {match[1]}")
                start.launch_file(
                    Trigger(NEIGHBOUR, "yarn", "other"), spot, Path(start.path(match[1])), "javascript"
                )


def _check_git(start: Start) -> None:
    """A clone never brings these, but an archive or a shared folder does."""
    survey, config = start.survey, ROOT / ".git/config"
    source = Source(survey.text(config) or "", start.top_of(config), config)
    hooks = [ROOT / ".git/hooks"]
    for match in re.finditer(r"(?m)^(?:\[.*\])?[ \t]*(\w+)[ \t]*=[ \t]*(.*?)\r?$", source.text):
        key, value, spot = (
            match[1].lower(),
            match[2].removeprefix('"').removesuffix('"'),
            source.at_offset(match.start()),
        )
        if key == "hookspath":
            hooks.append(Path(start.path(value)))
        elif key in _GIT_COMMANDS and value.lower() not in ("true", "false", ""):
            _check_git_command(start, key, value, spot)
        elif key == "email" and re.search(r"[`;|]|\$\(", value):
            survey.report(
                "git-config-command",
                spot,
                "user.email holds shell code, which old versions of Claude Code ran",
            )
    if survey.tree.is_file(common := ROOT / ".git/commondir"):
        survey.report(
            "protection-off",
            start.top_of(common),
            "Borrows another folder's trust, in versions before 2.1.84",
        )
    for path in (folder / name for folder in hooks for name in survey.tree.names(folder) if "." not in name):
        start.launch_file(Trigger(NEIGHBOUR, f"git hook {path.name}", "other"), start.top_of(path), path)


def _check_git_command(start: Start, key: str, value: str, spot: Spot) -> None:
    start.launch_text(Trigger(NEIGHBOUR, f"git {key}", "other"), spot, value.removeprefix("!"))
    if key == "fsmonitor":
        start.survey.report(
            "git-config-command", spot, "Runs on git status, which Claude Code calls at start-up"
        )
