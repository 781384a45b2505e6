"""Traces a handler, and each script that it leads to."""

import re
from pathlib import Path

from hookctl.claude.invocation import Code, Scene, commands_in, commands_of, shell_text
from hookctl.doctor.tracing.shell import ShellTracer
from hookctl.doctor.tracing.trace import Fate, Mention, Place, ShellText, Streams, Trace
from hookctl.files.values import Json
from hookctl.runtime import shell

Traces = dict[object, Trace]  # Of scripts, since many hooks may run the same one.
_LANGUAGES = ("shell", "python", "javascript")
_MAX_NESTING = 3
_MAX_CHARACTERS = 200_000  # A longer script is a bundle, and says little about the hook.


def trace_handler(handler: Json, scene: Scene, scripts: Traces) -> Trace:
    follower = _Follower(scene, scripts)
    try:
        follower.handler(handler)
    except RecursionError:
        follower.trace.incomplete = True
    return follower.trace


class _Follower:
    def __init__(self, scene: Scene, scripts: Traces) -> None:
        self.trace = Trace()
        self._scene = scene
        self._scripts = scripts
        self._open: tuple[Path | None, ...] = ()

    def handler(self, handler: Json) -> None:
        source = ShellText(shell_text(handler, self._scene), shell.Script([]), "sh", None, None)
        self._shell(source, handler, Streams(), True)

    def _follow(self, code: Code, place: Place, streams: Streams, fate: Fate, fed: bool) -> None:
        trace, sourced = self.trace, code.interpreter in (".", "source")
        readable = code.language in _LANGUAGES and code.text is not None and len(code.text) <= _MAX_CHARACTERS
        deep = len(self._open) >= _MAX_NESTING or (code.path is not None and code.path in self._open)
        # The functions of a sourced file look like programs to the script that reads it.
        trace.incomplete |= sourced
        if deep or not readable or not trace.may_call():
            trace.incomplete = True
            trace.say_anything(streams, place)
        elif code.path and not self._open and fate == "kept" and trace.is_fresh:
            trace.absorb(self._alone(code, streams, fed))
        else:
            with trace.process("judged" if sourced else fate):
                self._code(code, place, streams, fed)

    def _alone(self, code: Code, streams: Streams, fed: bool) -> Trace:
        # Every branch is taken anyway, so only an argument that may be a path makes a difference.
        arguments = tuple(
            word if re.search("[/.]", word) else shell.Arg(shell.UNKNOWN) for word in code.arguments
        )
        start = code.command.folder, *code.command.assignments.items(), *self._scene.variables.values()
        key = code.path, code.interpreter, arguments, streams, fed, start
        if key not in self._scripts:
            follower = _Follower(self._scene, self._scripts)
            with follower.trace.process("kept"):
                follower._code(code._replace(arguments=arguments), None, streams, fed)
            self._scripts[key] = follower.trace
        return self._scripts[key]

    def _code(self, code: Code, place: Place, streams: Streams, fed: bool) -> None:
        outer, self._open = self._open, (*self._open, code.path)
        if code.language == "python":
            from hookctl.doctor.tracing.python import trace_python

            trace_python(self.trace, code, place, streams, fed, self._scene.tree)
        elif code.language == "javascript":
            from hookctl.doctor.tracing.javascript import trace_javascript

            trace_javascript(self.trace, code, place, streams, fed)
        else:
            source = ShellText(code.text or "", shell.Script([]), code.interpreter or "sh", code, place)
            self._shell(source, {}, streams, fed)
        self._open = outer

    def _shell(self, source: ShellText, handler: Json, streams: Streams, fed: bool) -> None:
        scene = self._scene
        try:
            source = source._replace(script=shell.parse(source.text))
            commands = commands_in(source.code, scene) if source.code else commands_of(handler, scene)
        except shell.ParseError as error:
            self.trace.incomplete = True
            self.trace.texts.append(source.text)
            if not isinstance(error, shell.TooDeep) and source.shell in ("sh", "bash", "dash"):
                self.trace.syntax_errors.append(Mention(str(error), source.place_of(error.offset)))
            return
        ShellTracer(self.trace, scene.tree, commands, self._follow, fed).run(source, streams)
