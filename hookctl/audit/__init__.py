"""What a repository would make Claude Code run, send or loosen. Nothing in it is ever run."""
