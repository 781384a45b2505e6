"""Records the digests by which `audit` knows hookctl's own code: `python -m scripts.digests`."""

import json

from hookctl.install.generated import CHOICES, CONTENTS, parse_generated
from hookctl.install.generating import generate
from hookctl.install.members import rule_member, template_member
from hookctl.install.record import Installed
from hookctl.install.rules import parse_rule
from hookctl.install.template import built_in, built_in_names
from hookctl.install.verifying import DIGESTS, section_digest


def digests() -> str:
    """From a generated file with every template, and a rule."""
    members = [template_member(built_in(name), Installed("template", {})) for name in built_in_names()]
    table = {"command": "true", "run": "true"}
    members.append(rule_member(parse_rule("rule", table, str), Installed("rule", table)))
    sections = parse_generated(generate(members, "project")).sections
    code = {title: text for title, text in sections.items() if title not in (CHOICES, CONTENTS)}
    return json.dumps({title: section_digest(text) for title, text in sorted(code.items())}, indent=0) + "\n"


if __name__ == "__main__":
    DIGESTS.write_text(digests(), encoding="utf-8", newline="\n")
