"""The one way for interface text to reach a page. The English text is its own key."""

from markupsafe import Markup

from agentsite.render.formats import number


def t(text: str, /, **values: object) -> str:
    """Fill each `{name}`. Whole numbers get separators; markup stays markup and text stays text."""
    if not values:
        return text
    shown = {name: number(v) if isinstance(v, int) else v for name, v in values.items()}
    if any(isinstance(value, Markup) for value in shown.values()):
        return Markup.escape(text).format(**shown)
    return text.format(**shown)


def tn(one: str, many: str, n: int, /, **values: object) -> str:
    """The singular or the plural, with the count as `{n}`."""
    return t(one if n == 1 else many, n=n, **values)
