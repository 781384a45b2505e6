"""What a folder that Claude Code does not trust would get to run, and how to run the rest without it."""

from collections.abc import Sequence
from typing import NamedTuple

from hookctl.claude.hooks import Hook
from hookctl.claude.loader import Setup
from hookctl.claude.trust import Trust
from hookctl.firing.launching import REPOSITORY_LEVELS, settings_env


class Vetting(NamedTuple):
    """The repository's part in a firing. Empty in a trusted folder."""

    templates: Sequence[Hook] = ()  # Ours, unmodified.
    hooks: Sequence[Hook] = ()  # Its others.
    variables: Sequence[str] = ()  # The names in its `env`.
    needs_consent: bool = False


def vet(setup: Setup, hooks: Sequence[Hook]) -> Vetting:
    """Without `needs_consent`, pass `templates` to the engine as `Conditions.vetted`."""
    if setup.trust != Trust.NONE:
        return Vetting()
    variables = _repository_variables(setup)
    suspects = [hook for hook in hooks if variables or is_from_repository(hook)]
    templates = [hook for hook in suspects if _is_our_template(setup, hook)]
    ours = {hook.id for hook in templates}
    others = [hook for hook in suspects if hook.id not in ours]
    foreign = [hook for hook in others if is_from_repository(hook)]
    return Vetting(templates, foreign, variables, bool(others))


def _repository_variables(setup: Setup) -> list[str]:
    own = settings_env(setup, with_repository=False)
    return [name for name, value in settings_env(setup).items() if own.get(name) != value]


def is_from_repository(hook: Hook) -> bool:
    return hook.origin.level in REPOSITORY_LEVELS


def _is_our_template(setup: Setup, hook: Hook) -> bool:
    if hook.type != "command" or "args" not in hook.fields:
        return False
    from hookctl.catalog.authentic import authentic_template

    return authentic_template(setup.site, hook.handler) is not None
