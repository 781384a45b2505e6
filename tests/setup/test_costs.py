import re

from hookctl.claude.loader import load
from hookctl.claude.site import find_site
from hookctl.setup.costs import costs_of
from hookctl.setup.skill import skill_text

FILES = {
    "project/.claude/skills/zz-a/SKILL.md": "---\ndescription: Deploys\nwhen_to_use: Monday\n---\nBody",
    "project/.claude/skills/zz-hidden/SKILL.md": "---\ndescription: x\ndisable-model-invocation: true\n---\n",
    "project/.claude/skills/zz-bare/SKILL.md": "First line\n\nSecond line",
    "project/.claude/skills/zz-long/SKILL.md": f"---\ndescription: {'x' * 3000}\n---\n",
    "project/.claude/skills/zz-new/SKILL.md": skill_text("zz-new", 'Use when: "a" --- b # c'),
    "home/.claude/commands/zz-c.md": "---\ndescription: A command\n---\n",
    "project/.claude/agents/zz-agent.md": "---\nname: yy\ndescription: An agent\n---\n",
    "project/CLAUDE.md": "memory-1",
    "project/CLAUDE.local.md": "memory-2",
    "project/.claude/rules/deep/a.md": "memory-3",
    "project/.claude/rules/go.md": "---\npaths: ['*.go']\n---\nmemory-4",
    "home/.claude/CLAUDE.md": "memory-5",
}


def costs(box):
    return costs_of(load(find_site(box.project, box.env)))


def test_it_counts_what_the_real_claude_code_sends(box, claude):
    box.write(FILES)
    box.commit()
    heard = claude.run().heard
    lines = {match[1]: len(match[0]) for match in re.finditer(r"- (zz-\w+): .*\n", heard)}
    assert costs(box).skills == lines
    assert '- zz-new: Use when: "a" --- b # c\n' in heard
    assert {path.read_text() for path in costs(box).memory} == set(re.findall(r"memory-\d", heard))


def test_servers_come_from_every_scope(box):
    project = {"mcpServers": {"local": {}}, "disabledMcpServers": ["paused"]}
    box.write(
        {
            "home/.claude.json": {
                "mcpServers": {"user": {}, "paused": {}},
                "projects": {str(box.project): project, "/elsewhere": {"mcpServers": {"other": {}}}},
            },
            "project/.mcp.json": {"mcpServers": {"shared": {}, "refused": {}}},
            "project/.claude/settings.local.json": {"disabledMcpjsonServers": ["refused"]},
            "home/.claude/skills/p/.claude-plugin/plugin.json": {"name": "p"},
            "home/.claude/skills/p/.mcp.json": {"bundled": {}},
        }
    )
    assert costs(box).servers == ["bundled", "local", "shared", "user"]


def test_broken_files_cost_nothing(box):
    box.write({"project/.mcp.json": "{", "home/.claude.json": [1], "project/CLAUDE.md/x": ""})
    assert costs(box) == (0, {}, {}, [])
