"""What the rules look at: the loaded setup, and the trace of each command hook."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from hookctl.analysis.follower import trace_handler
from hookctl.analysis.source import line_and_column
from hookctl.analysis.trace import ProgramStart, Trace
from hookctl.analysis.tracer import Analysis
from hookctl.claude.events import EVENTS
from hookctl.claude.hook_syntax import handler_problems
from hookctl.claude.hooks import Hook, Origin, numbered
from hookctl.claude.invocation import Code, environment_of
from hookctl.claude.keys import HELPER_COMMANDS
from hookctl.claude.loader import Setup, hooks_of_layer
from hookctl.claude.settings import Layer, judge
from hookctl.doctor.computer import Computer
from hookctl.doctor.hook_facts import event_meant_by, is_shared, position_of
from hookctl.doctor.permission_lists import PermissionLists
from hookctl.doctor.relocation import relocated
from hookctl.doctor.repair import as_strict_json
from hookctl.doctor.reshaping import command_joined, handler_as_meant, listed_hooks
from hookctl.doctor.strays import Stray, hooks_only_in, stray_settings, what_runs
from hookctl.errors import closest
from hookctl.files.document import MAX_BYTES, Position, read_json
from hookctl.files.tree import Unreadable
from hookctl.files.values import Json, as_object
from hookctl.install.git_status import conflicts_of
from hookctl.install.inventory import is_ours, items_of
from hookctl.install.targets import Target, targets_read

_MAX_HINTS = 20
_MAX_FOLDERS = 100
_MAX_MATCHES = 5
_WINDOWS_SCRIPT = r"(?!gradlew|mvnw|make\.|install\.).*\.(bat|cmd|ps1)"
_ON_WINDOWS = r"""\b[C-F]:[\\/]|"cmd"|\bWindows\b"""
_SPEAK_OF_THE_MACHINE = (".mcp.json", ".claude/settings.json", ".claude/settings.local.json", "CLAUDE.md")


class UnplacedFinding(NamedTuple):
    """A finding that has no position yet."""

    message: str
    remedy: str


class Traced(NamedTuple):
    hook: Hook
    trace: Trace
    is_relocated: bool = False  # With the project's copies of scripts that are absent where it names them.

    def at(self, position: Position | None) -> Position:
        """A position in a script, or else that of the handler's command."""
        return position or position_of(self.hook, "command")

    def line_at(self, position: Position | None) -> str:
        """The text of a line in a script, or else the handler's command."""
        if not position:
            return self.hook.text
        script = self.trace.scripts.get(position.file)
        lines = ((script and script.text) or "").split("\n", position.line)
        return "".join(lines[position.line - 1 : position.line])

    def search(self, pattern: str, hint: str) -> Iterator[tuple[Position, re.Match[str]]]:
        """The first match in the code of each of its files that holds `hint`, which is faster to look for."""
        for path, script in self.trace.scripts.items():
            text = script.text or ""
            matches = islice(re.finditer(pattern, text), _MAX_MATCHES) if hint in text else ()
            if found := next((found for found in matches if self._is_code(found)), None):
                yield Position(path, *line_and_column(text, _start_of(found))), found

    def _is_code(self, found: re.Match[str]) -> bool:
        """Not in a comment or a docstring."""
        start = _start_of(found)
        before = found.string[found.string.rfind("\n", 0, start) + 1 : start]
        return self.trace.mentions(before + found.string[start : start + 2])

    def remarks_on(self, pattern: str) -> bool:
        """Whether a script says something, in its code or in its comments."""
        return any(re.search(pattern, script.text or "") for script in self.trace.scripts.values())

    @property
    def scripts(self) -> Iterator[tuple[ProgramStart, Code, Path]]:
        """The files that it starts, whether they exist or not."""
        return (
            (step, step.code, step.code.path) for step in self.trace.steps if step.code and step.code.path
        )


class Checkup:
    def __init__(self, setup: Setup, computer: Computer) -> None:
        self.setup = setup
        self.site = setup.site
        self.computer = computer
        self.targets = targets_read(setup.site)
        self._traces: dict[object, Trace] = {}
        self._analysis = Analysis()
        self._hints_given = 0

    @cached_property
    def hooks(self) -> list[Hook]:
        """The well-formed hooks that are meant to run, even if another mistake stops them for now."""
        off = {plugin.root for plugin in self.setup.plugins if plugin.off}
        return [
            hook
            for hook in map(_as_meant, [*self.setup.hooks, *self._unloaded_hooks(), *self._stray_hooks()])
            if hook.event in EVENTS and hook.status != "disabled" and hook.origin.root not in off
            if hook.status != "invalid" or _well_formed(hook)
        ]

    @cached_property
    def _lost_layers(self) -> list[Layer]:
        """The settings files that Claude Code drops, read past their comments and trailing commas."""
        lost = (layer for layer in self.setup.layers if layer.loss and layer.document.text)
        return [
            judge(layer.scope, as_strict_json(layer.document)) if layer.document.error else layer
            for layer in lost
        ]

    def _unloaded_hooks(self) -> Iterator[Hook]:
        """Those that the loader does not find: behind bad JSON, or in a list in place of an object."""
        unparsed = {layer.document.path for layer in self.setup.layers if layer.document.error}
        for layer in self._lost_layers:
            found = layer.declarations if layer.document.path in unparsed else []
            hooks = hooks_of_layer(layer._replace(declarations=[*found, *listed_hooks(layer.written)]))
            yield from (hook.stopped("invalid", "file dropped") for hook in numbered(hooks))

    @cached_property
    def strays(self) -> list[Stray]:
        return stray_settings(self.setup)

    @cached_property
    def loaded_commands(self) -> set[str]:
        return {what_runs(hook.fields) for hook in self.setup.hooks}

    def _stray_hooks(self) -> Iterator[Hook]:
        """Those of a file that is never read, as they will be in the settings. Not a plugin's source."""
        for document, _ in self.strays:
            if not document.error and "PLUGIN_ROOT" not in document.text:
                scope = "project" if document.path.is_relative_to(self.site.start) else "user"
                layer = Layer(scope, document, hooks_only_in(document, self.loaded_commands), [])
                yield from (
                    hook.stopped("invalid", "file unread") for hook in numbered(hooks_of_layer(layer))
                )

    @cached_property
    def traced(self) -> list[Traced]:
        """The command hooks, apart from our templates, each as it is meant to run."""
        return [self._relocated(each) for each in self._as_written]

    @cached_property
    def _as_written(self) -> list[Traced]:
        hooks = (hook for hook in self.hooks if hook.type == "command" and not is_ours(hook.fields))
        return [self._traced(hook) for hook in hooks]

    @cached_property
    def helpers(self) -> list[Traced]:
        """The status line and the like, each as a hook whose event is the name of its setting."""
        found = []
        for pointer in HELPER_COMMANDS:
            for layer, _, command in self.setup.merged.sources(*map(str, pointer))[-1:]:
                origin = Origin(layer.scope, layer.document, layer.scope)
                handler = {"type": "command", "command": str(command)}
                found.append(self._traced(Hook(origin, pointer[:1], str(pointer[0]), None, handler)))
        return found

    @cached_property
    def launched(self) -> list[Traced]:
        """Every command that must be able to start. One that is relocated is here in both forms."""
        return [*self._as_written, *self.helpers, *(each for each in self.traced if each.is_relocated)]

    def _relocated(self, each: Traced) -> Traced:
        if each.hook.scope not in ("project", "local"):
            return each
        if trace := relocated(each.trace, environment_of(self.site, each.hook.origin.root), self._analysis):
            return Traced(each.hook, trace, is_relocated=True)
        return each

    def _traced(self, hook: Hook) -> Traced:
        fields, root = hook.fields, hook.origin.root
        key = fields["command"], str(fields.get("args")), fields.get("shell"), root
        if key not in self._traces:
            self._traces[key] = trace_handler(fields, environment_of(self.site, root), self._analysis)
        return Traced(hook, self._traces[key])

    @cached_property
    def environment(self) -> dict[str, str]:
        """The variables that a hook inherits."""
        declared = as_object(self.setup.merged.get("env"))
        return {**self.site.env, **{name: str(value) for name, value in declared.items()}}

    @cached_property
    def permissions(self) -> PermissionLists:
        return PermissionLists(self.setup, self.setup.layers)

    @cached_property
    def lost_permissions(self) -> PermissionLists:
        """The rules that will count once their files are mended."""
        skipped = [problem for problem in self.setup.problems if not problem.loses_file]
        layers = [
            layer._replace(problems=[problem for problem in skipped if problem.document is layer.document])
            for layer in self._lost_layers
        ]
        return PermissionLists(self.setup, layers)

    @cached_property
    def conflicts(self) -> dict[Target, list[Position]]:
        """Where each scope's files hold a merge conflict."""
        return {target: conflicts_of(self.site, target) for target in self.targets}

    @cached_property
    def running_templates(self) -> set[str]:
        return {item.name for item in items_of(self.setup) if item.kind == "template" and item.hook.runs}

    @cached_property
    def top_names(self) -> set[str]:
        return set(self.site.tree.names(self.site.start))

    @cached_property
    def folders_to_search(self) -> list[str]:
        """The names at the root that are looked into. Some may be files."""
        return sorted(self.top_names)[:_MAX_FOLDERS]

    @cached_property
    def env_examples(self) -> list[str]:
        """The names of those at the root, or one folder down."""
        below = (self.site.tree.names(self.site.start / name) for name in self.folders_to_search)
        names = {name for name in chain(self.top_names, *below) if name.startswith(".env.")}
        return sorted(name for name in names if name.endswith((".example", ".sample", ".template")))

    def text_of(self, path: Path | str) -> str:
        """Of a file in the project; nothing if it is absent or cannot be read."""
        with suppress(Unreadable):
            return (self.site.tree.read(self.site.start / path, MAX_BYTES) or b"").decode(errors="replace")
        return ""

    @cached_property
    def uses_worktrees(self) -> bool:
        """Whether the project has any of Claude Code's, or keeps them out of git."""
        folder = ".claude/worktrees"
        return folder in self.text_of(".gitignore") or self.site.tree.is_dir(self.site.start / folder)

    @cached_property
    def uses_windows(self) -> bool:
        """Whether there is a sign that somebody works on the project there."""
        if any(re.fullmatch(_WINDOWS_SCRIPT, name) for name in self.top_names):
            return True
        return any(re.search(_ON_WINDOWS, self.text_of(name)) for name in _SPEAK_OF_THE_MACHINE)

    @cached_property
    def _package(self) -> Json:
        manifest = read_json(self.site.tree, self.site.start / "package.json")
        return as_object(manifest and manifest.value)

    @cached_property
    def package_scripts(self) -> set[str]:
        return set(as_object(self._package.get("scripts")))

    @cached_property
    def package_versions(self) -> dict[str, str]:
        tables = (as_object(self._package.get(key)) for key in ("dependencies", "devDependencies"))
        return {name: str(version) for table in tables for name, version in table.items()}

    def is_tracked(self, path: Path) -> bool:
        return bool(self.modes_in_git.get(path))

    def similar_file(self, path: Path) -> str | None:
        """The file beside `path` that it may be a slip for. Looking is slow, so only a few get one."""
        self._hints_given += 1
        if self._hints_given > _MAX_HINTS:
            return None
        return closest(path.name, self.site.tree.names(path.parent)[:500])

    def has_program(self, name: str) -> bool:
        return self.computer.has_program(name, self.environment.get("PATH", os.defpath))

    @cached_property
    def modes_in_git(self) -> dict[Path, str]:
        """For the project's settings, hookctl's files, and the scripts that shared hooks start directly."""
        local = [layer.document.path for layer in self.setup.layers if layer.scope == "local"]
        shared = (each for each in self.launched if is_shared(each.hook))
        scripts = {path for each in shared for _, code, path in each.scripts if code.direct and code.text}
        ours = [path for target in self.targets for path in self.shared_files(target)]
        return self.computer.modes_in_git([*local, *ours, *sorted(scripts)])

    def shared_files(self, target: Target) -> list[Path]:
        """As git names them. The settings come first."""
        folder = self.site.tree.resolve(target.folder)
        files = (target.settings, target.record, target.generated)
        return [folder / file.name for file in files if target.scope == "project"]


def _start_of(found: re.Match[str]) -> int:
    return found.start("slip") if "slip" in found.re.groupindex else found.start()


def _well_formed(hook: Hook) -> bool:
    return not any(handler_problems(hook.handler))


def _as_meant(hook: Hook) -> Hook:
    """Under the event that a misspelled one stands for, with its type, and with no matcher but text."""
    if hook.status == "invalid":
        hook = hook._replace(handler=handler_as_meant(command_joined(hook.handler)))
    if hook.event not in EVENTS:
        hook = hook._replace(event=event_meant_by(hook.event) or hook.event)
    return hook if isinstance(hook.matcher, str | None) else hook._replace(matcher=None)
