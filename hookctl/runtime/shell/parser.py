"""Reads commands: lists, pipelines, compound commands, assignments and redirects."""

from __future__ import annotations

from hookctl.runtime.shell.syntax import (
    Assignment,
    Compound,
    Pipeline,
    Redirect,
    Script,
    Simple,
    Statement,
    Variable,
    Word,
)
from hookctl.runtime.shell.words import DIGITS, NAME_CHARACTERS, WORD_ENDS, WordReader

DECLARATIONS = ("export", "local", "declare", "readonly", "typeset")
_BLANKS = frozenset(" \t\r\ufeff")
_REDIRECTS = ("<<<", "<<-", "<<", "<>", "<&", "<", ">>", ">|", ">&", ">", "&>>", "&>")
_OPENERS = ("(", "{", "if", "while", "until", "for", "select", "case", "function", "[[")
_CLOSERS = (")", "}", "then", "elif", "else", "fi", "do", "done", "esac", ";;")
_TEST_OPERATORS = WORD_ENDS - {";"}
_INDEX_CHARACTERS = NAME_CHARACTERS | frozenset("$\"'{}#@+-./")
_latest: dict[tuple[str, int], Script] = {}  # Callers often parse a text, and then walk it.


def parse(text: str, depth: int = 0) -> Script:
    """Parse a command line or a whole script. Raises `ParseError`."""
    if (script := _latest.get((text, depth))) is None:
        parser = _Parser(text, 0, depth, [])
        script = parser.script()
        script.bashisms = sorted(parser.bashisms)
        _latest.clear()
        _latest[text, depth] = script
    return script


class _Parser(WordReader):
    def __init__(self, text: str, base: int, depth: int, bashisms: list[tuple[int, str]]) -> None:
        super().__init__(text, base, depth, bashisms)
        self.heredocs: list[Redirect] = []  # Their bodies start after the next line break.

    def script(self, *closers: str) -> Script:
        self.descend()
        start = self.position
        pipelines: list[Pipeline] = []
        while self._skip_lines() and self._keyword() not in closers:
            pipelines += self._chain()
            if self._keyword() != ";;":
                pipelines[-1].background = self.take(";", "&") == "&"
        self.depth -= 1
        return self.placed(Script(pipelines), start)

    def _skip_blanks(self) -> str:
        """Step over blanks and a comment, and return the next character."""
        while True:
            character = self.text[self.position : self.position + 1]
            if character in _BLANKS:
                self.position += 1
            elif character == "#":
                end = self.text.find("\n", self.position)
                self.position = end if end >= 0 else len(self.text)
            elif character != "\\" or not self.take("\\\n", "\\\r\n"):
                return character

    def _skip_lines(self) -> str:
        while (character := self._skip_blanks()) == "\n":
            self.position += 1
            for redirect in self.heredocs:
                redirect.body = self.heredoc_body(redirect.target, redirect.operator == "<<-")
            self.heredocs = []
        return character

    def _keyword(self) -> str:
        """What comes next, as far as is needed to tell a reserved word or a bracket."""
        self._skip_blanks()
        ahead = self.peek(9)
        if ahead.startswith((";;", ";&")):
            return ";;"
        for length, character in enumerate(ahead):
            if character in WORD_ENDS:
                return ahead[: length or 1]
        return ahead

    def _take_keyword(self, *choices: str) -> str:
        if (keyword := self._keyword()) in choices:
            return self.take(keyword)
        return ""

    def _body(self, closer: str) -> Script:
        body = self.script(closer)
        self.expect(closer)
        return body

    def _chain(self) -> list[Pipeline]:
        pipelines = [self._pipeline("")]
        while operator := self.take("&&", "||"):
            self._skip_lines()
            pipelines.append(self._pipeline(operator))
        return pipelines

    def _pipeline(self, operator: str) -> Pipeline:
        start = self.position
        negated = False
        while self._take_keyword("!"):
            negated = not negated
        before_time = self.position
        if self._take_keyword("time") and self._keyword() not in _OPENERS:
            self.position = before_time  # Before a simple command it is a wrapper like any other.
        stages = [self._statement()]
        while self._skip_blanks() == "|" and self.peek(2) != "||":
            if self.take("|&", "|") == "|&":
                self.note_bashism("|&", self.position - 2)
            self._skip_lines()
            stages.append(self._statement())
        return self.placed(Pipeline(operator, stages, negated), start)

    def _statement(self) -> Statement:
        keyword, start = self._keyword(), self.position
        if keyword in _CLOSERS:
            raise self.error(f"`{keyword}` is unexpected")
        if keyword not in _OPENERS:
            return self._simple()
        compound = self.placed(self._compound(keyword), start)
        redirects = []
        while self._skip_blanks() and (redirect := self._redirect()):
            redirects.append(redirect)
        compound.redirects = redirects
        return compound

    def _compound(self, keyword: str) -> Compound:
        start = self.position
        if expression := self.arithmetic():
            self.note_bashism("((", start)
            return Compound("((", [expression], [])
        self.take(keyword)
        if keyword in ("[[", "function", "select"):
            self.note_bashism(keyword, start)
        if keyword in ("(", "{"):
            return Compound(keyword, [], [self._body(")" if keyword == "(" else "}")])
        if keyword in ("while", "until"):
            return Compound(keyword, [], [self._body("do"), self._body("done")])
        if keyword in ("for", "select"):
            return self._for(keyword)
        if keyword == "function":
            return self._function(self._required_word())
        return {"if": self._if, "case": self._case, "[[": self._test}[keyword]()

    def _if(self) -> Compound:
        bodies = [self._body("then"), self.script("elif", "else", "fi")]
        while self._take_keyword("elif"):
            bodies += [self._body("then"), self.script("elif", "else", "fi")]
        if self._take_keyword("else"):
            bodies.append(self.script("fi"))
        self.expect("fi")
        return Compound("if", [], bodies)

    def _for(self, keyword: str) -> Compound:
        self._skip_blanks()
        name, start = self.take_all(NAME_CHARACTERS), self.position
        if not name and (expression := self.arithmetic()):
            self.note_bashism("((", start)
            words = [expression]
        elif self._skip_lines() and self._take_keyword("in"):
            words = []
            while self._skip_blanks() not in ("", ";", "\n"):
                words.append(self._required_word())
        else:
            words = [self.placed(Word([self.placed(Variable("@", '"'), start)]), start)]
        self._take_keyword(";")
        self._skip_lines()
        self.expect("do")
        return Compound(keyword, words, [self._body("done")], name)

    def _case(self) -> Compound:
        case = Compound("case", [self._required_word()], [])
        arms = []
        self._skip_lines()
        self.expect("in")
        while self._skip_lines() and self._keyword() != "esac":
            self.take("(")
            arms.append([self._required_word()])
            while self._take_keyword("|"):
                arms[-1].append(self._required_word())
            self.expect(")")
            case.words += arms[-1]
            case.bodies.append(self.script(";;", "esac"))
            self.take(";;&", ";;", ";&")
        self.expect("esac")
        case.patterns = arms
        return case

    def _test(self) -> Compound:
        words: list[Word] = []
        depth = 0  # Of the brackets of a regular expression, in which a `;` is plain text.
        while True:
            operators = self.take_all(_TEST_OPERATORS)
            if depth or (words and (words[-1].literal == "=~" or not operators.startswith(" "))):
                depth = max(0, depth + operators.count("(") - operators.count(")"))
            if depth and self.take(";"):
                continue
            if self.peek() != "#" and self._take_keyword("]]"):
                return Compound("[[", words, [])
            if self.peek() not in _TEST_OPERATORS:
                words.append(self.word())
                if words[-1].start == words[-1].end:
                    raise self.error("`]]` is missing")

    def _function(self, name: Word) -> Compound:
        self._skip_blanks()
        if self.take("()", "( )"):
            self._skip_blanks()
        self._skip_lines()
        start = self.position
        if self._keyword() not in _OPENERS:
            raise self.error("the function's body is missing")
        self.descend()
        pipeline = self.placed(Pipeline("", [self._statement()]), start)
        self.depth -= 1
        return Compound("function", [], [self.placed(Script([pipeline]), start)], name.literal or "")

    def _required_word(self) -> Word:
        character = self._skip_blanks()
        word = self.word()
        if word.start == word.end:
            if character.strip():
                raise self.error(f"`{character}` is unexpected")
            raise self.error("a word is missing")
        return word

    def _simple(self) -> Statement:
        start = end = self.position
        assignments: list[Assignment] = []
        words: list[Word] = []
        redirects: list[Redirect] = []
        assigning = True
        while character := self._skip_blanks():
            if character == "(" and len(words) == 1 and self.peek(3).startswith(("()", "( )")):
                return self.placed(self._function(words[0]), start)
            if (character in DIGITS or character in "<>&") and (redirect := self._redirect()):
                redirects.append(redirect)
            elif character in "\n;&|)" and end > start:
                break
            elif assigning and (assignment := self._assignment()):
                assignments.append(assignment)
            else:
                words.append(self._required_word())
                assigning = assigning and words[0].literal in DECLARATIONS
            end = self.position
        if end == start:
            raise self.error("a command is missing")
        simple = self.placed(Simple(assignments, words, redirects), start)
        simple.end = self.base + end
        return simple

    def _redirect(self) -> Redirect | None:
        start = self.position
        descriptor = self.take_all(DIGITS)
        operator = "" if self.peek(2) in ("<(", ">(") else self.take(*_REDIRECTS)
        if not operator:
            self.position = start
            return None
        if operator in ("<<<", "&>", "&>>"):
            self.note_bashism(operator, start)
        redirect = self.placed(Redirect(descriptor, operator, self._required_word()), start)
        if operator in ("<<", "<<-"):
            self.heredocs.append(redirect)
        return redirect

    def _assignment(self) -> Assignment | None:
        start = self.position
        name = self.take_all(NAME_CHARACTERS)
        element = self.take("[") and self.take_all(_INDEX_CHARACTERS)
        operator = self.take("]=", "]+=") if element else self.take("=", "+=")
        if not name or name[0] in DIGITS or not operator:
            self.position = start
            return None
        values = []
        if listed := self.take("("):
            while self._skip_lines() not in ("", ")"):
                values.append(self._required_word())
            self.expect(")")
        array = bool(listed or element)
        if array or operator == "+=":
            self.note_bashism("array" if array else "+=", start)
        return self.placed(
            Assignment(name, values if listed else [self.word()], array, operator != "="), start
        )
