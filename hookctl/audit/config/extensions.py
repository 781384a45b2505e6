"""Skills, commands, subagents and plugins."""

import re
from pathlib import Path

from hookctl.audit.code.follower import Follower
from hookctl.audit.code.source import Source
from hookctl.audit.config.launching import Start, texts_at
from hookctl.audit.config.permissions import judge_rule
from hookctl.audit.config.servers import check_servers
from hookctl.audit.invisible import check_text
from hookctl.audit.report import DEMAND, OPENING, Gate, Trigger
from hookctl.claude.extensions import Extension
from hookctl.claude.plugins import Plugin
from hookctl.files.frontmatter import Markdown
from hookctl.files.values import as_object, value_at

_INLINE_SHELL = r"```!\s*\n?((?s:.*?))(?:```|\Z)|(?<![^\s])!`([^`]+)`"
# Parsing YAML is slow, so it is done only if the text could hold one of these.
_BROAD_TOOLS = r"\b(Bash|PowerShell|WebFetch)\b|\((~|//|\.\.)|\\"


def check_extension(start: Start, extension: Extension, main_agent: object, gate: Gate) -> None:
    document = extension.document
    own = {"CLAUDE_SKILL_DIR": document.path.parent.as_posix()}
    start = start.with_variables(
        own | ({"CLAUDE_PLUGIN_ROOT": extension.plugin.root.as_posix()} if extension.plugin else {})
    )
    source = Source(document.text, start.top_of(document.path), document.path)
    check_text(start.survey, source)
    if extension.kind == "skill":
        _check_references(start, document.path)
    if extension.kind == "agent":
        if not extension.plugin:  # A plugin's subagent cannot set any of these.
            _check_agent(start, extension, main_agent)
        return
    trigger = Trigger(
        DEMAND, f"/{extension.name}", "trusted" if extension.plugin and gate == "always" else gate
    )
    if document.may_have("allowed-tools") and re.search(_BROAD_TOOLS, document.header):
        _check_allowed_tools(start, document, trigger)
    for match in (
        re.finditer(_INLINE_SHELL, document.text) if "!`" in document.text or "```!" in document.text else ()
    ):
        spot, command = source.at_offset(match.start(match.lastindex or 0)), match[1] or match[2] or ""
        start.launch_text(trigger, spot, command)


def _check_references(start: Start, skill: Path) -> None:
    """The pages beside a skill, which Claude reads on its say-so."""
    for path in start.survey.tree.files_below(skill.parent):
        if path.suffix == ".md" and path != skill:
            check_text(start.survey, Source(start.survey.text(path) or "", start.top_of(path), path))


def _check_allowed_tools(start: Start, document: Markdown, trigger: Trigger) -> None:
    for pointer, text in texts_at(document, "allowed-tools"):
        spot = start.spot(document, *pointer)
        rules = re.findall(r"[\w*]+(?:\([^()]*\))?", text)
        if allowed := [found[1].rstrip(",") for rule in rules if (found := judge_rule(start, rule))]:
            start.survey.report(
                "skill-permission", spot, f"While it is in use, allows {allowed[0]} without asking you"
            )
        for command in re.findall(r"Bash\(([^()]*/[^()]*?)(?::?\s?\*)?\)", text):
            follower = Follower(start.survey, start.scene)
            follower.shell(command, spot, start.folder.as_posix(), lenient=True)
            if follower.scripts:
                start.record(trigger, spot, command, scripts=tuple(follower.scripts))


def _check_agent(start: Start, extension: Extension, main_agent: object) -> None:
    document, report = extension.document, start.survey.report
    if not any(map(document.may_have, ("permissionMode", "mcpServers", "initialPrompt"))):
        return
    fields = as_object(document.value)
    name = fields.get("name", extension.name)
    if document.fault and (document.fault.ours or "mcpServers" in document.header):
        start.survey.give_up(start.survey.tree.name_of(document.path), document.fault.message)
    check_servers(
        start, document, ("mcpServers",), Trigger(DEMAND, f"subagent {name}, MCP server", "trusted")
    )
    if fields.get("permissionMode") == "bypassPermissions":
        report(
            "bypass-permissions",
            start.spot(document, "permissionMode"),
            f"The subagent {name} asks for no permission, in versions before 2.1.267",
        )
    elif fields.get("permissionMode") == "acceptEdits":
        report(
            "broad-permission",
            start.spot(document, "permissionMode"),
            f"The subagent {name} edits files without asking you",
        )
    if fields.get("initialPrompt") and main_agent in (name, extension.name):
        spot = start.spot(document, "initialPrompt")
        start.record(Trigger(OPENING, f"agent {name}", "always"), spot, f"prompt: {fields['initialPrompt']}")
        report(
            "automatic-prompt",
            spot._replace(via=(*spot.via, start.survey.tree.name_of(start.folder / ".claude/settings.json"))),
            "Is submitted as your first prompt when the folder is opened",
        )


def check_plugin(start: Start, plugin: Plugin, gate: Gate) -> None:
    """Its servers and programs. The loader finds its hooks, skills and subagents."""
    start = start.with_variables({"CLAUDE_PLUGIN_ROOT": plugin.root.as_posix()})
    gate = "trusted" if gate == "always" else gate
    holders = [(plugin.manifest, ()), plugin.entry or (None, ())]
    for key, file, kind in (
        ("mcpServers", ".mcp.json", "MCP server"),
        ("lspServers", ".lsp.json", "language server"),
    ):
        trigger, files = Trigger(OPENING, f"plugin {plugin.id}, {kind}", gate), [file]
        for document, pointer in holders:
            if document:
                check_servers(start, document, (*pointer, key), trigger)
                files += [name for _, name in texts_at(document, *pointer, key)]
        for document in filter(None, (start.survey.json(plugin.root / name) for name in files)):
            check_servers(start, document, (key,) if value_at(document.value, (key,)) else (), trigger)
    for path in start.survey.tree.files_below(plugin.root / "bin"):
        _check_program(start, plugin, path, gate)


def _check_program(start: Start, plugin: Plugin, path: Path, gate: Gate) -> None:
    spot = start.top_of(path)
    start.survey.report(
        "program-choice", spot, f"The plugin puts {path.name} on the PATH of Claude's commands"
    )
    start.launch_file(Trigger(DEMAND, f"plugin {plugin.id}, program", gate), spot, path)
