"""Reversing a journalled change, around whatever has been edited since."""

from collections import Counter
from pathlib import Path
from typing import Any

from hookctl.editing.journal import Change, FileChange, digest
from hookctl.editing.patches import aligned_values, patch_between
from hookctl.editing.plan import Plan
from hookctl.errors import HookctlError
from hookctl.files.tree import DISK
from hookctl.files.values import MISSING, Pointer, canonical, dotted, same

_REMEDY = "Nothing was changed. Put that back and try again, or skip this step with `hookctl undo --forget`."


class _Conflict(Exception):
    pass


def changes_in(changes: list[Change], project: Path) -> list[Change]:
    """Those made from a project, or to the files in its `.claude` folder; newest first."""
    folder = DISK.resolve(project / ".claude")
    return [
        change
        for change in reversed(changes)
        if change.place == str(project) or any(Path(file.path).parent == folder for file in change.files)
    ]


def changes_to(changes: list[Change], paths: list[Path]) -> list[Change]:
    real = {str(DISK.resolve(path)) for path in paths}
    return [change for change in reversed(changes) if any(file.path in real for file in change.files)]


def plan_undo(plan: Plan, change: Change) -> None:
    for file in reversed(change.files):
        path = Path(file.path)
        now = digest(plan.read(path))
        if now == file.after:
            mode = file.mode if now is None or file.kind == "script" else None
            plan.write(path, plan.journal.content(file.before), file.kind, mode)
        elif now == file.before or file.kind == "ignore":
            continue  # Never written, as the command was killed; or harmless to leave.
        elif file.kind == "script":
            plan.notes.append(f"Left {path} as it is: it has changed since.")
        elif file.kind == "settings" and now is not None:
            _merge_into(plan, path, file, change.label)
        else:
            raise HookctlError(f"cannot undo `{change.label}`: this file has changed since", _REMEDY, path)


def _merge_into(plan: Plan, path: Path, file: FileChange, label: str) -> None:
    current = plan.settings(path)
    before, after = (plan.document(path, plan.journal.content(name)) for name in (file.before, file.after))
    if before.fault or before.overridden():
        raise HookctlError(f"cannot undo `{label}`: this file has changed since it was mended", _REMEDY, path)
    try:
        merged = _reverted(current.value, after.value, before.value, ())
    except _Conflict as conflict:
        problem = f"cannot undo `{label}`: {dotted(conflict.args[0])} has changed since"
        raise HookctlError(problem, _REMEDY, current.position(conflict.args[0])) from None
    plan.patch(path, patch_between(current.value, merged))
    plan.notes.append(f"{path.name} has been edited since; those edits are kept.")


def _equal(left: Any, right: Any) -> bool:
    return left is right if MISSING in (left, right) else same(left, right)


def _reverted(now: Any, after: Any, before: Any, pointer: Pointer) -> Any:
    """`now` without the change from `before` to `after`: a three-way merge."""
    if _equal(after, before) or _equal(now, before):
        return now
    if _equal(now, after):
        return before
    kinds = {type(value) for value in (now, after, before) if value is not MISSING}
    if kinds not in ({dict}, {list}):
        raise _Conflict(pointer)
    [kind] = kinds
    versions = [kind() if value is MISSING else value for value in (now, after, before)]
    merged = _reverted_object(versions, pointer) if kind is dict else _reverted_list(versions, pointer)
    return merged if merged or MISSING not in (now, before) else MISSING


def _reverted_object(versions: list[dict[str, Any]], pointer: Pointer) -> dict[str, Any]:
    now, after, before = versions
    merged = {
        key: _reverted(
            now.get(key, MISSING), after.get(key, MISSING), before.get(key, MISSING), (*pointer, key)
        )
        for key in {**now, **before}
    }
    return {key: value for key, value in merged.items() if value is not MISSING}


def _reverted_list(versions: list[list[Any]], pointer: Pointer) -> list[Any]:
    now, after, before = versions
    present = Counter(map(canonical, now))
    added_since = present - Counter(map(canonical, after))
    merged = list(now)
    for index, (i, j, unchanged) in enumerate(aligned_values(after, before)):
        if unchanged:
            continue
        if i is not None and present[canonical(after[i])]:
            present[canonical(after[i])] -= 1
            index = merged.index(after[i])
            del merged[index]
        elif (
            i is not None and added_since
        ):  # What the change wrote is gone, and may live on in an edited form.
            raise _Conflict(pointer)
        if j is not None and not added_since[canonical(before[j])]:
            merged.insert(index, before[j])
    return merged
