"""Slips in settings, paths and programs."""

from tests.doctor.building import HOOKS, LOCAL, PROJECT, hook, rules, settings
from tests.doctor.mistakes import BASH, EDITED, READS_COMMAND
from tests.doctor.pairs.building import APP, LOADS, PAIRS, inline, pair

pair(
    "run-message",
    BASH,
    "sh",
    READS_COMMAND + 'if [[ $c == *helm* ]]; then echo "Do not use <> here" >&2; exit 2; fi',
    "`helm uninstall`",
    r"\`helm uninstall\`",
)
pair("macos-only", "Stop", "sh", "<> /tmp/state", "sed -i '' s/a/b/", "sed -i.bak s/a/b/")
pair("linux-only", "Stop", "sh", "age=$(<>)", "stat -c %Y /tmp", "stat -c %Y /tmp || stat -f %m /tmp")
pair(
    "relative-path",
    "Stop",
    "sh",
    "date >> <>docs/log.txt",
    "",
    '"$CLAUDE_PROJECT_DIR"/',
    {"project/docs/log.txt": ""},
)
pair(
    "relative-path",
    "Stop",
    "sh",
    'here=<>\ndate >> "$here/docs/log.txt"',
    "$(jq -r .cwd)",
    "$CLAUDE_PROJECT_DIR",
    {"project/docs/log.txt": ""},
)
pair("machine-path", "Stop", "sh", 'ROOT=<>/shop\ndate >> "$ROOT/log"', "/Users/someone", "$HOME")
pair("missing-script", "Setup", "sh", "npm run <>", "lint:all", "lint", APP)
pair("missing-script", "Setup", "sh", "npx tsc --noEmit<>", "", " -p web", APP)
pair(
    "missing-program",
    "Stop",
    "py",
    '# /// script\n# dependencies = ["httpx"]\n# ///\n<>',
    "import httpx",
    "import json",
)
inline(
    "unquoted-path",
    "Stop",
    "make -C <>",
    "$(git rev-parse --show-toplevel)",
    '"$(git rev-parse --show-toplevel)"',
)
PAIRS += [
    ("dead-permission", rules(deny="Bash(dd if=:*)"), rules(deny="Bash(dd if=*)")),
    ("dead-permission", rules(deny="Bash(wget)"), rules(deny="Bash(wget *)")),
    (
        "dead-permission",
        rules(allow="Bash(curl http://localhost:*)"),
        rules(allow="Bash(psql -h localhost:*)"),
    ),
    ("dead-permission", rules(allow="Edit(.claude/skills/**)"), rules(allow="Edit(.claude/agent-memory/**)")),
    ("unknown-field", {PROJECT: {"settings": {"model": "opus"}}}, {PROJECT: {"model": "opus"}}),
    (
        "missing-script",
        hook("Setup", r"pwsh -File 'tools\gone.ps1'") | {"bin/pwsh": "#!/bin/sh\n"},
        hook("Setup", r"pwsh -File 'tools\ok.ps1'") | {"bin/pwsh": "#!/bin/sh\n", "project/tools/ok.ps1": ""},
    ),
    ("missing-script", hook("Setup", "tools/gone"), hook("Setup", "npx @biomejs/biome format")),
    # What is wrong inside a hook is shown although its event is misspelled.
    ("missing-script", hook("setup", f"{HOOKS}/gone.sh"), hook("Setup")),
]
pair(
    "short-timeout",
    "SessionEnd",
    "sh",
    "curl -m <> http://localhost/stop",
    "120",
    "1",
    {"bin/curl": "#!/bin/sh\n"},
)
inline(
    "machine-path",
    "Setup",
    'for d in <>/home/ci/app; do date >> "$d/log"; done',
    "/tmp ",
    '"$CLAUDE_PROJECT_DIR" ',
)
PAIRS += [
    ("dead-permission", rules(deny="**/*.p12"), rules(deny="Edit(**/*.p12)")),
    ("dead-permission", rules(deny="Bash(DROP TABLE*)"), rules(deny="Bash(*DROP TABLE*)")),
    (
        "unknown-field",
        *(
            {PROJECT: {"sandbox": {"network": {key: ["a.com"]}}}}
            for key in ("allowedHosts", "allowedDomains")
        ),
    ),
]
PAIRS += [
    (
        "secret-in-settings",
        *(rules(allow=f"Bash(curl https://example.com/{part}/{{{{TOKEN}}}})") for part in ("hook", "file")),
    ),
    (
        "secret-in-settings",
        *(
            rules(allow=f"Bash(curl http://{host}/in -d password={{{{TOKEN}}}})")
            for host in ("a.com", "localhost")
        ),
    ),
]
pair(
    "macos-only",
    "SessionStart",
    "sh",
    "changed=$(<>)",
    "stat -f %m plan.md || stat -c %Y plan.md",
    "stat -c %Y plan.md || stat -f %m plan.md",
)
COMMENTED = """{"hooks": {"Stop": [ // Ours
{"hooks": [{"type": "command", "command": "true", "timeout": 30000},]}]}}"""
PAIRS += [
    ("dead-permission", rules(deny="mcp__hub__merge:*"), rules(deny="mcp__hub__merge")),
    ("unknown-field", *({PROJECT: {"permissions": {key: ["Bash"]}}} for key in ("require_approval", "ask"))),
    ("timeout-unit", {PROJECT: COMMENTED}, hook("Stop", "true", timeout=30)),
    (
        "unknown-field",
        {PROJECT: {"hooks": {"PostToolUse": [{"matcher": "Edit", "command": "true", "on": "save"}]}}},
        hook(EDITED, "true"),
    ),
]
PAIRS.append(
    (
        "not-executable",
        *(
            hook("Stop", '"$CLAUDE_PROJECT_DIR"/a.sh')
            | {"project/a.sh": start + "#!/bin/bash\ntrue\n", "sh": "chmod +x a.sh"}
            for start in ("\n", "")
        ),
    )
)
pair(
    "relative-path",
    "Stop",
    "py",
    LOADS + 'import os\nproject_dir = <>\nopen(os.path.join(project_dir, "turns"), "a")',
    'event["cwd"]',
    'os.environ.get("CLAUDE_PROJECT_DIR") or event["cwd"]',
)
CHECK = "jq -e .stop_hook_active >/dev/null || pytest >&2 || exit 2"
PAIRS.append(
    (
        "racing-writers",
        {PROJECT: settings("Stop", CHECK, "git commit -qam Save")},
        hook("Stop", f"{CHECK}; git commit -qam Save"),
    )
)
SCRIPTS = {"project/package.json": {"scripts": {"db:seed": "true", "test": "true", "test:e2e": "true"}}}
PAIRS.append(
    (
        "dead-permission",
        *(rules(allow=text) | SCRIPTS for text in ("Bash(npm run db:*)", "Bash(npm run lint:*)")),
    )
)
PAIRS.append(("dead-permission", *(rules(ask=f"Bash(php artisan {word}:*)") for word in ("make", "migrate"))))

PAIRS += [
    ("dead-permission", rules(deny="Agent(agent_type=Plan)"), rules(deny="Agent(Plan)")),
    ("dead-permission", rules(deny="Read(**/.ssh/**)"), rules(deny="Read(**/.ssh/**) , Read(~/.ssh/**)")),
    ("dead-permission", {PROJECT: '{"permissions": {"deny": ["Write(.env)",]}}'}, rules(deny="Edit(.env)")),
    (
        "dead-matcher",
        {PROJECT: {"hooks": [{"events": ["PreToolUse"], "matcher": "Bash(ls)", "command": "true"}]}},
        hook(BASH),
    ),
    (
        "missing-script",
        {PROJECT: {"hooks": [{"event": "Stop", "hooks": [{"type": "command", "command": "tools/gone"}]}]}},
        hook("Stop"),
    ),
]
INVENTED_EVENTS = {"project/.claude/hooks.json": {"hooks": {"pre_edit": [{"command": "true"}]}}}
inline("unread-hooks", "Stop", "cat <> >/dev/null", "/dev/null", f"{HOOKS}.json", INVENTED_EVENTS)
inline("linux-only", "Stop", r"date | sed <> >/dev/null", r"'s/^\s*//'", r"-E 's/\+//'")
for tool, slip, correction, files in (
    (
        'eslint "$file" -f <> >&2',
        "compact",
        "json",
        {"package.json": {"devDependencies": {"eslint": "^9.1"}}},
    ),
    ("npx tsc --noEmit <> >&2", '"$file"', "", {"tsconfig.json": "{}"}),
    ('rustfmt <> "$file"', "", "--edition 2021", {"Cargo.toml": ""}),
):
    present = {"bin/rustfmt": "#!/bin/sh\n", **{f"project/{name}": text for name, text in files.items()}}
    text = f'cd "$CLAUDE_PROJECT_DIR"\nfile=$(jq -r .tool_input.file_path)\n{tool} || exit 2'
    pair("misused-tool", EDITED, "sh", text, slip, correction, present, timeout=60, asyncRewake=True)
pair(
    "misused-tool",
    BASH,
    "sh",
    "if git diff --cached | grep -q '<>secret='; then echo 'Not that' >&2; exit 2; fi",
    "",
    "^+.*",
    {"bin/git": "#!/bin/sh\n"},
)
inline(
    "misused-tool",
    "Setup",
    'cd "$CLAUDE_PROJECT_DIR" && npm <>',
    "ci",
    "install",
    {"project/package.json": {}},
)
inline("linux-only", "Stop", "realpath <> a >/dev/null", "-m", "", {"bin/realpath": "#!/bin/sh\n"})
PAIRS.append(("missing-script", hook("Stop", ["python3", "gone.py"]), hook("Stop")))
PAIRS.append(
    (
        "dead-permission",
        *(rules(allow=f"Bash(npm run test:*){more}") | SCRIPTS for more in ("", " , Bash(npm run test:e2e)")),
    )
)
EXAMPLE = {"project/.env.example": "KEY=\n"}
DENIED = ("Read(./.env.*)", "Read(./.env.*) , Read(!.env.example)")
PAIRS.append(("wide-guard", *(rules(deny=deny) | EXAMPLE for deny in DENIED)))
PAIRS.append(("ignored-setting", {PROJECT: {"parallelToolCalls": True}}, {PROJECT: {"projectName": "app"}}))
GRANTS = {"allow": ["Bash(git status)"]}
PAIRS.append(("unknown-field", *({PROJECT: {"permissions": each}} for each in ({"bash": GRANTS}, GRANTS))))
inline(
    "unknown-variable", "Stop", 'date >>"<>/log"', "$CLAUDE_CONFIG_DIR", "${CLAUDE_CONFIG_DIR:-$HOME/.claude}"
)
PAIRS.append(("dead-matcher", hook("PreToolUse:Glob|Grep"), hook("PreToolUse:Glob|Grep|Bash")))
PAIRS.append(("bypassable-deny", rules(deny="Bash(uv publish)"), rules(deny="Bash(uv publish *)")))
EXAMPLE = {"project/.env.local.example": ""}
PAIRS.append(("wide-guard", *({**rules(deny=rule), **EXAMPLE} for rule in ("Read(.env*)", "Read(.env)"))))
IN_A_FOLDER = {"project/.claude/hooks/post-tool-use/remind.sh": "#!/bin/sh\n"}
PAIRS.append(
    ("unused-script", IN_A_FOLDER, {**IN_A_FOLDER, **hook(EDITED, f"{HOOKS}/post-tool-use/remind.sh")})
)
PAIRS.append(("missing-script", hook("Stop", f"{HOOKS}/gone.sh", "project/.claude/hooks.json"), hook("Stop")))
RECORDS = hook(EDITED, "jq -r .tool_input.file_path >>/tmp/edited", LOCAL)
PAIRS.append(
    (
        "wrong-moment",
        *({**RECORDS, **hook(on, "rm -f /tmp/edited")} for on in ("SessionStart", "SessionStart:startup")),
    )
)
