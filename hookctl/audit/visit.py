"""Opens a target, wherever it is, and audits it."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from hookctl.audit.folder import Folder
from hookctl.audit.report import Report, Unread, added_since
from hookctl.audit.scan import find_markers, scan
from hookctl.audit.targets import Target, label_of, parse_target, without_credentials
from hookctl.errors import HookctlError
from hookctl.files.mounted import DiskStore

_OF_A_WORK_TREE = {".git", ".vscode", ".devcontainer", ".envrc", "package.json"}


class Request(NamedTuple):
    here: Path
    env: Mapping[str, str]
    ref: str | None = None
    since: str | None = None
    seconds: float = 60  # For each request to a server.


class Outcome(NamedTuple):
    target: str
    report: Report | None = None
    commit: str | None = None  # None for the files in a folder.
    error: HookctlError | None = None


def visit(text: str, request: Request) -> Outcome:
    label = label_of(text)
    try:
        target = parse_target(text, request.here)
        if target.folder and not (
            target.committed or request.ref or request.since or _is_bare(target.folder)
        ):
            return Outcome(label, _scan_folder(target.folder, request))
        return _visit_repository(target, request)
    except HookctlError as error:
        return Outcome(label, error=HookctlError(without_credentials(error.problem), error.remedy, label))


def _is_bare(folder: Path) -> bool:
    """A work tree may hold files that look like git's, to have a harmless revision read in its place."""
    store = DiskStore(folder)
    names = set(store.entries(""))
    if not names >= {"HEAD", "objects", "refs"} or names & _OF_A_WORK_TREE:
        return False
    return not any(find_markers(store, lambda path: False))


def _scan_folder(root: Path, request: Request) -> Report:
    folder = Folder(root, request.env)
    report = scan(folder)
    if "" in folder.unlisted:
        raise HookctlError(f"cannot list the folder: {folder.unlisted['']}")
    return report._replace(
        unread=[*report.unread, *(Unread(*item) for item in sorted(folder.unlisted.items()))]
    )


def _visit_repository(target: Target, request: Request) -> Outcome:
    from hookctl.audit.revisions import open_repository

    with open_repository(target, request.env, request.seconds) as repository:
        is_work_tree = target.folder and not (target.committed or request.ref or _is_bare(target.folder))
        commit = None if is_work_tree else repository.commit(request.ref or repository.page_ref(target))
        report = repository.scan(commit) if commit else _scan_folder(target.folder or request.here, request)
        if request.since:
            report = added_since(repository.scan(repository.commit(request.since)), report)
    return Outcome(target.label, report, commit)
