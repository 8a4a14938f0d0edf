"""Takes comments and indentation out of the default theme's files.

Neither way is right for all code, so tests check each file, and nobody else's are touched. rjsmin
drops the spaces of a template literal inside another. Its sibling rcssmin is not used at all: in a
nested rule, it takes `tr :is(th, td)` for a declaration and drops the combinator.
"""

import re

import rjsmin

_STRING_OR_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|/\*(?s:.*?)\*/""")


def minify_script(source: str) -> str:
    return str(rjsmin.jsmin(source))


def minify_styles(source: str) -> str:
    lines = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", source).splitlines()
    joined = "\n".join(filter(None, map(str.strip, lines))).replace(" {\n", "{")
    return joined.replace(";\n}", "}").replace(";\n", ";").replace(",\n", ",").replace("}\n", "}")
