"""Counts the random passwords that are not masked whole where they are assigned.

python -m benchmarks.redaction
"""

import html
import json
import random
import re
import shlex
import string
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import quote

from agentsite.config import RedactSettings
from agentsite.redact import Redactor

EACH = 2000
ALPHABETS = {
    "letters, digits and !@#$%^&*": string.ascii_letters + string.digits + "!@#$%^&*",
    "all printable ASCII": string.ascii_letters + string.digits + string.punctuation,
}
# § stands for the password, as that format writes it.
PLACES: dict[str, Callable[[str], str]] = {
    "DB_PASSWORD=§\n": str,
    "password: §\n": str,
    "password = §\n": str,
    "db.password=§\n": str,
    '{"password": §}': json.dumps,
    "SECRET_KEY = §\n": repr,
    "export DB_PASSWORD=§\n": shlex.quote,
    "mysql -u me -p§ app": shlex.quote,
    "tool --password § run": shlex.quote,
    "<password>§</password>": html.escape,
    "postgres://me:§@db/app": partial(quote, safe=""),
}
# Quotes, and a leading `=` or `>` that passes for part of the assignment.
SPARE = 3


def main() -> None:
    redactor, rng = Redactor(RedactSettings(), Path("/home/nobody")), random.Random(0)
    for name, alphabet in ALPHABETS.items():
        for length in (12, 16, 24):
            missed = dict.fromkeys(PLACES, 0)
            for place, written in PLACES.items():
                for _ in range(EACH):
                    password = "".join(rng.choices(alphabet, k=length))
                    masked = redactor.text(place.replace("§", written(password)))
                    shown = re.sub(r"\[REDACTED:[\w-]+\]", "", masked)
                    missed[place] += len(shown) > len(place) + SPARE
            mean, worst = sum(missed.values()) / len(PLACES) / EACH, max(missed.values()) / EACH
            print(f"{name:30} {length} characters: {mean:.2%} missed, {worst:.2%} at worst")


if __name__ == "__main__":
    main()
