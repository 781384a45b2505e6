import pytest

from hookctl.commands.advise import MECHANISMS
from tests.support.sandbox import HOOKCTL
from tests.support.terminal import open_terminal

FILES = {
    "project/.claude/skills/ship/SKILL.md": "---\ndescription: Ships a release to users\n---\n"
    + "step\n" * 99,
    "project/CLAUDE.md": "x" * 400,
    "project/.mcp.json": {"mcpServers": {"tracker": {"command": "x"}}},
}


def converse(box, noes, *steps):
    """Say no `noes` times and then yes; each step is a question and the keys that answer it."""
    questions = [mechanism.question[:30] for mechanism in MECHANISMS[: noes + 1]]
    answers = [(question, "y" if number == noes else "n") for number, question in enumerate(questions)]
    with open_terminal([HOOKCTL, "advise"], box.cwd, box.env, (100, 80)) as terminal:
        for question, *keys in (*answers, *steps):
            terminal.wait(question)
            terminal.press(*keys, *([] if keys == ["C-c"] else ["Enter"]), pause=0)
        return terminal.wait(r"\[exit \d+\]")


def test_through_a_pipe_it_prints_the_guide_and_the_costs(box):
    box.write(FILES)
    box.install("rm-guard")
    output = box.ok("advise")
    assert [line[3:] for line in output.splitlines() if line[:1].isdigit()] == [
        m.question for m in MECHANISMS
    ]
    assert output.endswith(
        "Context cost in every session\n"
        "  Hooks        nothing until they print (2 here)\n"
        "  MCP servers  their tool lists; 1 here: tracker\n"
        "  Skills       about 9 tokens for 1 description\n"
        "  CLAUDE.md    about 100 tokens for 1 file\n"
        "  Estimated at 4 characters a token.\n"
    )


def test_json(box):
    box.write(FILES)
    assert box.json("advise")["costs"] == {
        "hooks": 0,
        "mcp_servers": ["tracker"],
        "skill_tokens": {"ship": 9},
        "memory_tokens": {f"{box.project}/CLAUDE.md": 100},
    }


@pytest.mark.parametrize(
    ("noes", "verdict", "step"),
    [
        (1, "Use an MCP server.", "claude mcp add --transport http NAME URL"),
        (3, "Use CLAUDE.md.", "- Use pnpm, never npm."),
        (4, "Use a prompt.", "There is nothing to set up."),
        (5, "Use a prompt.", "None fits yet."),
    ],
)
def test_the_first_yes_wins(box, noes, verdict, step):
    screen = converse(box, noes)
    assert verdict in screen and step in screen and "[exit 0]" in screen
    assert screen.count("\n? ") == min(noes + 1, 5)
    assert box.snapshot() == {}


def test_a_hook_from_a_template(box):
    converse(box, 0, ("Start from what",), ("Which templates", "Space"))
    assert [hook["template"] for hook in box.json("list")["hooks"]] == ["biome"]


def test_a_hook_of_ones_own(box):
    steps = [
        ("Start from", "Down"),
        ("When should",),
        ("which tools",),
        ("Its name", "mine"),
        ("Where does",),
    ]
    assert "hookctl test PreToolUse --bash 'echo try-mine'" in converse(box, 0, *steps)
    assert [hook["matcher"] for hook in box.json("list")["hooks"]] == ["Bash"]


def test_a_skill_is_started_but_never_overwritten(box):
    box.write(FILES)
    before = box.snapshot()
    steps = [
        ("Where does",),
        ("Its name", "ship"),
        (r"That skill exists.\n\? Its name", "ship-2"),
        ("What does it", "Ships: all"),
    ]
    assert "then type /ship-2." in converse(box, 2, *steps)
    text = (box.project / ".claude/skills/ship-2/SKILL.md").read_text()
    assert text.startswith('---\nname: ship-2\ndescription: "Ships: all"\n---\n')
    box.ok("undo")
    assert box.snapshot() == before


def test_ctrl_c_writes_nothing(box):
    screen = converse(box, 2, ("Where does",), ("Its name", "ship"), ("What does it", "C-c"))
    assert screen.endswith("Cancelled: nothing was written.\n[exit 130]\n")
    assert box.snapshot() == {}
