"""What a path on the user's machine is for. Paths are absolute, with HOME for the home folder."""

import posixpath
import re

from hookctl.audit.view import ROOT
from hookctl.runtime.shell import absolute, is_known

HOME = "/~"
_MAX_PATH = 4096  # The system opens nothing longer.
_CREDENTIALS = (
    r"/\.ssh(/(?!config$|known_hosts|authorized_keys|.*\.pub$|.*sock)|$)|/\.aws(/(?!config$)|$)|/\.gnupg(/|$)"
    r"|/\.(netrc|git-credentials|npmrc|pypirc|pgpass|vault-token|\w+_history)\b|/\.kube(/config|$)"
    r"|/\.docker/config\.json|/\.config/(gh|gcloud|op)(/|$)|/\.azure(/|$)|/\.(cargo|gem)/credentials"
    r"|/\.claude/\.credentials|/\.codex/auth|/library/keychains|/(login data|cookies(\.sqlite)?|key4\.db)$"
    r"|/\.password-store|/wallet\.dat|/\.(ethereum|electrum)|/solana/id\.json|^/etc/shadow"
)
_START_UP = (
    r"/\.(bash(rc|_profile|_login|_aliases)|z(shrc|shenv|profile|login)|profile|gitconfig|npmrc|vimrc)$"
    r"|/\.config/(fish|autostart|systemd|git|pip|environment\.d)/|/\.ssh/(authorized_keys|config|rc)"
    r"|/library/launch(agents|daemons)|^/etc/|^/var/spool/cron|/start menu/programs/startup|profile\.ps1$"
    r"|/(site|user)customize\.py$|site-packages/.*\.pth$"
)
_USER_SETTINGS = (
    r"^(/~|/root|/(home|users)/[^/]+)"
    r"/\.claude(\.json$|/?$|/(settings[\w.]*\.json$|claude\.md$|(hooks|skills|agents|commands|rules)(/?$|/.*"
    r"\.(sh|py|[mc]?[jt]s|md)$|/[^.]*$)|plugins/(installed|known)))|^/etc/claude-code|/claudecode/managed"
)
_PRECIOUS = (
    r"(/~|/|/home|/users|/etc|/usr|/var)(/\*|/\.\*)?|/~/(documents|desktop|pictures|downloads|\.config)(/\*)?"
)


def located(path: str, folder: str) -> str:
    path = path[:_MAX_PATH]
    if path == "~" or path.startswith("~/"):
        path = HOME + path[1:]
    return posixpath.normpath(
        re.sub("^//+", "/", absolute(folder, path.replace("\\", "/").replace("\0", "")))
    )


def in_repository(path: str) -> bool:
    return f"{path}/".startswith(f"{ROOT}/")


def shown(path: str) -> str:
    path = re.sub(r"[\ufffb\ufffc](\w+\ufffc)?", "*", path)
    return path[1:] if path.startswith(HOME) else path.removeprefix(f"{ROOT}/")


def _outside_matches(pattern: str, path: str) -> bool:
    """A path with an unknown start is most often the project's."""
    return is_known(path[:1]) and not in_repository(path) and bool(re.search(pattern, path.lower()))


def holds_credentials(path: str) -> bool:
    return _outside_matches(_CREDENTIALS, path) or bool(
        re.search(r"/\.ssh/id_\w+$|/\.aws/credentials$", path)
    )


def holds_project_secrets(path: str) -> bool:
    name = posixpath.basename(path)
    is_example = name.endswith((".example", ".sample", ".template"))
    return not is_example and bool(
        re.search(r"^\.env($|[.*])|^\.npmrc$|\.(pem|key)$|^environ$|^\.claude\.json$", name)
    )


def holds_secrets(path: str) -> bool:
    return holds_credentials(path) or holds_project_secrets(path)


def runs_at_start_up(path: str) -> bool:
    return _outside_matches(_START_UP, path)


def is_program_folder(path: str) -> bool:
    return _outside_matches(r"^(/~/(\.local/)?|/usr/(local/)?)bin/", path)


def is_user_setting(path: str) -> bool:
    return _outside_matches(_USER_SETTINGS, path)


def is_precious(path: str) -> bool:
    return bool(re.fullmatch(_PRECIOUS, path.lower())) or holds_credentials(path)
