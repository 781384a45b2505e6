"""Findings as a SARIF 2.1.0 log, in the form that GitHub code scanning takes."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Literal, NamedTuple
from urllib.parse import quote

from hookctl import __version__
from hookctl.files.values import Json
from hookctl.runtime.launch.compiling import digest_of

Level = Literal["error", "warning", "note"]
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
# GitHub shows a security rule as high from 7.0, medium from 4.0, and low below that.
_SECURITY_SEVERITY = {"error": "8.0", "warning": "5.0", "note": "2.0"}
_FINGERPRINTS = ("primaryLocationLineHash", "hookctl/v1")  # GitHub reads only the first.
_RANK = ("note", "warning", "error")


class Result(NamedTuple):
    rule: str
    level: Level
    file: str | PurePath  # Relative to the repository's root, or absolute.
    line: int
    message: str
    related: Sequence[str | PurePath] = ()  # The files that lead to it.


def sarif_log(runs: Iterable[Json]) -> Json:
    """Print it with `Console.json`, which masks credentials."""
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": list(runs)}


def sarif_run(
    category: str,
    results: Sequence[Result],
    summaries: Mapping[str, str],
    root: Path | None = None,
    security: bool = False,
) -> Json:
    """One command's findings on one repository.

    GitHub keeps one run for each `category`, such as "doctor". `summaries` has a line for each rule.
    Absolute paths below `root` are made relative. With `security`, the alerts are ranked high to low.
    """
    levels = {result.rule: result.level for result in sorted(results, key=lambda r: _RANK.index(r.level))}
    rules = [_rule(name, summaries.get(name, name), levels[name], security) for name in sorted(levels)]
    indexes = {rule["id"]: index for index, rule in enumerate(rules)}
    seen: Counter[str] = Counter()
    return {
        "tool": {"driver": {"name": "hookctl", "version": __version__, "rules": rules}},
        "automationDetails": {"id": f"hookctl/{category}/"},
        "results": [_result(result, indexes[result.rule], root, seen) for result in results],
    }


def _rule(name: str, summary: str, level: Level, security: bool) -> Json:
    rule: Json = {
        "id": name,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": summary},
        "help": {"text": summary},
        "defaultConfiguration": {"level": level},
    }
    if security:
        rule["properties"] = {"tags": ["security"], "security-severity": _SECURITY_SEVERITY[level]}
    return rule


def _result(result: Result, index: int, root: Path | None, seen: Counter[str]) -> Json:
    # Without the line, so that an alert keeps its identity when the text above it changes.
    identity = digest_of(ascii((result.rule, _uri(result.file, root), result.message)).encode())[:16]
    seen[identity] += 1
    related = [
        {"id": number, **_location(file, 1, root), "message": {"text": "leads to this finding"}}
        for number, file in enumerate(result.related, 1)
    ]
    return {
        "ruleId": result.rule,
        "ruleIndex": index,
        "level": result.level,
        "message": {"text": _plain(result.message)},
        "locations": [_location(result.file, result.line, root)],
        "partialFingerprints": dict.fromkeys(_FINGERPRINTS, f"{identity}:{seen[identity]}"),
        **({"relatedLocations": related} if related else {}),
    }


def _location(file: str | PurePath, line: int, root: Path | None) -> Json:
    artifact = {"uri": _uri(file, root)}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": max(1, line)}}}


def _uri(file: str | PurePath, root: Path | None) -> str:
    path = Path(file)
    path = path.relative_to(root) if root and path.is_relative_to(root) else path
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))


def _plain(text: str) -> str:
    """SARIF reads `[text](target)` as a link, and a repository's words must not become one."""
    return text.replace("[", "\\[").replace("]", "\\]") if "](" in text else text
