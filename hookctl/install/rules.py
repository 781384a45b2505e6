"""Rules: the `[rules.NAME]` tables of a record. `hookctl.runtime.rules` answers by them."""

import re
import shlex
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from hookctl.claude.tools import TOOL_NAMES
from hookctl.errors import HookctlError, suggest
from hookctl.install.template import NAME, is_built_in
from hookctl.runtime.guards import words_of
from hookctl.runtime.rules import EDITING_TOOLS, READING_TOOLS

# Gives "file:line" for a key of the rule's table, or for the table itself if the key is "".
Locate = Callable[[str], object]

TRIGGERS = ("command", "edit", "read", "edited", "tool")
CONDITIONS = ("unless", "branch", "adds")
ACTIONS = ("deny", "ask", "tell", "run")
EXAMPLES = ("catches", "passes")
KEYS = (*TRIGGERS, *CONDITIONS, *ACTIONS, *EXAMPLES)
_SHELL_TOOLS = ("Bash", "PowerShell", "Monitor")
_TOOLS = {
    "command": _SHELL_TOOLS,
    "edit": (*EDITING_TOOLS, *_SHELL_TOOLS),
    "read": (*READING_TOOLS, *_SHELL_TOOLS),
    "edited": EDITING_TOOLS,
}
_VERBS = {"edit": "editing ", "read": "reading ", "edited": "editing "}
_TIMEOUT = 30
_RUN_TIMEOUT = 600
_MAX_PATTERN = 1000
_MAX_TEXT = 10_000
_SHELL_OPERATORS = ("&&", "&", ";", ">", ">>", "<")


class Rule(NamedTuple):
    name: str
    trigger: str
    patterns: tuple[str, ...]
    action: str
    text: str  # For Claude; or the command, if the action is `run`.
    unless: tuple[str, ...] = ()
    branch: tuple[str, ...] = ()
    adds: tuple[str, ...] = ()
    catches: tuple[str, ...] = ()
    passes: tuple[str, ...] = ()

    @property
    def guard(self) -> bool:
        """Whether it can stop a call."""
        return self.trigger != "edited" and self.action != "tell"

    @property
    def hooks(self) -> tuple[tuple[str, str | None, int], ...]:
        """The event, matcher and timeout in seconds of each hook that it needs."""
        timeout = _RUN_TIMEOUT if self.action == "run" else _TIMEOUT
        if self.trigger == "tool":
            matcher = "|".join(pattern.replace("*", ".*") for pattern in self.patterns)
            return (("PreToolUse", matcher, timeout),)
        matcher = "|".join(_TOOLS[self.trigger])
        if self.trigger == "edited":
            return (("PostToolUse", matcher, timeout),)
        if not self.guard:
            return (("PreToolUse", matcher, timeout),)
        return ("PreToolUse", matcher, timeout), ("PreSkillShellCommand", None, timeout)

    def table(self) -> dict[str, Any]:
        """As the record has it."""
        table: dict[str, Any] = {self.trigger: _one_or_list(self.patterns)}
        table |= {key: _one_or_list(getattr(self, key)) for key in CONDITIONS if getattr(self, key)}
        table[self.action] = self.text
        return table | {key: list(getattr(self, key)) for key in EXAMPLES if getattr(self, key)}

    def compiled(self) -> dict[str, Any]:
        """As `hookctl.runtime.rules.handle` takes it.

        `words` lets it pass over a shell command without parsing it: the rule can apply only if the
        command has all the words of one of these lists.
        """
        patterns: list[Any] = list(self.patterns)
        unless: list[Any] = list(self.unless)
        if self.trigger == "command":
            patterns, unless = list(map(_command_words, patterns)), list(map(_command_words, unless))
            words = [_needed_for_command(pattern) for pattern in patterns]
        else:
            words = [needed for pattern in patterns for needed in _needed_for_path(pattern)]
        return {
            "trigger": self.trigger,
            "patterns": patterns,
            "words": words,
            "unless": unless,
            "branch": list(self.branch),
            "adds": list(self.adds),
            "action": self.action,
            "text": self.text,
        }


def describe(rule: Rule) -> str:
    """A few words for a list, such as `deny git commit on main`."""
    first, *others = rule.patterns
    subject = _VERBS.get(rule.trigger, "") + first
    if others:
        subject += f" and {len(others)} more"
    if rule.adds:
        subject += f" to add {' or '.join(rule.adds)}"
    if rule.branch:
        subject += f" on {' or '.join(rule.branch)}"
    moment = "after" if rule.trigger == "edited" else "before"
    actions = {
        "deny": "deny",
        "ask": "ask before",
        "tell": f"tell {moment}",
        "run": f"run `{rule.text}` {moment}",
    }
    return f"{actions[rule.action]} {subject}"


def parse_rule(name: str, table: object, locate: Locate) -> Rule:
    """The rule that a table describes. Its examples are left to `check_examples`."""

    def error(key: str, problem: str, remedy: str) -> HookctlError:
        return HookctlError(f"rule {name}: {problem}", remedy, locate(key))

    if problem := name_problem(name):
        raise HookctlError(problem, "Use a name such as use-pnpm.", locate(""))
    if not isinstance(table, Mapping):
        raise error("", "it is not a table", f"Start it with the line [rules.{name}].")
    for key, value in table.items():
        if key not in KEYS:
            raise error(key, f"there is no key {key!r}", _advice_for_key(key))
        if not _is_text(value) and (key in ACTIONS or not _is_list_of_text(value, key)):
            wanted = "text" if key in ACTIONS else "text or a list of text"
            raise error(key, f"{key} cannot be {value!r}", f"It takes {wanted} that is not empty.")
    for kind, keys in (("trigger", TRIGGERS), ("action", ACTIONS)):
        given = [key for key in table if key in keys]
        if not given:
            raise error("", f"it has no {kind}", f"Give it one of {', '.join(keys)}.")
        if len(given) > 1:
            raise error(given[1], f"it has two {kind}s, {given[0]} and {given[1]}", "Make a rule for each.")
    rule = _from_table(name, table)
    if rule.trigger == "edited" and rule.action in ("deny", "ask"):
        remedy = "Use edit, which comes before the change, or tell."
        raise error(rule.action, f"it is too late to {rule.action} once a file is edited", remedy)
    if rule.adds and rule.trigger not in ("edit", "edited"):
        raise error("adds", f"adds cannot go with {rule.trigger}", "It goes with edit or edited.")
    for key in table:
        for text in _as_tuple(table[key]):
            if problem := text_problem(rule.trigger if key == "unless" else key, text):
                shown = text if len(text) <= 80 else text[:79] + "…"
                raise error(key, f"{key} cannot be `{shown}`: {problem}", "docs/rules.md describes each key.")
    return rule


def name_problem(name: str) -> str:
    if not NAME.match(name):
        return f"a rule cannot be named {name!r}: a name starts with a letter and holds a-z, 0-9 and -"
    return f"a rule cannot be named {name}: that is a built-in template" if is_built_in(name) else ""


def text_problem(key: str, text: str) -> str:
    """Why one text of a key cannot be used. Empty if it can."""
    limit = _MAX_TEXT if key in ACTIONS + EXAMPLES else _MAX_PATTERN
    if len(text) > limit:
        return f"it is longer than {limit:,} characters"
    if re.search("[\0\ud800-\udfff]", text):
        return "it holds a NUL or bytes that are not UTF-8"
    if key == "command":
        return _command_problem(text)
    if key == "adds" and "\b" in text:
        return "in double quotes, TOML reads \\b as a backspace; use single quotes"
    if key == "adds":
        from hookctl.install.regexes import regex_problem

        return regex_problem(text)
    if key == "tool":
        return _tool_problem(text)
    if key == "branch" and text.startswith(("refs/", "origin/")):
        return "give the branch's own name, as in `main`"
    if key in ("edit", "read", "edited", "branch"):
        return _glob_problem(text)
    return ""


def _tool_problem(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_*-]+", text):
        return "a tool's name holds only letters, digits, _ and -, and * stands for any of them"
    meant = [name for name in TOOL_NAMES if name.lower() == text.lower() and name != text]
    return f"the tool is named {meant[0]}" if meant else ""


def _command_problem(text: str) -> str:
    try:
        words = shlex.split(text)
    except ValueError as error:
        return str(error).lower()
    if "|" in text or any(word in _SHELL_OPERATORS for word in words):
        return "a pattern is one command; give several as a list"
    if re.match(r"\^|\w+\(", text) or re.search(r"\\[sb]|\w\.\*\w|:\*$", text):
        return "write the command's own words, as in `npm install`; only * is special"
    if not words or not words[0].rpartition("/")[2] or words[0].startswith("-") or "=" in words[0]:
        return "it must start with a program's name"
    if words[0][0].isupper() and _is_read_as_another_program(words[0]):
        return (
            "PowerShell's cmdlets for files are read as rm, cat and the like; name those, or use edit or read"
        )
    return ""


def _is_read_as_another_program(cmdlet: str) -> bool:
    from hookctl.runtime.shell.powershell import as_posix  # Most commands never load the shell parser.

    return bool(re.fullmatch(r"\w+-\w+", cmdlet)) and not as_posix(f"{cmdlet} a").startswith(cmdlet)


def _glob_problem(text: str) -> str:
    if text.startswith("!") and not text.startswith("!("):
        return "put exceptions under unless"
    if re.search(r"\{.*,.*\}", text) or ("|" in text and "(" not in text):
        return "give the alternatives as a list"
    if text.startswith("^") or text.endswith("$"):
        return "it takes a glob, not a regular expression"
    if re.search(r"\\\w", text) and not re.match(r"[A-Za-z]:|\\\\", text):
        return "write / between folders, also on Windows"
    return ""


def _advice_for_key(key: str) -> str:
    if key == "allow":
        return "No rule allows a call: that would skip your own prompt. Use unless for exceptions."
    return f"{suggest(key, KEYS)}The keys are {', '.join(KEYS)}."


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_list_of_text(value: object, key: str) -> bool:
    return isinstance(value, list) and all(map(_is_text, value)) and (bool(value) or key not in TRIGGERS)


def _from_table(name: str, table: Mapping[str, Any]) -> Rule:
    trigger = next(key for key in table if key in TRIGGERS)
    action = next(key for key in table if key in ACTIONS)
    others = {key: _as_tuple(table[key]) for key in CONDITIONS + EXAMPLES if key in table}
    return Rule(name, trigger, _as_tuple(table[trigger]), action, str(table[action]), **others)


def _as_tuple(value: str | list[str]) -> tuple[str, ...]:
    return (str(value),) if isinstance(value, str) else tuple(map(str, value))


def _one_or_list(texts: tuple[str, ...]) -> str | list[str]:
    return texts[0] if len(texts) == 1 else list(texts)


def _command_words(pattern: str) -> list[str]:
    """The program loses its folder, and `*` stays the only special character."""
    program, *arguments = shlex.split(pattern)
    return [re.sub(r"[\\?[(]", r"\\\g<0>", word) for word in (program.rpartition("/")[2], *arguments)]


def _needed_for_command(words: list[str]) -> list[str]:
    """The program, and its subcommand or long option. Later words may well come from a substitution."""
    leading = [word for word in words[:2] if word.startswith("--") or not word.startswith("-")]
    return _whole_words(" ".join(leading))


def _needed_for_path(pattern: str) -> list[list[str]]:
    """The words of any one name in it will do: a command may delete a folder above, or run in one."""
    names = re.sub(r"\[.*\]|\?|[!@]\(.*\)", "*", pattern).replace("\\", "/").split("/")
    return [words for name in names if (words := _whole_words(name))] or [[]]


def _whole_words(pattern: str) -> list[str]:
    """The runs of letters that every match has. One that touches a `*` may be part of a longer one."""
    without_partial = re.sub(r"[A-Za-z]*\*[A-Za-z]*", " ", pattern.replace("\\", " "))
    return sorted(set(words_of(without_partial)))
