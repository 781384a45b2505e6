"""What doctor works out about a guard, against what the guard does. The commands are only its input."""

import json
import subprocess
import sys
from itertools import product

import pytest

from hookctl.analysis.checks import Found, any_of
from hookctl.doctor.own_calls import commands_fitting
from hookctl.doctor.trials import Trial
from hookctl.doctor.verdicts import blocking_exits
from tests.analysis.tracing import trace_of
from tests.support.tools import tool

COMMANDS = [
    "ls",
    "git push",
    "git push -f",
    "git push -f a",
    "cd a && git push -f",
    "git pushed",
    "a.b",
    "a+b",
]
PATHS = ["/app/.env", "/app/.env.example", "/app/.env/a.py", "/app/a.py"]
SH = "c=$(jq -r .tool_input.command)\n"
PY = 'import json, os, re, sys\nevent = json.load(sys.stdin)\nc = event["tool_input"].get("command", "")\n'
JS = 'const event = JSON.parse(require("fs").readFileSync(0)), c = event.tool_input.command;\n'
ON_COMMANDS = [
    ("sh", SH + 'echo "$c" | grep -q "^git push\\( -f\\)\\?$" && exit 2'),
    ("sh", SH + 'grep -qF a.b <<< "$c" && exit 2\necho "$c" | grep -qw push && exit 2'),
    ("sh", SH + 'if echo "$c" | grep push | grep -qv -e -f; then exit 2; fi'),
    ("sh", SH + '[[ ! $c =~ (^|[[:space:];&])git\\ push || ( $c == *a && -n $c ) ]] || exit 2'),
    ("sh", SH + 'case $c in *"-f a") ;; git\\ p[u]sh*|a?b) exit 2;; esac'),
    ("sh", SH + '[ "$c" = "a.b" -o "$c" = ls ] && exit 2'),
    ("sh", SH + 'ok=(pushed); bad=(push "a+b")\nfor p in "${ok[@]}"; do [[ $c == *"$p"* ]] && exit 0; done\n'
     'for p in "${bad[@]}"; do [[ $c == *"$p"* ]] && exit 2; done'),
    ("sh", SH + 'bad() { [[ $1 == cd* ]] && return 1; [[ $1 == *-f* ]]; }\nif bad "$c"; then exit 2; fi'),
    ("sh", SH + 'w=""\n[[ $c == *push* ]] && w="no $c"\n[[ $c == *ed ]] && w=""\n[ -n "$w" ] && exit 2'),
    ("sh", "grep -q '\"git push' && exit 2"),
    ("py", PY + 'if any(re.search(p, c) for p in (r"-f$", r"\\+")) and not c.startswith("cd"): sys.exit(2)'),
    ("py", PY + 'def check():\n if "ed" in c: return True, ""\n if "push" in c: return False, "no"\n'
     ' return True, ""\nok, why = check()\nsys.exit(0) if ok else sys.exit(2)'),
    ("py", PY + 'hit = None\nfor p in ("push", "a.b"):\n if c.endswith("-f"): continue\n'
     " if p in c: hit = p; break\nif hit is not None: sys.exit(2)"),
    ("py", PY + 'def main():\n if event["tool_name"] != "Bash": return 0\n'
     ' return 2 if re.fullmatch("ls|git push", c) else 0\nsys.exit(main())'),
    ("js", JS + "const hit = [{ re: /-f\\b/ }, { re: /^ls/ }].find((r) => r.re.test(c));\n"
     "if (hit && !c.match(/^cd/)) process.exit(2);"),
    ("js", JS + "if (/PUSHED/i.test(c) || new RegExp('LS', 'i').test(c)) process.exit(2);"),
    ("py", PY + 'if re.search("PUSHED", c, re.I) or re.compile("LS", re.IGNORECASE).match(c): sys.exit(2)'),
    ("sh", SH + 'echo "$c" | grep -qi PUSHED && exit 2'),
    ("js", JS + 'switch (event.tool_name) { case "Edit": process.exit(2); default:\n'
     ' if (new RegExp(String.raw`\\bpush\\b`).test(c.replace(/\\s+/g, " "))) process.exit(2); }'),
]  # fmt: skip
ON_PATHS = [
    ("sh", 'f=$(jq -r .tool_input.file_path)\nn=$(basename "$f")\ncase $n in *le) ;; .env*) exit 2;; esac'),
    ("sh", 'f=$(jq -r .tool_input.file_path)\n[[ ${f##*/} == .env ]] && exit 2'),
    ("py", PY + 'if os.path.basename(event["tool_input"]["file_path"]).startswith(".env"): sys.exit(2)'),
]  # fmt: skip
CASES = [
    *((kind, text, "Bash", "command", COMMANDS) for kind, text in ON_COMMANDS),
    *((kind, text, "Edit", "file_path", PATHS) for kind, text in ON_PATHS),
]


def stopped(box, kind, text, tool_name, values):
    """Those that are likely to be stopped, and those that possibly are."""
    trial = Trial("PreToolUse", tool_name, values)
    outcome = trial.outcome(any_of(*(ending.when for ending in blocking_exits(trace_of(box, kind, text)))))
    return [[value for value in values if trial.among(calls, value)] for calls in outcome]


@pytest.mark.skipif(sys.platform == "win32", reason="It runs bash.")
@pytest.mark.parametrize(("kind", "text", "tool_name", "field", "values"), CASES)
def test_a_trial_agrees_with_a_real_run(box, kind, text, tool_name, field, values):
    likely, possibly = stopped(box, kind, text, tool_name, values)
    runner = {"sh": tool("bash"), "py": sys.executable, "js": tool("node")}[kind]
    env = {"PATH": f"{tool('jq').parent}:/usr/bin:/bin", "HOME": str(box.home)}

    def is_stopped(value):
        event = json.dumps({"tool_name": tool_name, "tool_input": {field: value}})
        done = subprocess.run([runner, f"hook.{kind}"], input=event, text=True, cwd=box.project, env=env)
        return done.returncode == 2

    assert likely == possibly == [value for value in values if is_stopped(value)]
    assert 0 < len(likely) < len(values)


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("sh", SH + 'w=$(echo "$c" | cut -d" " -f2)\n[ "$w" = push ] && exit 2'),
        ("sh", SH + 'echo "$c" | tr "&" "\\n" | while read -r part; do [[ $part == git* ]] && exit 2; done'),
        ("sh", SH + 'for p in $(cat list) push; do echo "$c" | grep -q "$p" && exit 2; done'),
        ("py", PY + 'if c.split()[1:2] == ["push"]: sys.exit(2)'),
        ("js", JS + "for (const part of c.split(/&&/)) if (/^git/.test(part)) process.exit(2);"),
    ],
)
def test_what_is_not_followed_is_left_open(box, kind, text):
    assert stopped(box, kind, text, "Bash", COMMANDS) == [[], COMMANDS]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("sh", SH + "t=$(echo \"$c\" | sed -E 's/ -m .*//; s/x//g')\n[[ $t == *push* ]] && exit 2"),
        ("py", PY + 'if "push" in re.sub(" -m .*", "", c): sys.exit(2)'),
        ("js", JS + 'if (c.replace(/ -m .*/, "").includes("push")) process.exit(2);'),
    ],
)
def test_an_edited_command_is_known_where_the_edit_changes_nothing(box, kind, text):
    likely, possibly = stopped(box, kind, text, "Bash", ["ls", "git push", "git commit -m push"])
    assert (likely, possibly) == (["git push"], ["git push", "git commit -m push"])


def test_a_test_of_the_machine_is_taken_to_lead_to_the_refusal_and_also_to_an_exemption(box):
    text = (
        SH
        + "[ -f off ] && exit\n[[ $c == *-f ]] && [ -f ok ] && exit\n[[ $c == git* ]] && [ -f on ] && exit 2"
    )
    likely, possibly = stopped(box, "sh", text, "Bash", ["ls", "git push", "git push -f"])
    assert (likely, possibly) == (["git push"], ["git push", "git push -f"])


def test_a_pattern_that_would_take_for_ever_is_given_up():
    trial = Trial("PreToolUse", "Bash", ["git push origin topic && gh pr create --base main"])
    assert trial.outcome(Found(("tool_input", "command"), "(.*)*(.*)*!")) == (0, 1)


@pytest.mark.parametrize(
    ("regex", "commands"),
    [
        (r"^dotnet[\s]+(build|test)\b", ["dotnet build", "dotnet test"]),
        (r"(?i)(^|[;&|]\s*)(sudo\s+)?helm\s+uninstall(\s|$)", ["helm uninstall"]),
        (r"prisma migrate reset|git\ push(?!.*lease).*--force", ["prisma migrate reset", "git push --force"]),
        (r"rm -[a-z]*r|\.env", []),
        ("(a|b)" * 70 + " c", [*map("".join, product(["a" * 66], *["ab"] * 4, [" c"]))]),
    ],
)
def test_the_commands_that_a_pattern_is_written_for(regex, commands):
    assert list(commands_fitting(regex)) == commands
