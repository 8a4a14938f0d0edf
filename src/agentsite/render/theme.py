"""Renders pages with a theme's templates."""

import contextlib
import re
import traceback
from collections.abc import Callable, Iterator, MutableMapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import jinja2
import msgspec
from jinja2.bccache import Bucket
from markupsafe import Markup

from agentsite import __version__
from agentsite.analysis.days import Calendar
from agentsite.config import Settings
from agentsite.errors import AgentsiteError
from agentsite.output.writer import Writer
from agentsite.render import formats
from agentsite.render.assets import BASE_BUNDLE, Assets
from agentsite.render.strings import load_strings
from agentsite.render.theme_files import DEFAULT_THEME, ThemeFiles, read_text
from agentsite.storage import load_derived, save_derived

_INDENTATION = re.compile(r"^[ \t]+", re.MULTILINE)


class Theme:
    """Made once for each process."""

    def __init__(
        self,
        settings: Settings,
        demo: bool = False,
        standalone: bool = False,
        indexable: bool = False,
    ) -> None:
        """`standalone` pages go in a one-file export, which has no archive-wide pages."""
        self.settings = settings
        self.calendar = Calendar(settings.timezone)
        self.zone = self.calendar.zone
        self._files = ThemeFiles(settings)
        self.strings = load_strings(self._files, settings.language)
        self.dates = formats.Dates(self.zone, self.strings.locale)
        script_data = {"timezone": self.calendar.name, "formats": self.strings.locale}
        self.assets = Assets(self._files, self.strings, script_data)
        self.environment = _Environment(
            loader=jinja2.FunctionLoader(self._template_source),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            auto_reload=False,
            bytecode_cache=_BytecodeCache(settings.cache_folder / "templates"),
        )
        self.environment.globals.update(
            t=self.strings.t,
            tn=self.strings.tn,
            language=settings.language,
            site_title=settings.title,
            demo=demo,
            standalone=standalone,
            indexable=indexable,
            rendered_once=lru_cache(16)(self._partial),
        )
        self.environment.filters.update(self._filters())
        self.environment.policies.update({"json.dumps_function": _dumps, "json.dumps_kwargs": {}})

    def render_page(self, kind: str, path: str, /, **context: object) -> bytes:
        """The page of this kind that belongs at `path` in the site.

        Its template is `templates/<kind>.html`. The kind's first segment names its bundle in
        theme.toml, and the whole of it is what scripts give to `Page.register`.
        """
        bundles = (BASE_BUNDLE, kind.partition("/")[0], "custom")
        page = {
            "kind": kind,
            "path": path,
            "styles": self.assets.paths("css", *bundles),
            "early_scripts": self.assets.paths("js", "boot"),
            "scripts": self.assets.paths("js", *bundles),
        }
        with self.reporting_template_errors():
            template = self.environment.get_template(f"{kind}.html")
            return template.render(context, page=page, root="../" * path.count("/")).encode()

    def write_page(self, writer: Writer, kind: str, path: str, /, **context: object) -> None:
        writer.write(path, self.render_page(kind, path, **context))

    def macros(self, name: str) -> Any:
        """A template's macros, to call from Python inside `reporting_template_errors`."""
        with self.reporting_template_errors():
            return self.environment.get_template(name).module

    @contextlib.contextmanager
    def reporting_template_errors(self) -> Iterator[None]:
        """Turn a mistake in a template into a message with its file and line."""
        try:
            yield
        except jinja2.TemplateError as error:
            frames = traceback.extract_tb(error.__traceback__)
            places = [f"{f.filename}, line {f.lineno}" for f in frames if f.filename[-3:] != ".py"]
            missing = "there is no template " * isinstance(error, jinja2.TemplateNotFound)
            place = places[-1] if places else "The theme"
            raise AgentsiteError(f"{place}: {missing}{error.message}") from error

    def _partial(self, name: str, **values: object) -> Markup:
        return Markup(self.environment.get_template(name).render(values))

    def _template_source(self, name: str) -> tuple[str, str, None] | None:
        prefix, _, rest = name.partition("/")
        if prefix == DEFAULT_THEME:
            path = self._files.folders[-1] / "templates" / rest
        else:
            path = Path(self._files.paths.get(f"templates/{name}", ""))
        if not path.is_file():
            return None
        # Indentation is for the template's reader, and would be repeated in every step of a page.
        return _INDENTATION.sub("", read_text(path)), str(path), None

    def _filters(self) -> dict[str, Callable[..., str]]:
        locale = self.strings.locale
        return {
            "number": formats.number,
            "compact": partial(formats.compact, locale=locale),
            "size": formats.size,
            "percent": formats.percent,
            "money": partial(formats.money, locale=locale),
            "duration": partial(formats.duration, locale=locale),
            "date": self.dates.date,
            "time": self.dates.time,
            "date_time": self.dates.date_time,
            "day": self.dates.day,
        }


class _Environment(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """Jinja's own is a ChainMap, which every page, include and import would walk."""
        return {**self.globals, **(d or {})}


class _BytecodeCache(jinja2.BytecodeCache):
    """Jinja's own has no checksum, and damaged bytecode can crash the interpreter."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def load_bytecode(self, bucket: Bucket) -> None:
        if code := load_derived(self._path(bucket), bytes):
            bucket.bytecode_from_string(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        # Two workers may write at once. The checksum catches that too.
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            save_derived(self._path(bucket), bucket.bytecode_to_string())

    def _path(self, bucket: Bucket) -> Path:
        return self._folder / f"{__version__}-{bucket.key}"


def _dumps(value: object) -> str:
    return msgspec.json.encode(value).decode()
