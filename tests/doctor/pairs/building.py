"""The list of pairs, short ways to add one, and pieces that many scripts share."""

from tests.doctor.building import hook, script

RAN = "PostToolUse:Bash"
PATH = "f=$(jq -r .tool_input.file_path)\n"
REFUSE = '{ echo "Not here" >&2; exit 2; }'
BY_PYTHON = """f=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["tool_input"]["file_path"])')\n"""
BY_SED = """f=$(grep -o '"file_path":"[^"]*"' | sed 's/.*:"//; s/"$//')\n"""
LOADS = "import json, sys\nevent = json.load(sys.stdin)\n"
APP = {"project/web/tsconfig.json": "{}", "project/package.json": {"scripts": {"lint": "eslint ."}}}
PAIRS = []


def pair(rule, on, kind, text, slip, correction, files=None, **fields):
    """`<>` in the script is where the two differ."""
    setups = (script(on, kind, text.replace("<>", piece), **fields) for piece in (slip, correction))
    PAIRS.append((rule, *({**setup, **(files or {})} for setup in setups)))


def inline(rule, on, text, slip, correction, files=None):
    PAIRS.append(
        (rule, *({**hook(on, text.replace("<>", piece)), **(files or {})} for piece in (slip, correction)))
    )
