"""From nothing to a good setup: what fits a project, proof that it works, and scaffolds."""
