"""Traces a handler, and each script that it leads to."""

from pathlib import Path

from hookctl.claude.invocation import Code, Scene, commands_in, commands_of, shell_text
from hookctl.doctor.tracing.shell import ShellTracer
from hookctl.doctor.tracing.trace import Fate, Mention, Place, ShellText, Streams, Trace
from hookctl.files.values import Json
from hookctl.runtime import shell

_MAX_NESTING = 3
_MAX_CHARACTERS = 200_000  # A longer script is a bundle, and says little about the hook.


def trace_handler(handler: Json, scene: Scene) -> Trace:
    follower = _Follower(scene)
    try:
        follower.handler(handler)
    except RecursionError:
        follower.trace.incomplete = True
    return follower.trace


class _Follower:
    def __init__(self, scene: Scene) -> None:
        self.trace = Trace()
        self._scene = scene
        self._open: list[Path | None] = []

    def handler(self, handler: Json) -> None:
        source = ShellText(shell_text(handler, self._scene), shell.Script([]), "sh", None, None)
        self._shell(source, handler, Streams(), True)

    def _follow(self, code: Code, place: Place, streams: Streams, fate: Fate, fed: bool) -> None:
        trace = self.trace
        readable = code.text is not None and len(code.text) <= _MAX_CHARACTERS
        deep = len(self._open) >= _MAX_NESTING or (code.path is not None and code.path in self._open)
        if (
            deep
            or not readable
            or code.language not in ("shell", "python", "javascript")
            or not trace.may_call()
        ):
            trace.incomplete = True
            trace.say_anything(streams, place)
            return
        self._open.append(code.path)
        sourced = code.interpreter in (".", "source")
        trace.incomplete |= sourced  # Its functions look like programs to the script that reads it.
        with trace.process("judged" if sourced else fate):
            self._code(code, place, streams, fed)
        self._open.pop()

    def _code(self, code: Code, place: Place, streams: Streams, fed: bool) -> None:
        if code.language == "python":
            from hookctl.doctor.tracing.python import trace_python

            beside = self._scene.tree.names(code.path.parent) if code.path else []
            local = (
                {name.removesuffix(".py") for name in beside if name != code.path.name}
                if code.path
                else set()
            )
            trace_python(self.trace, code, place, streams, fed, local)
        elif code.language == "javascript":
            from hookctl.doctor.tracing.javascript import trace_javascript

            trace_javascript(self.trace, code, place, streams, fed)
        else:
            source = ShellText(code.text or "", shell.Script([]), code.interpreter or "sh", code, place)
            self._shell(source, {}, streams, fed)

    def _shell(self, source: ShellText, handler: Json, streams: Streams, fed: bool) -> None:
        try:
            source = source._replace(script=shell.parse(source.text))
            commands = (
                commands_in(source.code, self._scene) if source.code else commands_of(handler, self._scene)
            )
        except shell.ParseError as error:
            self.trace.incomplete = True
            self.trace.texts.append(source.text)
            if not isinstance(error, shell.TooDeep) and source.shell in ("sh", "bash", "dash"):
                self.trace.syntax_errors.append(Mention(str(error), source.place_of(error.offset)))
            return
        ShellTracer(self.trace, self._scene.tree, commands, self._follow, fed).run(source, streams)
