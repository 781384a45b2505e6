"""Managed settings that come from a device manager: macOS's managed preferences, and Windows' registry."""

import json
import sys
from pathlib import Path

from hookctl.claude.site import Site
from hookctl.files.document import MAX_BYTES, JsonDocument, ReadError
from hookctl.files.tree import Unreadable

PREFERENCES = Path("/Library/Managed Preferences")
_PLIST = "com.anthropic.claudecode.plist"
_KEY = r"SOFTWARE\Policies\ClaudeCode"


def managed_documents(site: Site, files: list[JsonDocument]) -> list[JsonDocument]:
    """Claude Code uses the first source that holds anything: the device's, the files, the user's registry."""
    if site.platform == "darwin":
        folders = [PREFERENCES / site.env["USER"]] if site.env.get("USER") else []
        sources = [*(_preferences(site, folder / _PLIST) for folder in (*folders, PREFERENCES)), files]
    elif site.platform == "win32":
        sources = [_registry("HKEY_LOCAL_MACHINE"), files, _registry("HKEY_CURRENT_USER")]
    else:
        return files
    return next((source for source in sources if any(each.value or each.error for each in source)), files)


def _preferences(site: Site, path: Path) -> list[JsonDocument]:
    """Its keys are those of managed-settings.json. It may be binary, so all of it counts as line 1."""
    import plistlib  # Only macOS needs it.

    try:
        data = site.tree.read(path, MAX_BYTES)
        return [JsonDocument(path, json.dumps(plistlib.loads(data)).encode())] if data else []
    except Unreadable as error:
        return [JsonDocument(path, b"", ReadError(str(error), ours=True))]
    except Exception:  # plistlib passes on whatever its parsers raise.
        return [JsonDocument(path, b"", ReadError("it is not a property list of JSON values", ours=True))]


def _registry(hive: str) -> list[JsonDocument]:
    text = read_registry(hive)
    return [JsonDocument(Path(rf"{hive}\{_KEY}"), text.encode(errors="replace"))] if text else []


def read_registry(hive: str) -> str:
    """The JSON in the key's value `Settings`, or nothing."""
    if sys.platform != "win32":
        return ""
    import winreg

    try:
        with winreg.OpenKey(getattr(winreg, hive), _KEY) as key:
            value, kind = winreg.QueryValueEx(key, "Settings")
    except OSError:
        return ""
    return value if kind in (winreg.REG_SZ, winreg.REG_EXPAND_SZ) else ""
