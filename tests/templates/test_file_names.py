import pytest

from hookctl.runtime.hook import Call
from tests.support.edits import SILENT, answer, handler_of, outcome

FILES = [
    *("api/user_store.py", "api/order_book.py", "api/price_list.py", "api/main.py", "api/OLD.py"),
    *("web/ui/NavBar.tsx", "web/ui/Button.tsx", "web/ui/UserCard.test.tsx"),
    *("web/lib/date-range.ts", "web/lib/api-client.ts", "web/lib/use-cart.ts"),
    *("web/mixed/a-b.js", "web/mixed/c-d.js", "web/mixed/e-f.js", "web/mixed/gH.js"),
    *("docs/one-page.md", "node_modules/a/b-c.md", "node_modules/a/d-e.md"),
]


@pytest.fixture
def suggested(box, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(box.project))
    box.write({f"project/{name}": "" for name in FILES})

    def name_for(path, *options):
        event = {"tool_input": {"file_path": str(box.project / path)}}
        found = handler_of("file-names")(Call("file-names", event, list(options)))
        return found and found["hookSpecificOutput"]["permissionDecisionReason"].rpartition("Use ")[2][:-1]

    return name_for


def test_refuses_a_new_name_and_never_an_existing_one(box):
    box.write({f"project/{name}": "" for name in [*FILES, "api/legacy/OldName.py"]})
    box.install("file-names")

    def create(name):
        tool_input = {"file_path": str(box.project / name)}
        return box.fire("file-names", "PreToolUse", tool_name="Write", tool_input=tool_input)

    assert answer(create("api/HTTPClient.py"))["hookSpecificOutput"] == {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": "file-names: .py files here are named in snake_case"
        " (such as order_book.py and price_list.py). Use http_client.py.",
    }
    assert outcome(create("api/legacy/OldName.py")) == SILENT


@pytest.mark.parametrize(
    ("path", "better"),
    [
        ("api/new/my-module.py", "my_module.py"),
        ("web/ui/NavBar.types.ts", None),
        ("_privateThing.py", "_private_thing.py"),
        ("web/ui/side_bar.test.tsx", "SideBar.test.tsx"),
        ("web/lib/Größe neu.d.ts", "größe-neu.d.ts"),
        *[(path, None) for path in ("api/new_one.py", "api/__init__.py", "api/0002_add_x.py", "api/日本.py")],
        *[(path, None) for path in ("web/ui/index.tsx", "web/ui/[userId].tsx", "web/ui/not-found.tsx")],
        *[(path, None) for path in ("web/mixed/iJ.js", "web/mixed/k_l.js", "docs/Two_Pages.md", "../A-b.py")],
    ],
)
def test_follows_the_files_of_the_same_type(suggested, path, better):
    assert suggested(path) == better


@pytest.mark.parametrize(
    ("path", "option", "better"),
    [
        ("myFile.css", "", "my-file.css"),
        ("myFile.css", "extensions=ts", None),
        ("myFile.py", "", "my_file.py"),
        ("my_file.py", "", None),
        ("button.tsx", "style=PascalCase", "Button.tsx"),
        *[(path, "style=PascalCase", None) for path in ("index.ts", "vite.config.ts", "__init__.py")],
        ("gen/x/myFile.css", "ignore=gen/*", None),
        *[
            (path, "", None)
            for path in ("README.md", "Dockerfile.dev", "Cargo.toml", "Gemfile", ".env_local")
        ],
        *[(path, "", None) for path in ("store_test.go", ".github/ISSUE_TEMPLATE/bug_report.md")],
    ],
)
def test_a_style_can_be_set(suggested, path, option, better):
    assert suggested(path, "style=kebab-case", option) == better
