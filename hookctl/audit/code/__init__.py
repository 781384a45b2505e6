"""Following a command into the code that it reaches, and judging what that code does."""
