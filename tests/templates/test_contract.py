"""What holds for every template that is not a guard."""

import pytest

from hookctl.install.template import built_in, built_in_names
from tests.support.edits import SILENT, edit_fields, outcome

TEMPLATES = [template for template in map(built_in, built_in_names()) if not template.guard]
SLOW_MODULES = {"json", "re", "typing", "subprocess", "pathlib", "collections", "enum", "dataclasses"}


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template.name)
def test_is_quick_to_start_and_leaves_no_trace(box, template):
    box.install(template.name)
    box.write({"project/notes.txt": ""})
    box.commit()
    event = template.events[0]
    modules = box.modules_loaded(template.name, event, **edit_fields(box.project / "notes.txt", ""))
    assert not modules & SLOW_MODULES
    if "Tool" in event:
        assert (
            outcome(box.fire(template.name, event, tool_name="Write", tool_input={"file_path": 5})) == SILENT
        )
    assert box.sh("git status --short") == ""
