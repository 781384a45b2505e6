"""Scripts that expect the project to be laid out in a way that it is not."""

import re
from collections.abc import Iterator
from itertools import chain, islice, product
from pathlib import Path

from hookctl.analysis.trace import ProgramStart, Trace
from hookctl.claude.events import EVENTS
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.rules.folders import paths_used
from hookctl.doctor.rules.gaps import asks_for_the_branch
from hookctl.findings import Finding, shortened
from hookctl.runtime.shell import absolute, is_known

_IN_A_PACKAGE = r"[\w-]+(/[\w-]+)*/(package\.json|tsconfig\.json|pyproject\.toml|Cargo\.toml|node_modules/.*)"
_MANIFESTS = ("/package.json", "/tsconfig.json", "/pyproject.toml", "/Cargo.toml", "/go.mod")
_BUILT = ("node_modules", "dist", "build", "out", "target", "vendor", "tmp")
_IN_GITS_FOLDER = r"\.git/(?!hooks/|info/|config)[\w./-]+"
_MINDS_FOLDERS = r"(?i)mkdir|makedirs|ensure_?dir| -[def] |exists|is_?(dir|file)"
_MAKES_OR_SEEKS = r"mkdir|git clone| -d "
_KNOWS_WORKTREES = ("git-dir", "git-common-dir", "git-path", "gitdir", "worktree")


def wrong_layout(checkup: Checkup) -> Iterator[Finding]:
    for each in (each for each in checkup.traced if each.hook.scope in ("project", "local")):
        yield from islice(
            chain(
                _absent_package(checkup, each), _in_a_subfolder(checkup, each), _state_in_git(checkup, each)
            ),
            1,
        )
        yield from islice(_folder_never_made(checkup, each), 1)
        yield from islice(_absent_folder(checkup, each), 1)
        if EVENTS[each.hook.event].has_tool:
            yield from islice(_asks_the_main_checkout(checkup, each), 1)
        yield from islice(_absent_heading(checkup, each), 1)
        if each.trace.comparisons:
            yield from islice(_takes_in_worktrees(checkup, each), 1)


def _absent_package(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """As after a folder was renamed. A script that looks in several places finds one of them."""
    start, tree = checkup.site.start, checkup.site.tree
    inside = ((place, path.removeprefix(f"{start.as_posix()}/")) for place, path in paths_used(each))
    folders = {
        Path(re.split(r"/(?:node_modules|[\w-]+\.\w+$)", name)[0]): place
        for place, name in inside
        if re.fullmatch(_IN_A_PACKAGE, name) and not name.startswith(_BUILT)
    }
    if not any(tree.is_dir(start / folder) for folder in folders):
        for folder, place in folders.items():
            name = shortened(folder.as_posix())
            message = f"The project has no folder {name}, so what the hook does there never happens."
            yield Finding(each.at(place), message, "Name the folder that holds the package.", evidence=name)


def _absent_folder(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """A `cd` to a folder that is neither looked for nor made."""
    start, tree = checkup.site.start, checkup.site.tree
    moves = [step for step in each.trace.steps if step.command.name == "cd" and step.command.arguments]
    if not moves or any(re.search(_MAKES_OR_SEEKS, text) for text in each.trace.texts):
        return
    not_in_a_clone = checkup.text_of(".gitignore") + checkup.text_of(".gitmodules")
    for step in moves:
        path = absolute(step.command.folder, "".join(step.command.arguments))
        name = path.removeprefix(f"{start.as_posix()}/")
        if not re.fullmatch(r"\w[\w/-]*", name) or name.startswith(_BUILT) or tree.is_dir(start / name):
            continue
        is_first = step.command.folder == start.as_posix() or step.command.arguments[0].startswith("/")
        if is_first and name.partition("/")[0] not in not_in_a_clone:
            message = f"The project has no folder {shortened(name)}, so this cd fails."
            yield Finding(each.at(step.position), message, "Name the folder as it is now.", evidence=name)


def _asks_the_main_checkout(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """Claude works in a worktree, and the hook goes to $CLAUDE_PROJECT_DIR to see what git says."""
    trace = each.trace
    if not any("CLAUDE_PROJECT_DIR" in text for text in trace.texts[bool(trace.scripts) :]):
        return
    if any(map(trace.mentions, ("show-toplevel", "git-dir", "git-common-dir", ".cwd"))):
        return
    step = _first_question_to_git(trace, checkup.site.start.as_posix())
    if step and _sends_to_worktrees(checkup):
        message = "When Claude enters a worktree, $CLAUDE_PROJECT_DIR stays the main checkout."
        yield Finding(each.at(step.position), message, "Ask git in the event's cwd.")


def _first_question_to_git(trace: Trace, folder: str) -> ProgramStart | None:
    """About the branch or the index, after a `cd` to `folder` or with -C for it."""
    has_moved = False
    for step in trace.steps:
        words = step.command.arguments
        has_moved |= step.command.name == "cd" and words == [folder]
        asks = step.command.name == "git" and (asks_for_the_branch(step) or "--cached" in words)
        if asks and (has_moved or words[:2] == ["-C", folder]):
            return step
    return None


def _sends_to_worktrees(checkup: Checkup) -> bool:
    agents = (each.document.text for each in checkup.setup.extensions if each.kind == "agent")
    is_told = "worktree" in checkup.text_of("CLAUDE.md") or any("isolation: worktree" in t for t in agents)
    return is_told or checkup.uses_worktrees


def _in_a_subfolder(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """It picks its checks by the manifests at the root, and they are all further down."""
    start, tree = checkup.site.start, checkup.site.tree
    used = [(place, Path(path)) for place, path in paths_used(each) if path.endswith(_MANIFESTS)]
    if not used or any(path.parent != start or path.name in checkup.top_names for _, path in used):
        return
    for (place, path), folder in product(used, checkup.folders_to_search):
        if folder[0] != "." and tree.is_file(start / folder / path.name):
            message = f"{path.name} is looked for at the project's root, and it is in {shortened(folder)}."
            yield Finding(each.at(place), message, "Name the folder that holds the package.")


def _state_in_git(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    for use in (use for use in each.trace.writes if "/.git/" in use.path and is_known(use.path)):
        name = use.path.removeprefix(f"{checkup.site.root.as_posix()}/")
        if re.fullmatch(_IN_GITS_FOLDER, name) and not any(map(each.trace.mentions, _KNOWS_WORKTREES)):
            message = f"In a worktree .git is a file, so there {shortened(name)} cannot be written."
            yield Finding(each.at(use.position), message, "Use `git rev-parse --git-dir`.", evidence=name)


def _folder_never_made(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """git keeps no empty folder, so the one that its author has is not in a clone."""
    trace, start = each.trace, checkup.site.start
    paths = [
        (use, Path(use.path).parent) for use in trace.writes if use.path.startswith(f"{start.as_posix()}/")
    ]
    absent = [
        (use, path) for use, path in paths if is_known(str(path)) and not checkup.site.tree.is_dir(path)
    ]
    if absent and not trace.incomplete and not any(re.search(_MINDS_FOLDERS, text) for text in trace.texts):
        use, folder = absent[0]
        name = shortened(folder.relative_to(start).as_posix())
        message = f"{name} does not exist, and this writes into it without making it."
        yield Finding(each.at(use.position), message, "Make the folder first.", evidence=name)


def _absent_heading(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """A section that is taken out of one of the project's documents."""
    for step in (step for step in each.trace.steps if step.command.name in ("grep", "sed", "awk")):
        *options, file = step.command.words
        heading = re.search(r"(?:^| |/)\^(#{1,4} [\w ]*\w)(?![^/ ]*\|)", " ".join(options))
        is_a_test = any(re.fullmatch(r"-\w*[qci]\w*", option) for option in options)
        if heading and not is_a_test and file.endswith(".md") and is_known(file):
            text = checkup.text_of(absolute(step.command.folder, file))
            if text and f"\n{heading[1]}" not in f"\n{text}":
                message = f'{shortened(Path(file).name)} has no heading "{shortened(heading[1], 40)}".'
                yield Finding(each.at(step.position), message, "Name a heading that it has.")


def _takes_in_worktrees(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """A test for the .claude folder, anywhere in an absolute path."""
    for test in each.trace.comparisons:
        if test.field[-1] != "file_path" or ".claude" not in test.text:
            continue
        if re.search(r"\.claude(\\?/\*?|\)?\[/\\\\])($|[|)])", test.text) and checkup.uses_worktrees:
            message = "Each path in a worktree under .claude/worktrees holds .claude/, so this fits them all."
            if not each.trace.mentions("worktree"):
                yield Finding(each.at(test.position), message, "Take $CLAUDE_PROJECT_DIR off the path first.")
