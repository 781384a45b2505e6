- id: hookctl-doctor
  name: hookctl doctor
  description: Find Claude Code hooks that will not do what they seem to.
  entry: hookctl doctor --scope project
  language: python
  files: (^|/)\.claude/
  pass_filenames: false

- id: hookctl-sync
  name: hookctl sync --check
  description: Check that the project's settings and scripts match .claude/hookctl.toml.
  entry: hookctl sync --check --scope project
  language: python
  files: (^|/)\.claude/
  pass_filenames: false
