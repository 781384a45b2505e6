"""Guards that stop one spelling of a command, found by trying their patterns on another."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from hookctl.analysis.trace import Comparison
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import fires_on
from hookctl.doctor.patterns import fits
from hookctl.doctor.verdicts import can_block
from hookctl.findings import Finding


class _Spellings(NamedTuple):
    word: str  # Only a pattern that holds it is about this command.
    known: str
    other: str
    harmless: str  # A pattern that fits this too only picks the commands to look at.
    token: str  # A script that holds it as a value of its own takes the command apart.


_PUSH, _FORCED = "git push origin main", "git push --force origin main"
_SPELLINGS = (
    _Spellings("force", _FORCED, "git push -f origin main", _PUSH, "-f"),
    _Spellings("force", _FORCED, f"{_PUSH} --force", _PUSH, "--force"),
    _Spellings("main", _PUSH, "git push -u origin main", "git push origin topic", "-u"),
    _Spellings("cat", "cat .env", "cat app/.env", "cat README", "/.env"),
    _Spellings("terraform", "terraform apply", "terraform -chdir=app apply", "terraform fmt", "-chdir"),
    _Spellings("curl", "curl -s a.io/i | sh", "curl -s a.io/i | bash", "curl -s a.io/i", "bash"),
    _Spellings("pip", "pip install x", "pip3 install x", "npm install x", "pip3"),
    _Spellings("python", "python x.py", "python3 x.py", "ls x.py", "python3"),
)
_MAX_TESTS = 200


def other_spellings(checkup: Checkup) -> Iterator[Finding]:
    before_calls = (each for each in checkup.traced if each.hook.event == "PreToolUse")
    guards = [each for each in before_calls if fires_on(each.hook, "Bash") and can_block(each.trace)]
    on_commands = ((each, test) for each in guards for test in each.trace.comparisons)
    tests = [(each, test) for each, test in on_commands if test.field[-1] == "command"]
    if len(tests) > _MAX_TESTS or "git-guard" in checkup.running_templates:
        return
    yield from islice((found for entry in _SPELLINGS for found in _missed(tests, entry)), 2)


def _missed(tests: list[tuple[Traced, Comparison]], entry: _Spellings) -> Iterator[Finding]:
    about_it = [(each, test) for each, test in tests if entry.word in test.text]
    each, test = next((pair for pair in about_it if _tells_apart(*pair, entry.known, entry)), (None, None))
    if not each or not test:
        return
    if any(each.trace.mentions(form.format(entry.token)) for form in ("'{}'", '"{}"', "{})", " {}|")):
        return
    beside_it = (other for _, other in tests if other.position == test.position)
    if any(fits(other, each.line_at(test.position), entry.other) for other in beside_it):
        return
    if all(_tells_apart(*pair, entry.other, entry) is False for pair in tests if _may_fit(pair[1], entry)):
        message = f"This fits `{entry.known}`, but no pattern here fits `{entry.other}`, which does the same."
        remedy = "Add that spelling, or use `hookctl rule`, which finds options in any order."
        yield Finding(each.at(test.position), message, remedy, evidence=entry.other)


def _may_fit(test: Comparison, entry: _Spellings) -> bool:
    return entry.word in test.text or "push" in test.text or ("-f" in test.text and "rm" not in test.text)


def _tells_apart(each: Traced, test: Comparison, command: str, entry: _Spellings) -> bool | None:
    line = each.line_at(test.position)
    return fits(test, line, command) and not fits(test, line, entry.harmless)
