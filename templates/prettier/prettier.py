"""Formats the edited file with the project's own Prettier."""

from __future__ import annotations

import os

from hookctl.runtime.edits import SCRIPT_SUFFIXES
from hookctl.runtime.formatting import Formatter
from hookctl.runtime.project import is_within, read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookctl.runtime.edits import Edit

SCRIPTS = ("js", "cjs", "mjs", "ts", "cts", "mts")
SIGNS = {
    ".prettierrc": "",
    "package.json": '"prettier"',
    "package.yaml": "prettier:",
    ".prettierignore": "",
    **{f".prettierrc.{kind}": "" for kind in ("json", "json5", "yaml", "yml", "toml", *SCRIPTS)},
    **{f"prettier.config.{kind}": "" for kind in SCRIPTS},
}
# The types in common use, so that any other file is passed over without starting Node.
SUFFIXES = (
    *SCRIPT_SUFFIXES,
    *(".es6", ".gs", ".jsm", ".flow", ".wxs", ".vue"),
    *(".css", ".less", ".pcss", ".postcss", ".scss", ".wxss"),
    *(".html", ".htm", ".xhtml", ".hbs", ".handlebars", ".mjml"),
    *(".json", ".json5", ".jsonc", ".avsc", ".geojson", ".importmap", ".webmanifest"),
    *(".code-snippets", ".code-workspace", ".yaml", ".yml", ".cff"),
    *(".md", ".markdown", ".mdx", ".graphql", ".graphqls", ".gql"),
)
NAMES = (".babelrc", ".eslintrc", ".lintstagedrc", ".prettierrc", ".releaserc", ".stylelintrc", ".swcrc")


class Prettier(Formatter):
    tool = "prettier"
    suffixes = SUFFIXES
    signs = SIGNS
    needs_sign = True

    def takes(self, edit: Edit) -> bool:
        extra = tuple("." + extension.lstrip(".") for extension in edit.call.values("extensions"))
        return edit.name.lower().endswith(SUFFIXES + extra) or edit.name in NAMES or is_configured(edit)

    def steps(self, edit: Edit) -> list[list[str]]:
        # Prettier reads only the ignore files that it is given. Version 2 takes the last alone.
        outermost_first = edit.folders[::-1]
        paths = [
            os.path.join(folder, ".gitignore") for folder in outermost_first if is_within(folder, edit.top)
        ]
        paths += [os.path.join(folder, ".prettierignore") for folder in outermost_first]
        ignores = [f"--ignore-path={path}" for path in paths if os.path.isfile(path)]
        return [["--write", "--ignore-unknown", *ignores, edit.path]]


def is_configured(edit: Edit) -> bool:
    """Whether the project has a plugin named for the file's type, or an override for it."""
    if not edit.suffix:
        return False
    kind = {".rb": "ruby"}.get(edit.suffix, edit.suffix[1:])
    for folder in edit.folders:
        for name in SIGNS.keys() & set(os.listdir(folder)) - {".prettierignore"}:
            text = read_text(os.path.join(folder, name)).replace("'", '"').replace("\r", "")
            # In package.json a pattern is more likely to be some other tool's.
            mentions = [f"plugin-{kind}", *([] if name.startswith("package") else [f"*{edit.suffix}"])]
            if any(mention + end in text for mention in mentions for end in '"\n'):
                return True
    return False


handle = Prettier().handle
