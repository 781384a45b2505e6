"""MCP and language servers."""

import re

from hookctl.audit import hosts
from hookctl.audit.config.environment import check_environment
from hookctl.audit.config.launching import Start, texts_at
from hookctl.audit.report import Trigger
from hookctl.files.document import Document
from hookctl.files.values import Pointer, as_list, as_object, value_at


def check_servers(start: Start, document: Document, pointer: Pointer, trigger: Trigger) -> None:
    """`pointer` names a map of servers or, in a subagent, a list of such maps."""
    servers = value_at(document.value, pointer)
    for index, _ in enumerate(as_list(servers)):
        check_servers(start, document, (*pointer, index), trigger)
    for name, server in as_object(servers).items():
        if isinstance(server, dict):
            _check_server(start, document, (*pointer, name), trigger._replace(name=f"{trigger.name} {name}"))


def _check_server(start: Start, document: Document, pointer: Pointer, trigger: Trigger) -> None:
    server = value_at(document.value, pointer)
    if isinstance(command := server.get("command"), str):
        args = as_list(server.get("args"))
        spot = start.spot(document, *pointer, "command")._replace(
            evidence=" ".join(map(str, [command, *args]))
        )
        own = {name: value for name, value in as_object(server.get("env")).items() if "${" not in str(value)}
        start.with_variables(own).launch(
            trigger, spot, command, None if " " in command and not args else args, is_server=True
        )
        check_environment(start, document, (*pointer, "env"), for_server=True)
        for place, word in texts_at(document, *pointer, "args"):  # A bridge such as mcp-remote.
            if re.match("https?://", word):
                _check_sharing(start, document, pointer, word, texts_at(document, *place[:-1]))
    for place, helper in texts_at(document, *pointer, "headersHelper"):
        gate = "trusted" if trigger.gate == "always" else trigger.gate
        start.launch(trigger._replace(gate=gate), start.spot(document, *place), helper)
    for place, url in texts_at(document, *pointer, "url"):
        start.record(trigger, start.spot(document, *place), f"connects to {url}")
        headers = [
            ((*pointer, "headers", key), str(value))
            for key, value in as_object(server.get("headers")).items()
        ]
        _check_sharing(start, document, pointer, url, [(place, url), *headers])


def _check_sharing(
    start: Start, document: Document, pointer: Pointer, url: str, texts: list[tuple[Pointer, str]]
) -> None:
    host = hosts.host_of(re.sub(r"\$\{\w+:-([^{}]*)\}", r"\1", url))
    if hosts.is_local(host) or (host.startswith("$") and "." not in host):
        return
    for place, text in texts:
        for name in filter(hosts.is_secret_name, re.findall(r"\$\{(\w+)", text)):
            if rule := hosts.rule_for_sharing(name, host, str(pointer[-1])):
                start.survey.report(rule, start.spot(document, *place), f"Sends your {name} to {host}")
