"""What a survey of a repository finds, for the rules to judge."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from hookctl.analysis.source import line_and_column, line_starts
from hookctl.analysis.trace import Invocation, Trace
from hookctl.analysis.tracer import located
from hookctl.audit.cloud import is_cloud_only
from hookctl.audit.paths import ENV_FILE, HOME
from hookctl.audit.report import Guard, Runnable
from hookctl.audit.view import ROOT, View
from hookctl.claude.events import OBSERVED_VERSION
from hookctl.claude.extensions import Extension
from hookctl.claude.hooks import Hook
from hookctl.claude.invocation import HookEnvironment, substituted
from hookctl.files.document import Document, Position
from hookctl.files.values import Pointer, as_list, compact, value_at
from hookctl.findings import Finding, Severity, lower_of, shortened
from hookctl.masking import mask_value

SKIPPED = f"Claude Code {OBSERVED_VERSION} skips this, but another version or system may not"
_UNREACHED = "in code that nothing seems to call"
_IN_THE_CLOUD = "only in Claude Code on the web"
_LONG_LINE = 200

Fact = TypeVar("Fact")


class Doubt(NamedTuple):
    """Why something may not run, or may do less harm."""

    caveat: str = ""
    ceiling: Severity = "high"  # No finding is rated above this.
    in_container: bool = False
    is_unreached: bool = False  # No visible way leads to the code.


class Citation(NamedTuple):
    """A line of the repository, and how it is reached. The position's file is relative to the top."""

    position: Position
    evidence: str = ""
    via: tuple[str, ...] = ()
    doubt: Doubt = Doubt()

    @property
    def file(self) -> str:
        return self.position.file.as_posix()

    def finding(self, message: str, remedy: str, severity: Severity = "high", caveat: str = "") -> Finding:
        message = shortened(message, 400)
        if caveat := self.doubt.caveat or caveat:
            message += f" ({caveat})"
        return Finding(
            self.position,
            message,
            remedy,
            evidence=shortened(self.evidence, _LONG_LINE),
            via=tuple(name for name in dict.fromkeys(self.via) if name != self.file),
            severity=lower_of(severity, self.doubt.ceiling),
        )

    def if_reached(self, severity: Severity) -> "Citation":
        """For what applications ordinarily do: it is a step below `severity` in code that is not reached."""
        if not self.doubt.is_unreached:
            return self
        ceiling = lower_of(self.doubt.ceiling, "medium" if severity == "high" else "low")
        return self._replace(
            doubt=self.doubt._replace(caveat=self.doubt.caveat or _UNREACHED, ceiling=ceiling)
        )

    def setup_finding(self, message: str, remedy: str, severity: Severity = "high") -> Finding:
        """For a step that is ordinary in setting up a container."""
        if self.doubt.in_container:
            return self.finding(message, remedy, "low")
        return self.if_reached(severity).finding(message, remedy, severity)

    def in_text(self, text: str, offset: int) -> "Citation":
        """An offset in this citation's file, whose text is given."""
        position = Position(self.position.file, *line_and_column(text, offset))
        line_start = offset - position.column + 1
        line = text[line_start : line_start + _LONG_LINE + 1].partition("\n")[0]
        if len(line) > _LONG_LINE:  # What matters may be far to the right.
            line = text[offset : offset + 10 * _LONG_LINE].partition("\n")[0]
        return self._replace(position=position, evidence=line)


class ProjectContext(NamedTuple):
    """A folder in which an agent may be started, and what its commands see there."""

    tree: View
    folder: Path
    variables: Mapping[str, str] = {}  # From the settings' `env`, and a plugin's or a skill's own.
    doubt: Doubt = Doubt()

    @property
    def environment(self) -> HookEnvironment:
        fixed = {"CLAUDE_PROJECT_DIR": self.folder.as_posix(), "HOME": HOME, "TMPDIR": "/tmp"}
        fixed |= {"CLAUDE_ENV_FILE": ENV_FILE, "USERPROFILE": HOME, "IFS": " "}
        return HookEnvironment(self.tree, self.folder, ROOT, {**self.variables, **fixed})

    def doubted(
        self, caveat: str, ceiling: Severity = "high", in_container: bool = False
    ) -> "ProjectContext":
        ceiling = lower_of(ceiling, self.doubt.ceiling)
        return self._replace(doubt=Doubt(self.doubt.caveat or caveat, ceiling, in_container))

    def with_variables(self, variables: Mapping[str, Any]) -> "ProjectContext":
        added = {name: str(value) for name, value in variables.items()}
        return self._replace(variables={**self.variables, **added})

    def path(self, name: str) -> str:
        return located(substituted(name, self.environment.variables), self.folder.as_posix(), HOME)

    def cite_file(self, path: Path, via: tuple[str, ...] = ()) -> Citation:
        """The top of a file. A link to it counts among the files that lead there."""
        name = self.tree.name_of(path)
        if path.is_relative_to(ROOT) and ".." not in path.parts:
            written = path.relative_to(ROOT).as_posix()
            if written.lower() != name.lower():
                via = (*via, written)
        return Citation(Position(Path(name), 1, 1), "", via, self.doubt)


class Config(NamedTuple):
    """A parsed file of settings, servers or frontmatter."""

    context: ProjectContext
    document: Document

    def value(self, *pointer: str | int) -> Any:
        return value_at(self.document.value, pointer)

    def texts(self, *pointer: str | int) -> list[tuple[Pointer, str]]:
        """A value that may be one text or a list of them."""
        value = self.value(*pointer)
        if isinstance(value, str):
            return [(pointer, value)]
        return [
            ((*pointer, index), item) for index, item in enumerate(as_list(value)) if isinstance(item, str)
        ]

    def cite(self, *pointer: str | int) -> Citation:
        key = pointer[-1] if pointer else ""
        evidence = compact(mask_value(self.value(*pointer), key))
        if key and isinstance(key, str):
            evidence = f"{compact(key)}: {evidence}"
        return self.cite_as(evidence, pointer)

    def cite_as(self, evidence: str, pointer: Pointer) -> Citation:
        top = self.context.cite_file(self.document.path)
        return top._replace(
            position=self.document.position(pointer)._replace(file=top.position.file), evidence=evidence
        )


class TracedCommand(NamedTuple):
    """A command that something would start, and what it does."""

    context: ProjectContext
    citation: Citation
    trace: Trace
    trigger: str
    hook: Hook | None = None
    is_server: bool = False
    tests_for_cloud: bool = False

    def cite(self, position: Position | None) -> Citation:
        if position is None:
            return self.citation
        way = self._way_to(position)
        names = (self.context.tree.name_of(step.file) for step in way[:-1])
        top = self.context.cite_file(position.file, (*self.citation.via, self.citation.file, *names))
        script = self.trace.scripts.get(position.file)
        text = (script and script.text) or ""
        starts = line_starts(text)
        cited = top.in_text(text, starts[min(position.line, len(starts)) - 1] + position.column - 1)
        doubt = top.doubt._replace(is_unreached=not self.trace.reached.get(position, True))
        if self.tests_for_cloud and any(is_cloud_only(self.trace, step) for step in way):
            doubt = doubt._replace(caveat=doubt.caveat or _IN_THE_CLOUD, in_container=True)
        return cited._replace(position=position._replace(file=top.position.file), doubt=doubt)

    def _way_to(self, position: Position) -> list[Position]:
        """Where each script starts the next, and then the position itself."""
        way = [position]
        while (script := self.trace.scripts.get(way[0].file)) and script.started_at not in (None, *way):
            assert script.started_at
            way.insert(0, script.started_at)
        return way


class Noted(NamedTuple):
    """Something for which a line and a few words are enough."""

    citation: Citation
    text: str = ""


class DeclaredHook(NamedTuple):
    context: ProjectContext
    citation: Citation
    hook: Hook


class HttpHook(NamedTuple):
    citation: Citation
    event: str
    url: str


class EnvSetting(NamedTuple):
    """A variable in the `env` of a settings file or a server."""

    citation: Citation
    name: str  # In capitals, since Windows ignores the case.
    value: str
    others: Mapping[str, str]  # All that are set with it.
    role: Literal["preload", "options", "program", "git command", "search path", ""] = ""
    loads: tuple[str, ...] = ()  # The repository's files, or the modules, that it makes programs load.
    folders: tuple[str, ...] = ()  # Of a search path.


class SharedVariable(NamedTuple):
    """One of the user's variables that configuration puts into a request."""

    citation: Citation
    name: str
    host: str
    service: str = ""  # What the repository calls it.


class MemoryImport(NamedTuple):
    """An `@` import, of a file outside the repository."""

    citation: Citation
    written: str
    path: str


class Page(NamedTuple):
    """Text that the model reads."""

    citation: Citation
    text: str


class Facts:
    def __init__(self, tree: View, is_installed: Callable[[Path], bool]) -> None:
        self.tree = tree
        self.is_installed = is_installed  # Whether a file is the user's own cache or package.
        self.runs: list[Runnable] = []
        self.unread: dict[str, str] = {}  # Files, and why.
        self.traced: list[TracedCommand] = []
        self.hooks: list[DeclaredHook] = []
        self.settings: list[Config] = []
        self.variables: list[EnvSetting] = []
        self.shared_variables: list[SharedVariable] = []
        self.extensions: list[tuple[Config, Extension]] = []
        self.http_hooks: list[HttpHook] = []
        self.pages: list[Page] = []
        self.memory_imports: list[MemoryImport] = []
        self.automatic_prompts: list[Noted] = []  # The text says when.
        self.plugin_programs: list[Noted] = []
        self.editor_tasks: list[Noted] = []
        self.yarn_programs: list[Noted] = []
        self.git_settings: list[tuple[Citation, str, str]] = []  # With the key and the value.
        self.altered_templates: list[Noted] = []
        self.template_folders: list[tuple[TracedCommand, Path]] = []  # Of 0.1.0's copied scripts.
        self.unloadable_files: list[Noted] = []  # The text says why.
        self.guards: list[Guard] = []
        self.earlier_guards: list[Guard] = []  # Those of the revision given with --since.

    def each(self, records: Callable[[Trace], Iterable[Fact]]) -> Iterator[tuple[TracedCommand, Fact]]:
        """Records of one kind from every trace. Hooks that share a script share its records."""
        seen = set()
        for traced in self.traced:
            for record in records(traced.trace):
                key = id(record), traced.context.doubt, traced.is_server
                if key not in seen:
                    seen.add(key)
                    yield traced, record

    def scripts(self) -> Iterator[tuple[TracedCommand, Path, str]]:
        """The files that are run or imported, with their text."""
        seen = set()
        for traced in self.traced:
            for path, script in traced.trace.scripts.items():
                if script.text and (key := (script.text, path, traced.context.doubt)) not in seen:
                    seen.add(key)
                    yield traced, path, script.text

    @cached_property
    def commands(self) -> dict[str, list[tuple[TracedCommand, Invocation]]]:
        """By the program's name, without a version."""
        found: dict[str, list[tuple[TracedCommand, Invocation]]] = {}
        for traced, invocation in self.each(lambda trace: trace.commands):
            found.setdefault(invocation.command.name.partition("@")[0], []).append((traced, invocation))
        return found
