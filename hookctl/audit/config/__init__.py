"""The files that configure Claude Code and its neighbours, and the rules about them."""
