"""The one write path: JSON Patch, text splice, verified atomic write, undo journal."""
