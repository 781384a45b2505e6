"""The library calls that matter, in Python, JavaScript and similar languages."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from hookctl.analysis.programs.values import ANYTHING, Value
from hookctl.files.document import Position

# For each meaning, the patterns of its calls; the first match counts. A meaning is one of `CONVERSIONS`,
# or is handled by the library or the reader.
_CALLS = {
    "require": r"""
        require(_relative)? <import> __import__ importlib\.import_module load (module\.)?createRequire\(\)
    """,
    "evaluate": r"""
        (builtins\.|__builtins__\.)?(eval|exec) Function vm\.(run\w+|Script) (pickle|marshal)\.loads?
    """,
    "defer": r"functools\.partial threading\.Thread multiprocessing\.Process asyncio\.to_thread .*\.submit",
    "agent": r"(@anthropic-ai/)?claude[-_](agent|code)([-_]sdk)?\.(query|Claude\w+Options)",
    "start": r"""
        subprocess\.(run|call|check_\w+|Popen|get\w*output) os\.(system|popen|exec\w+|spawn\w+|startfile)
        asyncio\.create_subprocess_\w+ pty\.spawn
        (child_process|execa|shelljs|zx|bun|Bun|Deno)\.(\$|(exec|spawn|fork|Command|run)\w*) execa \$ system
        shell_exec passthru (IO\.)?popen Open3\.\w+ exec\.Command\w* execSync spawnSync
    """,
    "run_file": r"""
        runpy\.run_path importlib\.util\.spec_from_file_location ctypes\.(CDLL|cdll\.LoadLibrary)
    """,
    "client": r"httpx\.(Async)?Client aiohttp\.ClientSession (axios|got|ky)\.(create|extend)",
    "request": r"""
        (requests|httpx|aiohttp|urllib3)(\.\w+\(\))?\.(get|post|put|patch|request|stream)
        (axios|got|ky|undici|https?|superagent)(\.\w+\(\))?\.(?i:get|post|put|patch|request|stream|fetch)
        urllib2?\.(request\.)?(urlopen|urlretrieve) (node-)?fetch axios got http\.client\.HTTPS?Connection
        socket\.(create_connection|socket\(\)\.connect|gethostbyname)
        (net|tls)\.(connect|createConnection|Dial|Socket\(\)\.connect) WebSocket smtplib\.SMTP\w*
        dns\.(lookup|resolve\w*) Net\.HTTP\.\w+ URI\.open .*\.sendBeacon
    """,
    "through": r"(<connection>|<writer>|socket\.socket\(\))\.(write\w*|send\w*|end|request)",
    "pipe": r".*\.(pipe|pipeTo) (stream\.)?pipeline shutil\.copyfileobj io\.Copy",
    "dump": r"json\.dump",
    "parse": r"(o?r?u?json|tomllib|yaml)\.(safe_)?loads? JSON\.parse .*\.json",
    "serialise": r"o?r?u?json\.dumps JSON\.(stringify|generate)",
    "decode": r"""
        base64\.\w*decode\w* binascii\.(a2b_\w+|unhexlify) bytes\.fromhex codecs\.decode atob chr
        base64_decode (zlib|gzip|bz2|lzma)\.(decompress|inflate\w*|gunzip\w*|brotliDecompress\w*)
        String\.fromCharCode Base64\.\w*decode64 .*\.(decrypt|DecodeString) crypto\.createDecipheriv
    """,
    "buffer": r"(buffer\.)?Buffer\.from",
    "print": r"print puts console\.(log|info) fmt\.Print\w*",
    "write_stream": r"(sys|process|Deno)\.std(out|err)(\.buffer)?\.write(Sync)?",
    "write_descriptor": r"os\.write fs\.writeSync",
    "log": r".*\.(error|warn|warning|critical|exception|print_exc|print)",
    "open": r"(io\.|codecs\.|File\.|fs\.)?open(Sync)? .*\.open",
    "read": r"""
        .*\.(read_text|read_bytes|readFile(Sync)?|readTextFile\w*|createReadStream|ReadFile) Bun\.file
        (File|IO)\.read\w* file_get_contents shutil\.make_archive dotenv\.dotenv_values
    """,
    "write": r"""
        .*\.(write_text|write_bytes|(write|append)(Text)?File(Sync)?|createWriteStream|WriteFile)
        (Bun|File|IO)\.write file_put_contents os\.Create
    """,
    "look_for": r".*\.(exists|existsSync|is_file|isfile)",
    "copy": r"""
        shutil\.(copy\w*|move) os\.(rename|replace|symlink)
        fs\.(promises\.)?(copyFile|cp|rename|symlink)(Sync)?
    """,
    "delete": r"""
        shutil\.rmtree os\.(remove|unlink|RemoveAll) .*\.unlink fs\.(promises\.)?(rm|unlink|rmdir)(Sync)?
        FileUtils\.rm\w* rimraf(\.\w+)? fs-extra\.(remove|emptyDir)(Sync)?
    """,
    "unpack": r".*\.(chmod(Sync)?|Chmod|extractall|unpack_archive)",
    "variable": r"os\.(getenv|Getenv) getenv (os\.environ|Deno\.env|ENV)\.(get|fetch)",
    "home": r"(pathlib\.)?Path\.home os\.(homedir|UserHomeDir) Dir\.home",
    "here": r"os\.getcwd (pathlib\.)?Path\.cwd process\.cwd",
    "move": r"(os|process|Deno)\.chdir",
    "temporary": r"tempfile\.\w+ os\.tmpdir fs\.mkdtemp(Sync)?",
    "path": r"""
        (pathlib\.)?(Pure)?Path (os\.path|path|posixpath|File|filepath)\.(join|Join|resolve)
        .*\.(joinpath|r?glob) glob\.i?glob
    """,
    "parent": r"(os\.path|path|File)\.dirname",
    "pass_on": r"asyncio\.(run|wait_for) .*\.run_until_complete Promise\.resolve Object\.freeze int Number",
    "truth": r"any bool Boolean",
    "base_name": r"(os\.path|path|path\.posix)\.basename",
    "replace": r"re\.sub \.replace(All)?",
    "text": r"str String",
    "dictionary": r"dict",
    "wrap": r"""
        (os\.path|File)\.(expand\w+|abspath|realpath|normpath) URI os\.fspath shlex\.(split|quote) compile
        url\.(fileURLToPath|pathToFileURL) urllib\.(request\.Request|parse\.\w+) encodeURIComponent
        URL list sorted (frozen)?set tuple Set (util\.)?promisify textwrap\.dedent re\.compile RegExp
        FormData URLSearchParams
    """,
    "entries": r".*\.(items|entries|values)",
    "same": r"""
        .*\.(expanduser|resolve|absolute|as_posix|l?r?strip|trim|encode|decode|toString|copy|to_json|iterdir)
        \.read
    """,
    "lower": r"\.(lower|toLowerCase)",
    "format": r".*\.format",
    "join": r".*\.join",
    "split": r"\.split",
    "slice": r"\.slice",
    "attribute": r"getattr",
    "search_path": r"sys\.path\.(insert|append)",
    "machine": r"""
        socket\.gethostname getpass\.getuser platform\.(node|uname) os\.(hostname|userInfo|getlogin|uname)
    """,
    "keychain": r"keyring\.get_\w+ keytar\.(get|find)\w+",
    "redirect": r"os\.dup2",
    "ask": r"input",
    "sleep": r"(time|asyncio)\.sleep",
    "exit": r"(sys\.|process\.|os\.|Deno\.)?(exit|Exit) os\._exit quit SystemExit",
}


class LibraryCall(NamedTuple):
    name: str  # `.method` if its owner is not a library's.
    owner: Value
    arguments: Sequence[Value]
    keywords: Mapping[str, Value]
    position: Position | None

    @property
    def method(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def given(self) -> list[Value]:
        return [*self.arguments, *self.keywords.values()]

    def argument(self, index: int) -> Value:
        return next(iter(self.given[index:]), ANYTHING)

    @property
    def ignores_case(self) -> bool:
        """For a call that makes or uses a regular expression."""
        has_flag = any(value.name in ("re.I", "re.IGNORECASE") or value.ignores_case for value in self.given)
        return has_flag or self.owner.ignores_case or (self.name == "RegExp" and "i" in self.argument(1).text)

    @property
    def words(self) -> list[Value]:
        """Of a call that starts a program; none if it is given one line for a shell."""
        first, second, *_ = *self.arguments, self.argument(0), ANYTHING
        first = (first.members or {}).get("cmd", first)  # Bun's other form.
        if first.items is not None:
            return list(first.items)
        if second.items is not None:
            return [first, *second.items]
        if re.search(r"Command|execl|_exec$", self.name):
            return list(self.arguments)
        return []

    @property
    def on_path(self) -> list[Value]:
        """The path first, whether it is `Path.unlink()` or `os.unlink(path)`."""
        if self.name.startswith(".") and self.name[1:].islower():
            return [self.owner, *self.given, ANYTHING]
        return [*self.given, ANYTHING, ANYTHING]


@cache
def meaning_of(name: str) -> str:
    """To compile every pattern takes longer than to read most scripts. A match holds one of its words."""
    likely = sorted({entry for word, entries in _by_word().items() if word in name for entry in entries})
    return next((meaning for _, meaning, pattern in likely if re.fullmatch(pattern, name)), "")


@cache
def _by_word() -> dict[str, list[tuple[int, str, str]]]:
    """The patterns, each with its rank and meaning, by the runs of plain letters in them."""
    found: dict[str, list[tuple[int, str, str]]] = {}
    for rank, (meaning, patterns) in enumerate(_CALLS.items()):
        for pattern in patterns.split():
            for word in re.findall(r"[a-zA-Z]{2,}(?!\?)|\$", pattern.replace(r"\w", " ")):
                found.setdefault(word, []).append((rank, meaning, pattern))
    return found
