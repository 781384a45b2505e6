"""Setups that work, by the rule that each comes closest to. Model-labelled."""
# ruff: noqa: E501

from tests.doctor.building import GUARD, HOOKS, LOCAL, PROJECT, USER, hook, installed, rules, script, settings
from tests.doctor.mistakes import (
    BASH,
    DENIES,
    EDITED,
    EDITS,
    KIT,
    KIT_HOOKS,
    NO_NPM,
    READS_COMMAND,
    READS_PATH,
    SKILL,
    TRUE,
)

DENY = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'
DENY_WITH_REASON = DENY.replace('"deny"', '"deny", "permissionDecisionReason": "No"')
ES_MODULES = {"project/package.json": {"type": "module"}}

WORKING = {
    "invalid-json": [{PROJECT: '\ufeff{\r\n\t"model": "a, }"\r\n}\r\n'}, {PROJECT: ""}],
    "duplicate-key": [{**hook("Stop"), **hook("Stop", file=USER)}],
    "invalid-setting": [
        {PROJECT: {"$schema": "x", "permissions": {"allow": ["Bash(npm run *)", "mcp__db"]}}}
    ],
    "invalid-hook": [
        {"project/.claude/skills/ship/SKILL.md": "---\nname: ship\nhooks:\n---\n"},
        hook("Stop", timeout=0.5),
        {PROJECT: {"hooks": {"Stop": [{"hooks": []}]}}},
    ],
    "unknown-event": [hook("PreSkillShellCommand:Bash"), hook("Interrupt:user")],
    "invalid-record": [{"project/.claude/hookctl.toml": 'format = 1\nsilence = ["slow-hook"]\n'}],
    "unread-hooks": [
        {**hook("Stop", file="project/.claude/settings.example.json"), "home/.claude.json": {"projects": {}}},
        {
            **hook("Stop", file="project/hooks/hooks.json"),
            "project/.claude-plugin/plugin.json": {"name": "kit"},
        },
        {**hook("Stop"), **hook("Stop", file="project/.claude/hooks.json")},
        {**hook("Stop", file="home/.claude/settings.local.json"), "cwd": "home"},
    ],
    "unread-settings": [
        {"home/.claude/settings.local.json": DENIES, "cwd": "home"},
        {"home/.claude.json": {"theme": "dark", "verbose": True}},
        {"project/.claude/config.json": {"model": "opus", "reviewers": 2, "branch": "main"}},
        {PROJECT: DENIES, "project/.claude/settings.project.json": DENIES, "project/.claudeignore": "dist\n"},
        {PROJECT: {"$symlink": "../shared.json"}, "project/shared.json": DENIES},
    ],
    "unexpanded-variable": [{USER: {"env": {"BASH_ENV": "$HOME/.env.sh", "PRICE": "$5", "SALT": "a$BCD"}}}],
    "quoted-variable": [script(BASH, "sh", "true", f"bash -c '{HOOKS}/check.sh'")],
    "other-agents": [
        hook(BASH, "python3", args=["-c", "pass"]),
        {**hook(BASH, "python3 -c pass"), "project/.cursorrules": ""},
    ],
    "wrong-folder": [
        {**hook("Stop", file=USER), PROJECT: {"model": "opus"}, "sh": "git init -q", "cwd": "project/web"},
        {
            **hook("Stop"),
            **hook("Stop", file="project/web/.claude/settings.json"),
            "sh": "git init -q",
            "cwd": "project/web",
        },
    ],
    "hooks-disabled": [
        {**hook("Stop"), USER: {"disableAllHooks": True}, LOCAL: {"disableAllHooks": False}},
        {USER: {"disableAllHooks": True}},
    ],
    "merge-conflict": [hook("Stop", "git grep -c '<<<<<<< ' >> ~/log")],
    "not-committed": [installed("git add .claude")],
    "out-of-date": [installed()],
    "failing-example": [
        {"project/.claude/hookctl.toml": NO_NPM + 'catches = ["cd a && npm install"]\n', **installed()}
    ],
    "dead-permission": [
        rules(
            deny="Read(/secrets/**) , Read(//etc/**) , Read(~/.ssh/**) , Read(*.[pk]e[my]) , Write , Edit(a,b)"
        ),
        {**rules(deny="Read(/var/**)"), "project/var/log": ""},
        rules(deny="Bash(curl * | sh) , Bash(wget*|*sh) , Bash(rm -rf /*:*) , Bash(timeout:5000) , mcp__*"),
        rules(deny="Bash(C:/tools/deploy.exe *)"),
        rules(deny="Bash(npm run db:* --force) , Bash(> /dev/sda) , Agent(Explore) , Agent(model:opus)"),
        rules(allow="Bash(npm run test:*) , Bash(source .venv/bin/activate) , Bash(grep 'a|b' *) , NewTool"),
        rules(allow="Bash(git *) , Read(src/**)", deny="Bash(git push *) , Read(src/keys/**)"),
        rules(allow="Read(.env.example)", deny="Read(.env*) , Read(!.env.example)"),
        rules(ask="Bash(git push *)", deny="Bash(git *)"),
    ],
    "any-code-allowed": [rules(allow="Bash(python3 -m pytest *) , Bash(node --version) , Bash(npx tsc:*)")],
    "bypassable-deny": [
        rules(deny="Bash(rm *) , Bash(sudo:*) , Read(~/.ssh/**)"),
        {**rules(deny="Bash(rm -rf *)"), **installed()},
    ],
    "redundant-permission": [
        rules(allow="Bash(npm test:*) , Bash(npm test:unit) , Bash(npm tests *) , Read , Read(//opt/**)"),
        rules(allow="Bash(echo *) , Bash(echo $TARGET) , Bash(make *) , Bash(make && deploy)"),
        rules(deny="Bash(git *) , Bash(git push) , Read(.env*) , Read(!.env.dev) , Read(.env*)"),
        {**rules(USER, allow="Bash(make *)"), **rules(allow="Bash(make lint)")},
        {**rules(allow="Bash(make *)"), **rules(LOCAL, allow="Bash(make lint)")},  # Not trusted yet.
    ],
    "one-off-permission": [
        rules(allow="Bash(git commit:*) , Bash(npm run format) , Bash(docker compose up)")
    ],
    "dead-matcher": [
        *(
            hook(f"PreToolUse:{matcher}")
            for matcher in ("Edit|MultiEdit|Write", "Task", "^(Edit|Write)$", "Web.*", "")
        ),
        *(
            hook(f"PreToolUse:{matcher}")
            for matcher in ("mcp__.*__write.*", "mcp__db__query|Bash", ".*deploy.*")
        ),
        *(
            hook(f"PreToolUse:{matcher}")
            for matcher in ("^(?!Read$).*", "(Edit|Write|MultiEdit)", "Bash | Write")
        ),
        *(
            hook(f"PreToolUse:{matcher}")
            for matcher in ("^(Read|Edit)$|^mcp__(a|b)__.*", "^Edit$|^MultiEdit$", "Notebook.*")
        ),
        {**hook("PreToolUse:Edit"), **hook("PreToolUse:MultiEdit", file=LOCAL)},
        hook("SubagentStop:code-reviewer"),
        hook("SessionStart:startup|resume|clear"),
        hook("Notification:idle_prompt|permission_prompt"),
        hook("PreModelSwitch:claude-opus.*"),
    ],
    "ignored-matcher": [hook("Stop:"), hook("UserPromptSubmit:*"), hook("Stop:.*")],
    "dead-if": [
        hook(BASH, **{"if": "Bash(git commit:*)"}),
        hook(BASH, **{"if": "Bash(cat * | grep *)"}),
        hook(EDITED, **{"if": "Write(**/src/**)"}),
        hook("PreToolUse:mcp__db__.*", **{"if": "mcp__db__query"}),
        hook("Stop", **{"if": ""}),
    ],
    "unknown-field": [
        hook("Stop", description="Why this is here", _owner="platform", statusMessage="Working"),
        {PROJECT: {"hooks": {"Stop": [{"description": "x", "hooks": [TRUE]}]}, "someNewSetting": 1}},
    ],
    "timeout-unit": [hook("Stop", timeout=900), hook("Stop", timeout=1800)],
    "unsupported-type": [hook(BASH, type="prompt", prompt="Is this safe? $ARGUMENTS")],
    "header-variable": [
        hook(
            "Stop",
            type="http",
            url="http://localhost:8080/",
            headers={"X-Key": "${KEY}"},
            allowedEnvVars=["KEY"],
        ),
    ],
    "exec-form": [
        hook("Stop", "sh", args=["-c", 'date >> "$HOME/log" && true']),
        {
            **hook("Stop", "${CLAUDE_PROJECT_DIR}/my tools/a b.sh", args=[]),
            "project/my tools/a b.sh": "#!/bin/sh\n",
        },
        hook("Stop", "jq", args=["-r", ".session_id | length"]),
    ],
    "missing-script": [
        hook("Stop", f"[ -x {HOOKS}/own.sh ] && {HOOKS}/own.sh || true"),
        hook("Stop", f'f={HOOKS}/own.sh; if test -f "$f"; then sh "$f"; fi'),
        hook("Stop", '"$TEAM_TOOLS/done.sh"'),
        hook("Stop", "python3 -m json.tool >/dev/null"),
        script("Stop", "sh", 'source "$HOME/.team.sh" 2>/dev/null || true'),
        {
            **KIT,
            KIT_HOOKS: settings("Stop", '"${CLAUDE_PLUGIN_ROOT}"/a.sh'),
            "home/.claude/skills/kit/a.sh": "#!/bin/sh\n",
        },
    ],
    "missing-program": [
        hook("Stop", "command -v toaster >/dev/null && toaster done || true"),
        hook("Stop", "toaster done 2>/dev/null || logger done"),
        hook("Stop", "npx --no-install toaster"),
        hook("Stop", "say_done() { date; }; say_done"),
        {
            **hook("Stop", "toaster"),
            LOCAL: {"env": {"PATH": "{{ROOT}}/tools:/usr/bin"}},
            "tools/toaster": "#!/bin/sh\n",
        },
        script("Stop", "sh", 'case "$(uname)" in Darwin) osascript -e x ;; Linux) toaster done ;; esac'),
    ],
    "not-executable": [
        {**hook("Stop", f"bash {HOOKS}/a.sh"), "project/.claude/hooks/a.sh": "date\n"},
        {**hook("Stop", f"uv run {HOOKS}/a.py"), "project/.claude/hooks/a.py": "pass\n"},
        {**script(BASH, "sh", GUARD), "sh": "git init -q; git add .claude"},
    ],
    "crlf-script": [
        {
            **hook("Stop", f"python3 {HOOKS}/a.py"),
            "project/.claude/hooks/a.py": "#!/usr/bin/python3\r\npass\r\n",
        },
    ],
    "syntax-error": [script("Stop", "py", 'print(f"{"nested"}")')],
    "relative-path": [
        script(BASH, "sh", GUARD, 'cd "$CLAUDE_PROJECT_DIR" && ./.claude/hooks/check.sh'),
        script(BASH, "sh", GUARD, '"${CLAUDE_PROJECT_DIR:-.}/.claude/hooks/check.sh"'),
        script(BASH, "sh", GUARD, '"$(git rev-parse --show-toplevel)/.claude/hooks/check.sh"'),
        script("SessionStart:startup", "sh", "date", ".claude/hooks/check.sh"),
        {**hook("Stop", "~/.claude/hooks/a.sh", file=USER), "home/.claude/hooks/a.sh": "#!/bin/sh\n"},
    ],
    "unquoted-path": [
        hook(EDITED, "jq -r .tool_input.file_path | xargs -I{} black {}"),
        hook(EDITED, "jq -j .tool_input.file_path | xargs -0 black"),
        hook(EDITED, 'jq -r .tool_input.file_path | { read -r f; black "$f"; }'),
        hook(EDITED, "jq -r '.tool_input.file_path | @sh' | xargs black"),
        hook("Stop", 'root=$CLAUDE_PROJECT_DIR; cd "$root"'),
    ],
    "backslash-path": [hook("Stop", r"printf done\\n | grep -c \.")],
    "versioned-path": [hook("Stop", "date +/v1.2/", file=USER)],
    "wrong-scope": [hook("Stop", f"[ ! -x {HOOKS}/own.sh ] || {HOOKS}/own.sh", file=USER)],
    "reserved-variable": [script("Stop", "sh", 'MY_UID=$UID\necho "UID=$MY_UID" >> /tmp/stops')],
    "bashism": [
        hook("Stop", "bash -c '[[ -d .git ]] && date; true'"),
        hook("Stop", "echo '<<< [[ source' | grep -E '[[:alpha:]]+' >/dev/null 2>&1"),
        script("Stop", "sh", '#!/usr/bin/env bash\nset -euo pipefail\nread -r -a words <<< "a b"'),
    ],
    "unknown-variable": [
        hook("Stop", 'curl -d done "$TEAM_WEBHOOK"'),
        hook(EDITED, 'FILE_PATH=$(jq -r .tool_input.file_path); black "$FILE_PATH"'),
        hook("SessionStart", 'echo "export A=1" >> "$CLAUDE_ENV_FILE"'),
        hook("Stop", 'echo "$CLAUDE_CODE_SESSION_ID ${CLAUDE_HOOKS_DEBUG:-0}" >> "$HOME/log"'),
        hook(EDITED, """jq -r --arg file x '$file' >> "$HOME/log" """),
        {**hook("Stop", 'echo "$CLAUDE_TEAM" >> "$HOME/log"'), LOCAL: {"env": {"CLAUDE_TEAM": "a"}}},
        script(
            EDITED,
            "sh",
            'IFS=, read -r TOOL_NAME FILE < <(jq -r .tool_name)\necho "$TOOL_NAME $FILE" >> "$HOME/log"',
        ),
    ],
    "wrong-input-field": [
        script("Stop", "sh", 'while [ $# -gt 0 ]; do\n  case "$1" in --quiet) date ;; esac\n  shift\ndone'),
        script(
            "Stop",
            "py",
            """
            import json, sys
            event = json.load(sys.stdin)
            for key in ("session_id", "sessionId", "session"):
                print(event.get(key), file=sys.stderr)
            """,
        ),
        hook(EDITED, """black "$(jq -r '.tool_input.file_path // .tool_input.path // .file_path')" """),
        hook(BASH, """jq -r '.tool_input | .command' >> "$HOME/log" """),
        hook(BASH, """jq -c '{at: now, command: .tool_input.command}' >> "$HOME/log" """),
        hook("SessionStart", 'jq -r .version "$CLAUDE_PROJECT_DIR/package.json"'),
        hook("SessionStart", "curl -s https://example.invalid/ | jq -r .title"),
        hook("PreToolUse:mcp__db__query", 'jq -r .tool_input.sql >> "$HOME/log"'),
        script(BASH, "sh", 'call=$(jq -c .tool_input)\necho "$call" | jq -r .command >> "$HOME/log"'),
        script(
            BASH,
            "py",
            """
            import json, sys
            data = json.load(sys.stdin)
            data = data.get("tool_input", {})
            command = data.get("command", "")
            with open("rules.json") as file:
                data = json.load(file)
            print(data["patterns"], file=sys.stderr)
            """,
        ),
        script(
            BASH,
            "js",
            """
            const fs = require('fs');
            const { tool_input: input = {} } = JSON.parse(fs.readFileSync(0, 'utf8'));
            const rules = JSON.parse(fs.readFileSync('rules.json', 'utf8'));
            if (rules.patterns.some((p) => input.command.includes(p))) { console.error('No'); process.exit(2); }
            """,
        ),
    ],
    "module-type": [
        {**script("Stop", "js", 'require("fs");', f"npx tsx {HOOKS}/check.js"), **ES_MODULES},
        {**script(BASH, "js", 'require("fs");'), **ES_MODULES, "project/.claude/hooks/package.json": {}},
        {
            **script(
                BASH, "js", 'import m from "module";\nconst require = m.createRequire(u);\nrequire("fs");'
            ),
            **ES_MODULES,
        },
        script(BASH, "js", 'import fs from "fs";'),
        script(BASH, "js", 'import p from "path";\nconst __dirname = p.resolve();\np.join(__dirname, "a");'),
        script(BASH, "js", 'const code = `\nimport a from "a";\n`;\nmodule.exports = code;'),
        script(BASH, "js", 'import p from "path";\n// No __dirname here.\np.join("module.exports");'),
    ],
    "broken-pattern": [
        script(BASH, "sh", READS_COMMAND + "echo \"$c\" | grep -qP 'push (?!origin)\\d' || date"),
        script(BASH, "sh", READS_COMMAND + "echo \"$c\" | grep -q -e '--force' -- || grep -c '-' a"),
        script(BASH, "sh", READS_COMMAND + "echo \"$c\" | grep -qE 'curl.*\\|\\s*sh|[(?:]|\\(?=' || date"),
        script(BASH, "sh", READS_COMMAND + "echo \"$c\" | grep -q 'curl.*|.*sh' || date"),
        script(BASH, "sh", READS_COMMAND + '[[ $c =~ ^git[[:space:]]+push || $c =~ "a.b" ]] || date'),
    ],
    "stray-failure": [
        hook("Stop", '[ -z "$TERMINAL_ID" ] || date'),
        hook("Stop", '[ -n "$TERMINAL_ID" ] && date || true'),
        script("Stop", "sh", '[ -n "$TERMINAL_ID" ] && date', f"{HOOKS}/check.sh; exit 0"),
    ],
    "linux-only": [
        hook("Stop", "timeout 5 make || true", file=USER),
        hook("Stop", "if command -v timeout >/dev/null; then timeout 5 make; fi"),
    ],
    "drained-input": [
        script(BASH, "sh", 'input=$(cat)\nc=$(jq -r .tool_input.command <<<"$input")'),
        script(BASH, "sh", 'if [ -n "$CI" ]; then input=$(cat); else c=$(jq -r .tool_input.command); fi'),
        script(BASH, "sh", "EVENT=$(cat) python3 - <<'END'\nimport os\nprint(os.environ['EVENT'])\nEND"),
    ],
    "relative-match": [
        script(
            EDITS, "sh", 'f=$(jq -r .tool_input.file_path)\ncase "$f" in .env|*/.env|null|*.pem) date;; esac'
        ),
        script(
            EDITS, "sh", 'f=$(jq -r .tool_input.file_path)\nf=${f#"$PWD"/}\ncase "$f" in src/*) date;; esac'
        ),
        script(EDITS, "sh", "jq -r .tool_input.file_path | grep -qE '^.*[.]ts$|(^|/)src/' && date; true"),
        script(
            EDITS, "py", READS_PATH + 'import os\nif os.path.basename(path) == "go.sum":\n    print("{}")'
        ),
    ],
    "early-exit": [
        script(BASH, "sh", 'set -euo pipefail\nt=$(grep -o sudo || true)\n[ -z "$t" ] && exit 0\ndate'),
        script(BASH, "sh", 'set -eu\nt=$(grep -o sudo | head -1)\n[ -z "$t" ] && exit 0\ndate'),
        script("SessionStart", "sh", 'set -e\nd=$(ls /opt | grep go)\nls "/opt/$d"\n[ -n "$d" ] || date'),
        script(EDITED, "sh", "set -e\nout=$(make lint) || status=$?\nif date; then make; fi"),
        script(EDITED, "sh", 'out=$(make lint 2>&1)\nif [ $? -ne 0 ]; then echo "$out" >&2; exit 2; fi'),
    ],
    "short-timeout": [
        hook("SessionEnd", "sleep 3", timeout=10),
        hook("SessionEnd", "nohup npm test >/dev/null 2>&1 &"),
        hook("SessionEnd", "sleep 0.2; date >> ~/log"),
    ],
    "spliced-input": [
        script(
            BASH, "sh", 'line=$(jq -r .tool_input.command)\npython3 -c "import sys; len(sys.argv[1])" "$line"'
        ),
        script("Stop", "sh", 'id=$(jq -r .session_id)\nsh -c "date >> ~/$id.log"'),
        script(EDITED, "py", READS_PATH + 'import os, shlex\nos.system(f"black {shlex.quote(path)}")'),
    ],
    "guard-cannot-block": [
        script(BASH, "sh", """[ -n "$COPILOT_CLI" ] || exit 0\necho '{"permissionDecision": "deny"}'"""),
        script(
            BASH,
            "sh",
            f"""
            grep -q sudo || exit 0
            if [ -n "$CURSOR_VERSION" ]; then echo '{{"permission": "deny"}}'; else echo '{DENY}'; fi
            """,
        ),
        script(EDITED, "sh", "set -o pipefail\nif ! make lint | head -20 >&2; then exit 2; fi"),
        script(BASH, "sh", f'command -v jq >/dev/null || {{ echo "Install jq" >&2; exit 1; }}\n{GUARD}'),
        script(BASH, "sh", 'if grep -q sudo; then echo "Warning: sudo" >&2; exit 1; fi'),
        script(BASH, "sh", 'if grep -q sudo; then echo "Blocked" >&2; exit 1; fi', onFailure="block"),
        script(BASH, "sh", f"echo Checking >&2\nif grep -q sudo; then echo '{DENY}'; exit 0; fi\necho Fine"),
        script(BASH, "sh", GUARD, f"{HOOKS}/check.sh || exit 2"),
        script(BASH, "sh", """grep -q sudo && echo '{"decision": "block", "reason": "No"}'; exit 0"""),
        script(EDITED, "sh", 'ruff check . >&2 || { echo "Blocked until this passes" >&2; exit 2; }'),
        hook(BASH, 'cat >> "$HOME/commands.log"', **{"async": True}),
        hook(BASH, 'cd "$CLAUDE_PROJECT_DIR" || exit 1; date'),
        hook(
            "PermissionRequest",
            """jq -n '{hookSpecificOutput: {hookEventName: "PermissionRequest", decision: {behavior: "deny"}}}'""",
        ),
        script(
            BASH,
            "py",
            """
            import json, sys
            try:
                event = json.load(sys.stdin)
            except ValueError as error:
                print(f"Bad input: {error}", file=sys.stderr)
                sys.exit(1)

            def answer(decision):
                body = {"permissionDecision": decision}
                body["hookEventName"] = event["hook_event_name"]
                print(json.dumps({"hookSpecificOutput": body}))
                sys.exit(0)

            if "sudo" in event["tool_input"]["command"]:
                answer("deny")
            print("nothing to object to")
            """,
        ),
        script(
            BASH,
            "js",
            """
            async function main() {
              const event = JSON.parse(await new Response(process.stdin).text());
              if (!event.tool_input) return;
              console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny' } }));
            }
            main().catch((error) => { console.error(error); process.exit(1); });
            """,
        ),
    ],
    "invalid-answer": [
        hook(
            "SessionStart",
            """jq -n '{hookSpecificOutput: {hookEventName: "SessionStart", additionalContext: "x"}}'""",
        ),
        hook("Stop", """echo '{"systemMessage": "Done"}'"""),
    ],
    "silent-block": [
        script(BASH, "sh", f"if grep -q sudo; then echo '{DENY_WITH_REASON}'; exit 2; fi"),
        script(BASH, "sh", 'exec >&2\nif grep -q sudo; then echo "No"; exit 2; fi'),
        script(BASH, "sh", 'if grep -q sudo; then\n  { echo "No"; echo "Ask"; } 1>&2\n  exit 2\nfi'),
        script(BASH, "sh", 'say() { echo "$*" >&2; }\nif grep -q sudo; then say No; exit 2; fi'),
        script(BASH, "sh", "if grep -q sudo; then cat >&2 <<EOF\nNo\nEOF\nexit 2; fi"),
        script(BASH, "sh", "bad=0\nif grep -q sudo; then echo No >&2; bad=1; fi\n[ $bad = 0 ] || exit 2"),
        script(
            BASH, "py", 'import logging, sys\nif sys.stdin.read():\n    logging.error("No")\n    sys.exit(2)'
        ),
        script(
            BASH,
            "py",
            'from sys import exit, stderr, stdin\nif stdin.read():\n    print("No", file=stderr)\n    exit(2)',
        ),
        script(
            BASH,
            "py",
            'import sys\nerr = sys.stderr\nif sys.stdin.read():\n    err.write("No")\n    sys.exit(2)',
        ),
        script(
            BASH,
            "js",
            "const fail = (why) => console.error(why);\nif (process.stdin.read()) { fail('No'); process.exit(2); }",
        ),
        script(
            BASH,
            "js",
            "if (process.stdin.read()) { process.exitCode = 2; require('fs').writeSync(2, 'No'); }",
        ),
    ],
    "stop-loop": [
        hook("Stop", "jq -e .stop_hook_active >/dev/null && exit 0; npm test >&2 || exit 2"),
        hook("Stop", "npm test || true"),
        script("Stop", "sh", '[ -f /tmp/asked ] && exit 0\ntouch /tmp/asked\necho "Review it" >&2\nexit 2'),
        script(
            "Stop",
            "py",
            'import json, sys\nif not json.load(sys.stdin).get("stop_hook_active"):\n    print(\'{"decision": "block"}\')',
        ),
    ],
    "no-terminal": [
        hook("Notification", """jq -n '{terminalSequence: "\\u0007"}'"""),
        script(BASH, "sh", "# /dev/tty is not available\nif grep -q /dev/tty; then echo No >&2; exit 2; fi"),
        script(
            BASH,
            "py",
            'import sys\nif "/dev/tty" in sys.stdin.read():\n    print("No", file=sys.stderr)\n    sys.exit(2)',
        ),
    ],
    "worktree-path": [
        hook("WorktreeCreate", 'd="$HOME/trees/$(jq -r .name)"; git worktree add "$d" >&2 && echo "$d"')
    ],
    "slow-hook": [
        hook("Stop", "npm test"),
        hook("SessionStart", "npx -y context-tool@latest"),
        hook(EDITED, "npm test", **{"async": True}),
        hook(BASH, "npm test >&2 || exit 2", **{"if": "Bash(git commit *)"}),
        hook(EDITED, 'npx prettier --write "$(jq -r .tool_input.file_path)"'),
        hook(EDITED, 'pytest -q "$(jq -r .tool_input.file_path)"'),
        script(BASH, "sh", "jq -r .tool_input.command | grep -q '^git push' || exit 0\npytest >&2 || exit 2"),
        script(EDITED, "sh", 'case "$(jq -r .tool_input.file_path)" in */package.json) npm install ;; esac'),
    ],
    "guard-disarmed": [
        {**hook(BASH, GUARD, file=USER, timeout=30), **hook(BASH, GUARD, timeout=10)},
        {**hook(BASH, GUARD, file=USER), **hook(BASH, GUARD, onFailure="block")},
    ],
    "runs-twice": [
        {**hook("Stop", "date", file=USER), **hook("Stop", "date")},
        {**KIT, KIT_HOOKS: settings("PreToolUse", "date", matcher="Read"), **hook(EDITS, "date")},
        {PROJECT: settings("PreToolUse", *({**TRUE, "if": f"Bash({name} *)"} for name in ("git", "gh")))},
        {"project/.claude/skills/ship/SKILL.md": SKILL.format("PreToolUse", "Bash", "date")},
    ],
    "racing-writers": [
        {PROJECT: settings("PostToolUse", "black .", "prettier --write .", "go vet .", matcher="Edit")},
        hook(EDITED, "ruff check --fix --unfixable F401 . && ruff format ."),
    ],
    "secret-in-settings": [
        {LOCAL: {"env": {"SERVICE_API_KEY": "{{TOKEN}}"}}, USER: {"env": {"SERVICE_API_KEY": "{{TOKEN}}"}}},
        {PROJECT: {"env": {"API_KEY": "your-key-here-123", "MAX_THINKING_TOKENS": "10000000"}}},
        hook(BASH, "if grep -qE 'token=[a-z0-9]{20}|AKIA[0-9A-Z]{16}'; then echo No >&2; exit 2; fi"),
    ],
    "machine-path": [
        hook("Stop", "date >> /home/kim/log", file=LOCAL),
        hook("Stop", 'date >> "$HOME/.claude/log"; /usr/bin/env date >> "$CLAUDE_PROJECT_DIR"/home/kim/log'),
    ],
    "tracked-local": [{LOCAL: {"model": "opus"}, "sh": "git init -q"}],
    "guard-gap": [hook("PreToolUse:Bash|PowerShell|Monitor", GUARD)],
    "unheard-output": [
        hook(EDITED, "ls -I 'dist|build|out' >/dev/null"),
        hook(EDITED, 'if grep -q TODO; then echo "Warning: a TODO" >&2; exit 2; fi'),
    ],
    "import-removal": [hook("Stop", "ruff check --fix .")],
    "ignored-setting": [{"managed/managed-settings.json": {"allowManagedHooksOnly": True}}],
    "unused-script": [script("Stop", "sh", "date")],
}
