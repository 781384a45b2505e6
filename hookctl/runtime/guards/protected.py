"""Which files protect-files looks after."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookctl.runtime.guards.places import Places
    from hookctl.runtime.guards.verdict import Verdict
    from hookctl.runtime.hook import Call

_EXAMPLES = ("example", "examples", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema", "pub")
_SOURCE_SUFFIXES = (".js", ".mjs", ".cjs", ".ts", ".py", ".md")
_KEY_NAMES = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_KEY_SUFFIXES = (".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx")
_CREDENTIAL_FILES = """
    .netrc _netrc .pgpass .pypirc .git-credentials .htpasswd .vault-token .vault_pass .my.cnf .s3cfg
    .dockercfg .dev.vars credentials.json .credentials.json secrets.json secrets.yaml secrets.yml
    secrets.toml kubeconfig application_default_credentials.json credentials.tfrc.json .aws/credentials
    .docker/config.json .kube/config gh/hosts.yml .gem/credentials .cargo/credentials
    .cargo/credentials.toml huggingface/token gcloud/credentials.db
"""
_CREDENTIAL_PATHS = tuple("/" + name for name in _CREDENTIAL_FILES.split())
_CREDENTIAL_JSON = ("service-account", "service_account", "serviceaccount", "client_secret")
_KEY_FOLDERS = ("/.ssh/", "/.gnupg/", "/.aws/")
_PUBLIC_IN_KEY_FOLDERS = ("config", "known_hosts", "known_hosts.old", "gpg.conf", "gpg-agent.conf")
_READ_ONLY = "is read-only"
_SEPARATORS = bytes.maketrans(b"\0'\"`;&|<>()=@:,", b" " * 15)


def rough_paths(command: str) -> set[str]:
    """Every piece of a command that could be a path, found without parsing it."""
    data = command.encode("utf-8", "replace")
    pieces = data.translate(_SEPARATORS).split() + data.translate(_SEPARATORS, b"'\"").split()
    return {piece.decode() for piece in set(pieces)}


class Protected:
    def __init__(self, call: Call, places: Places) -> None:
        self.places = places
        self._allow, self._protect, self._read_only = map(call.values, ("allow", "protect", "read_only"))

    def reason(self, path: str, writes: bool) -> str:
        """Why a path is out of bounds, under its own name or its link's target. Empty if it is not."""
        names = [self.places.entry(path)]
        if os.path.islink(names[0]):
            names.append(os.path.realpath(names[0]))
        return next(filter(None, (self._reason(name, writes) for name in names)), "")

    def verdict(self, path: str, writes: bool) -> Verdict | None:
        if not (reason := self.reason(path, writes)):
            return None
        from hookctl.runtime.guards.verdict import DENY, Verdict

        loss = f"This would {'change' if writes else 'read'} {self.places.shown(self.places.entry(path))}"
        if reason.startswith(_READ_ONLY):
            return Verdict(DENY, f"{loss}, which {reason}", "Use the tool that generates it, or ask the user")
        instead = "Ask the user to make the change" if writes else "Use an example file, or ask the user"
        return Verdict(DENY, f"{loss}, which {reason}", instead)

    def _reason(self, path: str, writes: bool) -> str:
        places = self.places
        if places.matching(self._allow, path):
            return ""
        if pattern := places.matching(self._protect, path):
            return f"is protected by the pattern {pattern}"
        if kind := _secret_kind(path):
            return f"is {kind}"
        pattern = places.matching(self._read_only, path) if writes else ""
        return f"{_READ_ONLY} by the pattern {pattern}" if pattern else ""


def _secret_kind(path: str) -> str:
    lowered = path.replace(os.sep, "/").lower()  # macOS and Windows ignore case.
    name = lowered.rpartition("/")[2]
    if any(part in _EXAMPLES for part in name.replace("-", ".").replace("_", ".").split(".")):
        return ""
    if name.endswith(_SOURCE_SUFFIXES):
        return ""
    if name.startswith((".env.", ".env-", ".env_")) or name.endswith((".env", ".envrc")):
        return "" if os.path.isdir(path) else "an environment file"  # A virtualenv may be called .env.
    if name.startswith(_KEY_NAMES) or (name.endswith(_KEY_SUFFIXES) and not _is_public(path)):
        return "a private key"
    if lowered.endswith(_CREDENTIAL_PATHS) or (name.endswith(".json") and name.startswith(_CREDENTIAL_JSON)):
        return "a credential file"
    if name == ".npmrc":
        lines = _start_of(path).splitlines()
        has_login = any((b"_auth" in line or b"_password" in line) and b"${" not in line for line in lines)
        return "a credential file" if has_login else ""
    in_key_folder = any(folder in lowered + "/" for folder in _KEY_FOLDERS)
    return "where keys are kept" if in_key_folder and name not in _PUBLIC_IN_KEY_FOLDERS else ""


def _is_public(path: str) -> bool:
    start = _start_of(path)
    return b"PRIVATE KEY" not in start and (b"BEGIN CERTIFICATE" in start or b"PUBLIC KEY" in start)


def _start_of(path: str) -> bytes:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return b""
    with open(path, "rb") as file:
        return file.read(1 << 20)
