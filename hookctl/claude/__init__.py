"""What Claude Code does with its settings: finding, validating, merging and firing."""
