import ast

import pytest

from hookctl.install.compacting import compacted
from hookctl.install.generating import generate
from hookctl.install.members import rule_member, template_member
from hookctl.install.record import Installed
from hookctl.install.rules import parse_rule
from hookctl.install.template import BUILT_IN, PACKAGE, built_in

SOURCES = [*PACKAGE.glob("runtime/**/*.py"), *BUILT_IN.glob("*/*.py")]
LARGE_SETUP = """
    data-guard git-guard protect-files rm-guard secret-scan eslint prettier ruff-format test-related typecheck
"""


class WhatRuns(ast.NodeTransformer):
    """Drops docstrings, annotations of functions, and what only mypy reads."""

    def visit_Expr(self, node):
        return None if isinstance(node.value, ast.Constant) and isinstance(node.value.value, str) else node

    def visit_ImportFrom(self, node):
        return None if node.module == "__future__" else node

    def visit_Assign(self, node):
        return None if ast.unparse(node) == "TYPE_CHECKING = False" else node

    def visit_If(self, node):
        return None if ast.unparse(node.test) == "TYPE_CHECKING" else self.generic_visit(node)

    def visit_arg(self, node):
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node):
        node.returns = None
        return self.generic_visit(node)


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_compacting_changes_nothing_that_runs(path):
    source = path.read_text("utf-8")
    whole, short = (ast.dump(WhatRuns().visit(ast.parse(text))) for text in (source, compacted(source)))
    assert whole == short


def test_a_large_setup_is_small_enough_for_pre_commit():
    table = {"command": "npm i", "run": "true"}
    members = [template_member(built_in(name), Installed("template", {})) for name in LARGE_SETUP.split()]
    members.append(rule_member(parse_rule("rule", table, str), Installed("rule", table)))
    assert len(generate(members, "project")) < 500 * 1024
