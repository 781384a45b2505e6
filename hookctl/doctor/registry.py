"""Every rule: its id, severity, function and summary. The table in docs/doctor.md is generated from this."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from hookctl.doctor.checkup import Checkup
from hookctl.doctor.finding import Flaw, Severity
from hookctl.doctor.rules import (
    answers,
    cost,
    files,
    guards,
    handlers,
    inputs,
    launching,
    matching,
    overlaps,
    paths,
    places,
    sharing,
    shell_syntax,
    variables,
)


class Rule(NamedTuple):
    id: str
    severity: Severity
    check: Callable[[Checkup], Iterable[Flaw]]
    summary: str


# fmt: off
RULES = (
    Rule("invalid-json", "error", files.invalid_json, "A file does not parse, so all of it is ignored"),
    Rule("duplicate-key", "error", files.duplicate_key, "A key appears twice, and the first is lost"),
    Rule("invalid-setting", "error", files.invalid_setting, "A setting or permission rule is malformed"),
    Rule("invalid-hook", "error", files.invalid_hook, "A hook has the wrong shape"),
    Rule("unknown-event", "error", files.unknown_event, "An event's name is misspelled"),
    Rule("invalid-record", "error", files.invalid_record, "hookctl's own record cannot be read"),
    Rule("unread-hooks", "error", places.unread_hooks, "Hooks are where Claude Code does not look"),
    Rule("wrong-folder", "warning", places.wrong_folder, "The project's hooks do not load from this folder"),
    Rule("hooks-disabled", "warning", places.hooks_disabled, "A setting switches hooks off"),
    Rule("dead-matcher", "error", matching.dead_matcher, "A matcher, or a part of one, matches nothing"),
    Rule("ignored-matcher", "warning", matching.ignored_matcher, "The event takes no matcher"),
    Rule("dead-if", "error", matching.dead_if, "An `if` rule never holds"),
    Rule("unknown-field", "warning", handlers.unknown_field, "A key is misspelled, or in the wrong place"),
    Rule("timeout-unit", "warning", handlers.timeout_unit, "A timeout seems to be in milliseconds"),
    Rule("unsupported-type", "error", handlers.unsupported_type, "The event does not run this handler type"),
    Rule("header-variable", "error", handlers.header_variable, "An HTTP hook's variable is not filled in"),
    Rule("exec-form", "error", handlers.exec_form, "A handler with `args` counts on a shell"),
    Rule("missing-script", "error", launching.missing_script, "A script does not exist"),
    Rule("missing-program", "warning", launching.missing_program, "A program is not installed"),
    Rule("not-executable", "error", launching.not_executable, "A script lacks its exec bit or shebang"),
    Rule("crlf-script", "error", launching.crlf_script, "A script has Windows line ends"),
    Rule("syntax-error", "error", launching.syntax_error, "A command or script does not parse"),
    Rule("relative-path", "warning", paths.relative_path, "A script is lost once Claude changes folder"),
    Rule("unquoted-path", "warning", shell_syntax.unquoted_path, "A path breaks if it holds a space"),
    Rule("backslash-path", "error", shell_syntax.backslash_path, "The shell removes a path's backslashes"),
    Rule("versioned-path", "warning", paths.versioned_path, "A path will not survive an upgrade"),
    Rule("wrong-scope", "warning", paths.wrong_scope, "A user's hook runs one project's script"),
    Rule("bashism", "warning", shell_syntax.bashism, "Bash syntax is given to `/bin/sh`"),
    Rule("unknown-variable", "error", variables.unknown_variable, "A variable is one that is never set"),
    Rule("wrong-input-field", "warning", inputs.wrong_input_field, "The event has no such field"),
    Rule("guard-cannot-block", "error", guards.guard_cannot_block, "A hook means to refuse, and fails to"),
    Rule("invalid-answer", "warning", answers.invalid_answer, "A JSON answer has the wrong shape"),
    Rule("silent-block", "warning", answers.silent_block, "A hook blocks with no reason on stderr"),
    Rule("stop-loop", "warning", answers.stop_loop, "A Stop hook can restart a turn again and again"),
    Rule("no-terminal", "warning", answers.no_terminal, "A hook needs a terminal, and has none"),
    Rule("worktree-path", "error", answers.worktree_path, "A WorktreeCreate hook prints no path"),
    Rule("slow-hook", "warning", cost.slow_hook, "Slow work runs on every call or prompt"),
    Rule("guard-disarmed", "error", overlaps.guard_disarmed, "A weaker copy replaces a guard"),
    Rule("runs-twice", "warning", overlaps.runs_twice, "Two hooks do the same work"),
    Rule("racing-writers", "warning", overlaps.racing_writers, "Two formatters rewrite one file at once"),
    Rule("secret-in-settings", "error", sharing.secret_in_settings, "A shared file holds a credential"),
    Rule("machine-path", "warning", sharing.machine_path, "A shared hook names one machine's path"),
    Rule("tracked-local", "warning", sharing.tracked_local, "`settings.local.json` is tracked by git"),
    Rule("guard-gap", "note", overlaps.guard_gap, "A guard misses a tool that can do the same"),
    Rule("unheard-output", "note", answers.unheard_output, "A warning reaches nobody"),
    Rule("import-removal", "note", cost.import_removal, "A fixer deletes imports between edits"),
    Rule("ignored-setting", "note", places.ignored_setting, "A setting has no effect in its scope"),
    Rule("unused-script", "note", places.unused_script, "No hook names a script in the hooks folder"),
)
# fmt: on
