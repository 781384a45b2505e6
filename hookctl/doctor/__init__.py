"""Rules about mistakes: hooks that do not do what their author meant."""
