"""Splits a shell command line into commands, well enough to say what was run. It runs nothing."""

import re
from typing import NamedTuple

# Characters of a command line that are parsed, not counting here-documents.
_LONGEST = 20_000
_MOST_HEREDOCS = 200

_HEREDOC = re.compile(r"(?<!<)<<-?[ \t]*\\?['\"]?([A-Za-z_]\w*)")
_TOKEN = re.compile(
    r"""(?P<redirect>\d?[<>]&[\d-]*|&>>?|\d?>>?|<<?<?)
      | (?P<operator>&&|\|\||\|&?|[;&\n()])
      | (?P<comment>\#[^\n]*)
      | (?P<word>(?:[^\s"'\\;&|<>()$]+|'[^']*'?|"(?:[^"\\]+|\\.)*+"?|\\.|\$\([^()]*\)|\$)++)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"""'([^']*)'?|"((?:[^"\\]+|\\.)*+)"?""", re.DOTALL)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9:_-]{0,30}")

# Words that come before the program.
_WRAPPERS = frozenset(
    ("sudo", "env", "time", "timeout", "nohup", "exec", "nice", "xargs",
     "if", "then", "else", "elif", "while", "until", "do", "{", "}", "done", "fi")
)  # fmt: skip
_SHELLS = frozenset(("bash", "sh", "zsh"))
# Programs whose name says little without the words that follow, and how many of those to keep.
_SUBCOMMANDS = {
    **dict.fromkeys(
        ("git", "go", "cargo", "npm", "pnpm", "yarn", "bun", "deno", "uv",
         "pip", "pip3", "poetry", "make", "just", "mise", "docker", "kubectl", "brew", "apt",
         "apt-get", "dotnet", "mvn", "gradle", "gradlew", "swift", "bundle", "terraform", "mix",
         "composer", "systemctl", "ruff", "flutter"), 1),
    **dict.fromkeys(("gh", "aws", "gcloud", "az"), 2),
}  # fmt: skip
_GROUPS = frozenset(("run", "compose"))
_RUNNER = re.compile(
    r"(?:npx|bunx|uvx|(?:uv|poetry|pdm|pipenv) run|(?:pnpm|npm|bundle|mise) exec|python[\d.]* -m)"
    r"(?= |$)"
)
_OPTIONS_WITH_VALUE = frozenset(("-C", "-c", "--prefix", "--filter", "--cwd", "--dir", "--with"))


class Command(NamedTuple):
    # What joins it to the command before: `;`, `&&`, `||` or `|`.
    joint: str
    # Unquoted, without redirections, variables or wrappers. The first is the program's base name.
    words: list[str]

    @property
    def name(self) -> str:
        """Program and subcommand: `git push`, `npm run build`, or `pytest` however it was run."""
        program, *rest = _without_runner(self.words)
        if program.startswith("python"):
            return "python"
        name = [program]
        wanted = _SUBCOMMANDS.get(program, 0)
        arguments = iter(rest)
        for word in arguments:
            if len(name) > wanted:
                break
            if word in _OPTIONS_WITH_VALUE:
                next(arguments, None)
            elif _SUBCOMMAND.fullmatch(word):
                wanted += word in _GROUPS and len(name) == 1 and program != "go"
                name.append(word)
            elif not word.startswith("-"):
                break
        return " ".join(name)


def _without_runner(words: list[str]) -> list[str]:
    for _ in range(2):  # as in `uv run python -m pytest`
        runner = _RUNNER.match(" ".join(words[:2]))
        rest = words[len(runner[0].split()) :] if runner else []
        while rest and rest[0].startswith("-"):
            rest = rest[2 if rest[0] in _OPTIONS_WITH_VALUE else 1 :]
        if not rest:
            break
        words = [_base_name(rest[0]), *rest[1:]]
    return words


def _base_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")


def split_heredocs(line: str) -> tuple[str, list[str]]:
    """The command line without the bodies of its here-documents, and those bodies."""
    kept, position = [], 0
    bodies: list[str] = []
    while len(bodies) < _MOST_HEREDOCS and (opening := _HEREDOC.search(line, position)):
        start = line.find("\n", opening.end())
        closing = re.compile(rf"\n\t*{opening[1]}(?=[\r\n)]|$)").search(line, max(start, 0))
        if start < 0 or not closing:
            break
        kept.append(line[position:start])
        bodies.append(line[start + 1 : closing.start()])
        position = closing.end()
    return "".join([*kept, line[position:]]), bodies


def commands(line: str, *, nested: bool = False) -> list[Command]:
    found: list[Command] = []
    joint, redirected = ";", False
    words: list[str] = []
    text = split_heredocs(line)[0][:_LONGEST].replace("\\\n", " ")
    for token in _TOKEN.finditer(text + "\n;"):
        if token.lastgroup == "word":
            if not redirected:
                words.append(_QUOTED.sub(r"\1\2", token[0]))
            redirected = False
        elif token.lastgroup == "redirect":
            redirected = "&" not in token[0][1:]
        elif token.lastgroup == "operator":
            if words:
                found += _command(joint, words, nested)
                joint, words = ";", []
            if token[0] in ("&&", "||", "|", "|&"):
                joint = "|" if token[0] == "|&" else token[0]
    return found + _command(joint, words, nested)


def _command(joint: str, words: list[str], nested: bool) -> list[Command]:
    wrapped = False
    for start, word in enumerate(words):
        if word in _WRAPPERS:
            wrapped = True
        elif not (_ASSIGNMENT.match(word) or (wrapped and word[:1] in "-0123456789")):
            program = _base_name(word)
            rest = words[start + 1 :]
            if program in _SHELLS and rest[:1] in (["-c"], ["-lc"]) and rest[1:] and not nested:
                return commands(rest[1], nested=True)
            return [Command(joint, [program, *rest])]
    return []
