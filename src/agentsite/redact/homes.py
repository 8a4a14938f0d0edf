"""Home folders, in every spelling that logs use."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import quote, unquote

from agentsite.redact.buffer import Replacement, encode
from agentsite.redact.finding import Search

_SLASH = r"(?:\\*/|\\+|%2[Ff]|%5[Cc]|%252[Ff])"
_USUAL = rf"(?i:{_SLASH}(?:users|home){_SLASH}|[-/](?:users|home)-)"
_USUAL_START = re.compile(_USUAL.encode())

# Letters of any script, but not the dashes, quotes and CJK punctuation that may follow a path.
_LETTER = rb"(?:\w|[\xc3-\xdf][\x80-\xbf]|[\xe1\xe4-\xed][\x80-\xbf]{2}|\xe3[\x81-\xbf][\x80-\xbf])"
_NAME = rb"%b++(?:[.@~'-]%b++)*+" % (_LETTER, _LETTER)
_USER = re.compile(
    rb"(?:%b|%%[C-Fc-f89AB][0-9A-Fa-f])++(?:(?:[.@~-]|%%20)%b++)*+" % (_LETTER, _LETTER)
)
_WINDOWS_USER = re.compile(rb"%b(?: %b){0,2}(?=\\(?![nrt\"]\b)|/)" % (_NAME, _NAME))
_DASHED_USER = re.compile(rb"[A-Za-z0-9]+")
_GOES_ON = re.compile(rb"[\w]|[.-]\w")

_LOOK_BACK = 48
# What belongs to the home folder although it comes before `/Users` or `/home`.
_VOLUME = re.compile(
    rb"""(?ix)(?:
      (?P<drive> (?:(?<=//)/|\\\\\?\\)? (?:(?<![a-z0-9])|(?<=\\n)|(?<=%2f)) [a-z](?::|%3a)
        | (?:/mnt|/cygdrive|/host_mnt|(?<![\w.~-]))/[a-z] )
      | (?<![\w.~-])(?:/var|/usr|/export|/System/Volumes/Data)
      | [\\/]+wsl(?:\$|\.localhost)[\\/]+[\w.-]+
    )\Z"""
)
_DASHED_VOLUME = re.compile(rb"(?<![A-Za-z0-9])(?:[A-Za-z]-|(?:-mnt)?-[a-z])\Z")
# Characters after which a path plainly starts, and longer things after which it also does.
_OPENERS = frozenset(b" \t\n\r\"'`([{<=,;|")
_STARTS_PATH = re.compile(
    rb"""(?x)(?: [^\w.~/\\%$})\]*+-] | \\[nrt] | %(?:20|22|3[AaDd]|0A) | \n[-+] | \*\* | \s-[A-Za-z]
    | (?:file|sqlite|unix)(?::|%3[Aa])(?:/|%2[Ff]){2,3}(?:localhost)? | ://file | /@fs
    | [\s("']/ | (?:---|\+\+\+|--git|\s)\ ?[ab] | :- )\Z"""
)
# Shared folders, and what follows /home/ in a web application's routes.
_NOT_USERS = frozenset(
    b"about all assets components create dashboard default edit feed index linuxbrew list login "
    b"me new page pages profile public search settings shared static".split()
)
_FILE_NAME = re.compile(rb"\d+|.*\.(?:html?|php|aspx?|[jt]sx?|vue|css|json|md|png|svg|py)")
_HOME_OF = re.compile(r"(?i)^(?:.{0,24}?[\\/])??(?:users|home)[\\/]+([^\\/]+)")
_USER_IN_HOME = re.compile(rf"(?i)(?:users|home){_SLASH}([^\\/]+)\Z")


def user_of(folder: str) -> str | None:
    """Whose home a folder is in, if that is in one of the usual places."""
    match = _HOME_OF.match(folder)
    return match[1] if match else None


class Homes:
    """Finds anyone's home folder, and these folders' users even where a path is ambiguous."""

    def __init__(self, home: str, folders: Iterable[str]) -> None:
        folders = [home, *folders]
        users = set(filter(None, map(user_of, folders)))
        self._users = _longest_first(form for user in users for form in (user, quote(user)))
        self._dashed_users = _longest_first(map(_dashed, users))
        unusual = {"/root" for folder in folders if f"{folder}/".startswith("/root/")}
        usual = _HOME_OF.fullmatch(home) and re.match(r"(?i)(\w:)?[\\/](users|home)[\\/]", home)
        if not usual and re.search(r"[\\/]\w", home):
            unusual.add(home)
        self._search = _search_for(tuple(sorted(unusual)))

    def find(self, data: bytes) -> Iterator[Replacement]:
        for start, end in self._search.spans(data):
            usual = _USUAL_START.search(data, start, end)
            if not (usual and usual.span() == (start, end)) and _stands_alone(data, start, end):
                yield start, end, b"~"
            elif usual:
                find = self._dashed_home if usual[0].endswith(b"-") else self._home
                if found := find(data, *usual.span()):
                    yield found

    def users(self, data: bytes) -> set[str]:
        """The names in the home folders that `find` finds."""
        homes = {data[start:end] for start, end, _ in self.find(data)}
        matches = (_USER_IN_HOME.search(home.decode(errors="replace")) for home in homes)
        return {unquote(match[1]) for match in matches if match}

    def _home(self, data: bytes, start: int, name_start: int) -> Replacement | None:
        drive = False
        if data[start - 1] not in _OPENERS and (
            volume := _VOLUME.search(data, max(0, start - _LOOK_BACK), start)
        ):
            start, drive = volume.start(), bool(volume["drive"])
        starts_path = drive or _starts_path(data, start)
        for user in self._users:
            end = name_start + len(user)
            if data[name_start:end].lower() == user and not _GOES_ON.match(data, end):
                if starts_path:
                    return start, end, b"~"
                if not _in_web_address(data, start):
                    return start, end, b"/~" if data[start] == ord("/") else b"~"
        if not starts_path or not (drive or re.search(b"Users|home", data[start:name_start])):
            return None
        name = (drive and _WINDOWS_USER.match(data, name_start)) or _USER.match(data, name_start)
        if not name or name[0].lower() in _NOT_USERS or _FILE_NAME.fullmatch(name[0]):
            return None
        return start, name.end(), b"~"

    def _dashed_home(self, data: bytes, start: int, name_start: int) -> Replacement | None:
        """Claude Code names a project's folder after its path, with dashes for all punctuation."""
        folder = data[start:name_start]
        if folder.startswith(b"/"):  # some agents drop the first dash
            start += 1
        elif volume := _DASHED_VOLUME.search(data, max(0, start - 8), start):
            start = volume.start()
        before = data[start - 1 : start]
        for user in self._dashed_users:
            end = name_start + len(user)
            if data[name_start:end].lower() == user and not data[end : end + 1].isalnum():
                return start, end, b"-~" if before.isalnum() else b"~"
        name = _DASHED_USER.match(data, name_start)
        if not name or folder not in (b"-Users-", b"-home-") or name[0].lower() in _NOT_USERS:
            return None
        in_path = data.endswith((b"/", b"\\", b"/-"), 0, start)
        goes_on = data.startswith(b"-", name.end()) or folder == b"-Users-"
        if in_path or (
            goes_on and not before.isalnum() and (before != b"-" or folder == b"-Users-")
        ):
            return start, name.end(), b"~"
        return None


def _stands_alone(data: bytes, start: int, end: int) -> bool:
    """Whether a folder's path is neither the end nor the start of another folder's."""
    if data.find(b"-", start, start + 2) >= 0:
        return data[start - 1] in b"/\\ \n\"'" and not data[end : end + 1].isalnum()
    return not _GOES_ON.match(data, end) and _starts_path(data, start)


def _starts_path(data: bytes, start: int) -> bool:
    return data[start - 1] in _OPENERS or bool(_STARTS_PATH.search(data, max(0, start - 24), start))


def _in_web_address(data: bytes, start: int) -> bool:
    return bool(re.search(rb"https?://[\w.:-]+\Z", data[max(0, start - 100) : start]))


def _dashed(path: str) -> str:
    return re.sub("[^A-Za-z0-9]", "-", path)


def _longest_first(names: Iterable[str]) -> list[bytes]:
    return sorted({encode(name).lower() for name in names}, key=lambda name: (-len(name), name))


@lru_cache(maxsize=8)
def _search_for(homes: tuple[str, ...]) -> Search:
    """These homes, and the start of any home in the usual places."""
    spellings = []
    for home in sorted(homes, key=len, reverse=True):
        parts = re.split(r"[\\/]+", home.rstrip("\\/"))
        forms = (f"(?:{re.escape(part)}|{re.escape(quote(part))})" for part in parts)
        spellings += [_SLASH.join(forms), _dashed(home)]
    return Search("(?i)" + "|".join([*spellings, _USUAL]))
