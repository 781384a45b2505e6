"""hookctl's own handlers. Its code is known by comparing it with our copy, and the rest is followed."""

from collections.abc import Iterator
from pathlib import Path

from hookctl.analysis.follower import trace_file, trace_line, trace_python
from hookctl.analysis.source import SourceCode
from hookctl.audit.answers import covers
from hookctl.audit.facts import Citation, Noted, ProjectContext, TracedCommand
from hookctl.audit.report import Guard, Occasion
from hookctl.audit.survey.guards import can_hold_back
from hookctl.audit.survey.surveyor import Surveyor
from hookctl.claude.hooks import Hook
from hookctl.claude.site import Site
from hookctl.files.values import as_list, compact
from hookctl.install.first_release import OldHandler, digest, old_handler, released
from hookctl.install.generated import parse_generated
from hookctl.install.launch import Launch, generated_path, launch_of
from hookctl.install.targets import path_of
from hookctl.install.template import built_in, is_built_in
from hookctl.install.verifying import Inspection, Piece, inspect
from hookctl.runtime.shell.programs import interpreter_name

# What our own code goes on to run, where the repository decides what that does.
_PROJECT_COMMANDS = {
    **dict.fromkeys(("test-gate", "test-related"), "npm test; make test; pytest; npx jest; npx vitest"),
    **{name: f"npx {name}" for name in ("prettier", "eslint", "biome")},
}
_EXEMPTING_OPTIONS = ("allow", "unless")
_WORDING_OPTIONS = ("deny", "ask", "tell", "catches", "passes")


def survey_template(
    surveyor: Surveyor, context: ProjectContext, trigger: Occasion, citation: Citation, hook: Hook
) -> bool:
    """Says whether the handler is one of hookctl's."""
    handler = _Handler(surveyor, context, trigger, citation, hook)
    if launch := launch_of(hook.handler):
        handler.survey_generated(launch)
        return True
    old = old_handler(hook.handler)
    if old and interpreter_name(old.python) in ("python", "py", "pypy"):
        handler.survey_copies(old)
        return True
    return False


class _Handler:
    def __init__(
        self, surveyor: Surveyor, context: ProjectContext, trigger: Occasion, citation: Citation, hook: Hook
    ) -> None:
        self._surveyor, self._context, self._trigger = surveyor, context, trigger
        self._citation, self._hook = citation, hook
        self._tree = surveyor.tree
        self._site = Site(context.folder, surveyor.tree)
        self._scripts: list[str] = []

    def survey_generated(self, launch: Launch) -> None:
        path = generated_path(self._site, launch, self._hook.origin.root)
        self._follow_interpreter(launch.python)
        inspection = Inspection([], [], [])
        if data := self._generated_data(path):
            inspection = inspect(data, launch.event)
        for piece in inspection.foreign:
            self._follow_piece(path, piece)
        if not inspection.members:
            self._add_run(f"hookctl {launch.file}")
        for name in inspection.members:
            commands = [command for command in inspection.commands if command.name == name]
            for command in commands:
                self._follow_line(command.text, self._cite(path, command))
            if name in _PROJECT_COMMANDS:
                self._follow_line(_PROJECT_COMMANDS[name], self._citation)
            is_template = is_built_in(name) or any(name in piece.name for piece in inspection.foreign)
            words = ["hookctl", "template" if is_template else "rule", name]
            is_plain = not (commands or inspection.foreign or launch.python)
            self._add_run(" ".join([*words, *(f"({command.text})" for command in commands)]), name, is_plain)
        if inspection.members and can_hold_back(self._hook):
            self._surveyor.facts.guards += self._guards(path, inspection.members)

    def survey_copies(self, old: OldHandler) -> None:
        """What 0.1.0 installed."""
        folder = self._tree.resolve(path_of(self._site, old.script).parent)
        self._follow_interpreter(old.python)
        commands = [word.removeprefix("command=") for word in old.arguments if word.startswith("command=")]
        for command in [*commands, _PROJECT_COMMANDS.get(old.template, "")]:
            self._follow_line(command, self._citation)
        files = list(self._tree.files_below(folder))
        for cache in sorted({path.parent for path in files if path.suffix == ".pyc"}):
            self._surveyor.facts.template_folders.append(
                (self._follow_line("", self._citation), cache.parent)
            )
        altered = [path for path in files if self._is_altered(folder, path)]
        for path in altered:
            self._surveyor.facts.altered_templates.append(
                Noted(self._context.cite_file(path, (self._citation.file,)))
            )
            self._follow_file(path, "python")
        is_plain = not (altered or commands or "/" in old.python)
        self._add_run(" ".join(["hookctl template", old.template, *old.arguments]), old.template, is_plain)

    def _generated_data(self, path: Path) -> bytes | None:
        """Read once, though every event's handler starts the same file."""
        remembered = self._surveyor.analysis.remembered
        if (key := ("generated", path)) not in remembered:
            remembered[key] = self._tree.data(path)
        data: bytes | None = remembered[key]
        return data

    def _guards(self, path: Path, names: list[str]) -> Iterator[Guard]:
        event, generated = self._hook.event, parse_generated(self._generated_data(path))
        for name in names:
            is_guard = not is_built_in(name) or built_in(name).guard
            if not (is_guard and generated and name in generated.installed and name not in generated.paused):
                continue
            tools = generated.matchers.get(name, {}).get(event, "").split("|")
            stops = {f"{event} {tool}".strip() for tool in tools if covers(self._hook, tool)}
            exemptions = set()
            for option, value in generated.installed[name].options.items():
                values = {f"{option} = {compact(item)}" for item in as_list(value) or [value]}
                if option in _EXEMPTING_OPTIONS:
                    exemptions |= {f"it matches {value}" for value in values}
                elif option not in _WORDING_OPTIONS:
                    stops |= values
            yield Guard(f"hookctl's {name}", self._citation.position, frozenset(stops), frozenset(exemptions))

    def _add_run(self, shown: str, name: str = "", is_plain: bool = False) -> None:
        scripts = tuple(dict.fromkeys(self._scripts))
        if is_plain and is_built_in(name):
            summary = built_in(name).summary.rstrip(".")
            more = {"template": name, "summary": summary[:1].lower() + summary[1:]}
            self._surveyor.add_run(self._trigger, self._citation, shown, scripts=scripts, **more)
        else:
            self._surveyor.add_run(self._trigger, self._citation, shown, scripts=scripts)

    def _cite(self, path: Path, piece: Piece) -> Citation:
        top = self._context.cite_file(path, (*self._citation.via, self._citation.file))
        return top._replace(position=top.position._replace(line=piece.line), evidence=piece.text)

    def _follow_line(self, line: str, citation: Citation) -> TracedCommand:
        trace = trace_line(line, self._context.environment, self._surveyor.analysis)
        self._scripts += self._surveyor.scripts_of(trace)
        return self._surveyor.keep(
            TracedCommand(self._context, citation, trace, self._trigger.name, self._hook)
        )

    def _follow_file(self, path: Path, language: str = "") -> None:
        trace = trace_file(path, self._context.environment, self._surveyor.analysis, language)
        self._scripts += self._surveyor.scripts_of(trace)
        self._surveyor.keep(
            TracedCommand(self._context, self._citation, trace, self._trigger.name, self._hook)
        )

    def _follow_piece(self, path: Path, piece: Piece) -> None:
        """Once, though every event's handler starts the same file."""
        remembered = self._surveyor.analysis.remembered
        self._scripts.append(self._tree.name_of(path))
        if (key := (path, piece)) not in remembered:
            source = SourceCode("\n" * (piece.line - 1) + piece.text, path)
            remembered[key] = trace_python(source, self._context.environment, self._surveyor.analysis)
            self._surveyor.facts.altered_templates.append(
                Noted(self._cite(path, piece)._replace(evidence=piece.name))
            )
        self._surveyor.keep(
            TracedCommand(self._context, self._citation, remembered[key], self._trigger.name, self._hook)
        )

    def _follow_interpreter(self, python: str) -> None:
        if "/" in python:
            self._follow_file(path_of(self._site, python))

    def _is_altered(self, folder: Path, path: Path) -> bool:
        if path.parent.name == "__pycache__" or path.suffix not in (".py", ".pyc", ".so", ".pyd"):
            return False
        known = path.is_relative_to(folder) and released()["digests"].get(path.relative_to(folder).as_posix())
        return bool(digest(self._tree.data(path) or b"") != known)
