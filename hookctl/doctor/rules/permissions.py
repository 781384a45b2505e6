"""Permission rules that do nothing, or less than they seem to."""

import re
from collections.abc import Iterator

from hookctl.claude.covering import Coverage
from hookctl.claude.dead_rules import DeadRule
from hookctl.claude.permissions.patterns import command_fits, is_exact, prefix_of
from hookctl.claude.permissions.rules import PermissionRule, parse_rule
from hookctl.doctor.checkup import Checkup
from hookctl.doctor.permission_lists import PermissionLists, rule_position, spelled_out
from hookctl.files.values import as_list, value_at
from hookctl.findings import Finding, ReplaceItem, Severity, shortened

_EFFECTS = {"allow": "It allows nothing", "ask": "It causes no prompt", "deny": "It denies nothing"}
_OTHER_SPELLINGS = {
    "--force": "-f",
    "-f": "--force",
    "--recursive": "-r",
    "-r": "-R",
    "-R": "--recursive",
    "--delete": "-d",
    "--no-verify": "-n",
}
_OPTIONS_GO_ANYWHERE = ("git", "gh", "npm", "pnpm", "yarn", "cargo", "kubectl", "helm", "aws", "curl")
# Words that are no command without a colon and a name.
_FAMILIES = (
    r"firebase (emulators|functions|firestore|hosting|projects|auth|database)"
    r"|(\S+ )*(artisan (make|cache|config|route|queue)|\S*(rails|rake) db|\S*bin/console (doctrine|make))"
)
_AT_HOME = r"(?:\./|\*\*/)?(\.(ssh|aws|gnupg|kube|bash_history|zsh_history)\b.*)"
_CACHE_AT_HOME = r"\*\*/(\.(cargo|rustup|m2|pub-cache|nuget)/.*)"
_GUARD_OF_PROGRAM = {"rm": "rm-guard", "git": "git-guard"}


def dead_permission(checkup: Checkup) -> Iterator[Finding]:
    for lists in (checkup.permissions, checkup.lost_permissions):
        dead_texts = {(rule.document, rule.decision, rule.text) for rule in lists.dead}
        for rule, dead in lists.dead.items():
            if any((rule.document, rule.decision, text) in dead_texts for text in dead.repaired):
                yield _dead(rule, dead._replace(repaired=()))  # A fix would only repeat that one.
            elif not lists.has_working_twin(rule):
                yield _dead(rule, dead)
    yield from _dead_families(checkup)
    yield from _secrets_at_home(checkup)
    yield from _caches_at_home(checkup)
    yield from _one_folder_down(checkup)
    yield from _overruled_allows(checkup)
    yield from _overruled_denies(checkup)
    yield from _dead_directories(checkup)


def _dead(rule: PermissionRule, dead: DeadRule) -> Finding:
    name = shortened(rule.text, 200)
    message = f"{name} {dead.problem}."
    if dead.certain:
        message += f" {_EFFECTS[rule.decision]}."
    if rule.decision == "allow" or not dead.certain:  # And a fix never widens what is allowed.
        return Finding(rule_position(rule), message, dead.remedy, evidence=name, severity="warning")
    fix = ReplaceItem(rule.pointer, dead.repaired) if dead.repaired else None
    return Finding(rule_position(rule), message, dead.remedy, fix, name)


def _dead_families(checkup: Checkup) -> Iterator[Finding]:
    """`npm run db:*` looks as if it covered `db:seed`, but `:*` stands for a space and more."""
    for rule in checkup.permissions.rules:
        if rule.tool != "Bash" or not rule.pattern.endswith(":*") or rule.scope not in ("project", "local"):
            continue
        start = rule.pattern.removesuffix(":*")
        name = _script_family(checkup, start)
        if not name and not re.fullmatch(_FAMILIES, start):
            continue
        meant = f"Bash({start}*)"
        problem = f"does not cover {shortened(start)}:NAME, since :* stands for a space and more"
        if not any(checkup.permissions.list_of(rule).covering(parse_rule(meant, rule.decision, rule.scope))):
            found = _dead(rule, DeadRule(problem, f"Write {shortened(meant)}.", certain=False))
            if name not in checkup.package_scripts:
                yield found
            elif not any(
                other.pattern.startswith(f"{start}:") and other.pattern != rule.pattern
                for other in checkup.permissions.rules
            ):
                yield found._replace(severity="note")  # It does cover the script of that very name.


def _script_family(checkup: Checkup, start: str) -> str | None:
    """`db`, if the command runs that and package.json has a script such as `db:seed`."""
    found = re.fullmatch(r"((npm|pnpm|yarn|bun) run|pnpm|yarn) (?P<name>[\w:-]+)", start)
    if found and any(script.startswith(found["name"] + ":") for script in checkup.package_scripts):
        return found["name"]
    return None


def _secrets_at_home(checkup: Checkup) -> Iterator[Finding]:
    """`Read(**/.ssh/**)` looks as if it reached everywhere."""
    denies = checkup.permissions.of_kind("deny", "Read")
    outside = " ".join(rule.pattern for rule in denies if rule.pattern.startswith(("~", "//")))
    for rule in denies:
        found = "." in rule.pattern[:4] and re.fullmatch(_AT_HOME, rule.pattern)
        if found and found[2] not in outside and f".{found[2]}" not in checkup.top_names:
            problem = f"matches only inside the project, so it does not cover ~/.{found[2]}"
            yield _dead(rule, DeadRule(problem, f"Add Read(~/{shortened(found[1])}).", certain=False))


def _caches_at_home(checkup: Checkup) -> Iterator[Finding]:
    """To read inside the project needs no rule."""
    allows = checkup.permissions.of_kind("allow", "Read")
    for rule in allows:
        found = re.fullmatch(_CACHE_AT_HOME, rule.pattern)
        if found and sum(found[2] in other.pattern for other in allows) == 1:
            problem = f"matches only inside the project, so it does not cover ~/.{found[2]}"
            yield _dead(rule, DeadRule(problem, f"Write Read(~/{shortened(found[1])}).", certain=False))


def _one_folder_down(checkup: Checkup) -> Iterator[Finding]:
    """`Read(*/.env)` looks as if it reached every folder."""
    rules = [rule for rule in checkup.permissions.rules if rule.tool in ("Read", "Edit")]
    others = {(rule.tool, rule.pattern.removeprefix("./").removeprefix("**/")) for rule in rules}
    for rule in (rule for rule in rules if rule.decision != "allow" and rule.pattern.startswith("*/.")):
        if (rule.tool, rule.pattern[2:]) not in others:
            problem = "matches only one folder down, and not at the project's root"
            yield _dead(
                rule, DeadRule(problem, f"Write {rule.tool}(*{shortened(rule.pattern)}).", certain=False)
            )


def _overruled_allows(checkup: Checkup) -> Iterator[Finding]:
    rules = checkup.permissions.rules
    if checkup.permissions.has_exceptions:
        rules = [rule for rule in rules if rule.tool not in ("Read", "Edit")]
    stronger = Coverage(rule for rule in rules if rule.decision != "allow")
    for rule in (rule for rule in rules if rule.decision == "allow"):
        if not (other := next(stronger.covering(rule), None)):
            continue
        name = shortened(rule.text)
        message = (
            f"{name} allows nothing: the {other.decision} rule {shortened(other.text)} at {_place(other)} "
            "wins, in whatever file it is."
        )
        # A rule that works for the rest of the team, or in other projects, is no mistake.
        is_mistake = rule.scope in (other.scope, "local") or (rule.scope, other.scope) == ("user", "managed")
        severity: Severity = "warning" if is_mistake else "note"
        remedy = "Remove it, or narrow the other rule: an allow makes no exception to a deny or an ask."
        yield Finding(rule_position(rule), message, remedy, evidence=name, severity=severity)


def _overruled_denies(checkup: Checkup) -> Iterator[Finding]:
    """Claude Code looks for an exact rule first, and an exact ask ends its search."""
    lists = checkup.permissions
    for rule in lists.of_kind("ask", "Bash"):
        if not (command := spelled_out(rule)):
            continue
        denies = lists.policy.candidates("deny", "Bash", command)
        deny = next((other for other in denies if command_fits(other.pattern, command)), None)
        if deny and lists.ruling(command).decision == "ask":
            name = shortened(rule.text)
            message = (
                f"The ask rule {name} overrides the deny rule {shortened(deny.text)} at {_place(deny)}: "
                f"`{shortened(command)}` runs on Yes."
            )
            remedy = "Remove this rule, or deny the exact command too."
            yield Finding(rule_position(rule), message, remedy, evidence=name, severity="warning")


def _dead_directories(checkup: Checkup) -> Iterator[Finding]:
    pointer = ("permissions", "additionalDirectories")
    remedy = "Write a plain folder: ../x, /x or ~/x."
    for layer in checkup.setup.layers:
        for index, folder in enumerate(as_list(value_at(layer.written, pointer))):
            if re.search(r"\*|^\$", str(folder)):
                name = shortened(str(folder))
                message = f"{name} is taken as written, so it adds no folder."
                position = layer.document.position((*pointer, index))
                yield Finding(position, message, remedy, evidence=name, severity="warning")


def bypassable_deny(checkup: Checkup) -> Iterator[Finding]:
    for lists in (checkup.permissions, checkup.lost_permissions):
        for rule in lists.of_kind("deny", "Bash"):
            yield from _bypassable_command(checkup, lists, rule)
    reads = checkup.permissions.of_kind("deny", "Read")
    rule_on_file = next((rule for rule in reads if not rule.is_bare and rule.pattern[0] not in "~/!"), None)
    if rule_on_file and "protect-files" not in checkup.running_templates:
        name = shortened(rule_on_file.text)
        message = f"{name} and other Read rules do not stop `grep -r` or `cat *`, which need no prompt."
        remedy = "`hookctl add protect-files` follows what a command reads."
        yield Finding(rule_position(rule_on_file), message, remedy)


def _bypassable_command(checkup: Checkup, lists: PermissionLists, rule: PermissionRule) -> Iterator[Finding]:
    words = (prefix_of(rule.pattern) or rule.pattern.rstrip("* ")).split()
    if re.fullmatch(r"[\w -]*\*( [\w ]*)?(--\w[\w-]*|-f)( \*)?", rule.pattern):
        yield from _only_in_one_place(lists, rule)
    if not words or not all(re.fullmatch(r"[\w./~:=-]+", word) for word in words):
        return
    guard = _GUARD_OF_PROGRAM.get(words[0])
    if guard in checkup.running_templates:
        return
    needs_more = is_exact(rule.pattern) and words[:2] == ["git", "commit"]  # Claude always gives a message.
    for command in () if needs_more else _respellings(words, open_ended=not is_exact(rule.pattern)):
        if lists.ruling(command).decision != "deny":
            name = shortened(rule.text)
            message = f"{name} matches one spelling: `{shortened(command)}` does the same and is not denied."
            remedy = "`hookctl rule NAME --command '...' --deny '...'` finds options in any order."
            if guard:
                remedy = f"`hookctl add {guard}` judges what a command does, however it is written."
            yield Finding(rule_position(rule), message, remedy, evidence=name)
            return
    is_a_subcommand = is_exact(rule.pattern) and len(words) > 1 and words[-1].isalpha()
    if (needs_more or is_a_subcommand) and lists.ruling(f"{rule.pattern} x").decision != "deny":
        name = shortened(rule.text)
        message = f"{name} matches only that very line: with any argument, the command is not denied."
        yield Finding(rule_position(rule), message, "End the pattern with a space and *.", evidence=name)


def _only_in_one_place(lists: PermissionLists, rule: PermissionRule) -> Iterator[Finding]:
    """After another wildcard, a closing ` *` needs a word; and without one, none may follow."""
    start = rule.pattern.removesuffix(" *")
    needs_more = start != rule.pattern
    command = start.replace("*-", "* -").replace("*", "x") + ("" if needs_more else " y")
    if lists.ruling(command).decision != "deny":
        name, option = shortened(rule.text), start.rpartition(" ")[2].lstrip("*")
        message = f"{name} matches only if {option} is {'not ' * needs_more}the last word."
        remedy = "Have one rule that ends with it, and one with * after it."
        yield Finding(rule_position(rule), message, remedy, evidence=name)


def _respellings(words: list[str], open_ended: bool) -> Iterator[str]:
    """Other ways to write a command, as Claude might without meaning to get around anything."""
    if words[:3] == ["git", "push", "origin"] and words[3:]:
        yield " ".join(["git", "push", "-u", *words[2:]])
    operand = ["x"] if open_ended and words[-1].startswith("-") else []
    for index, word in enumerate(words):
        before, after = words[:index], [*words[index + 1 :], *operand]
        if words[0] in _GUARD_OF_PROGRAM and re.fullmatch(r"-[a-zA-Z]{2,3}", word):
            yield " ".join([*before, f"-{word[:0:-1]}", *after])
            yield " ".join([*before, *(f"-{letter}" for letter in word[1:]), *after])
        if words[0] in _GUARD_OF_PROGRAM and word in _OTHER_SPELLINGS:
            yield " ".join([*before, _OTHER_SPELLINGS[word], *after])
        if words[0] in _OPTIONS_GO_ANYWHERE and re.match(r"--\w", word) and after == ["x"]:
            yield " ".join([*before, *after, word])
    if words[0] == "git" and words[1:]:
        yield " ".join(["git", "-C", ".", *words[1:], *operand])


def _place(rule: PermissionRule) -> str:
    file, line, _ = rule_position(rule)
    return f"{file}:{line}"
