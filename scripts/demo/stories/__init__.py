"""The sessions of the demo, a project to a file. Every word and number in them is invented."""

from scripts.demo.stories import logslice, pantry, tidewatch


def demo_files() -> dict[str, bytes]:
    """Contents by path under examples/."""
    files: dict[str, bytes] = {}
    for story in (tidewatch, pantry, logslice):
        for log in story.sessions():
            for name, content in log.files().items():
                files[name] = files.get(name, b"") + content  # Codex's index of names is shared
    return files
