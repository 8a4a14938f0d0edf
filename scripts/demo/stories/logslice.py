"""A command-line tool in Rust that cuts a range of time out of a log file."""

# A paragraph of Markdown is one line, as agents write it.
# ruff: noqa: E501

from collections.abc import Iterator

from scripts.demo.claude_log import OPUS, SONNET
from scripts.demo.claude_tools import Claude
from scripts.demo.codex_log import Codex
from scripts.demo.log import Log, Project
from scripts.demo.terminal import bold, cargo_passed, red

FILES = {
    "src/seek.rs": """
        /// The offset of the first line at or after `since`.
        pub fn first_line(data: &[u8], since: Timestamp) -> usize {
            let mut offset = 0;
            for line in data.split_inclusive(|&byte| byte == b'\\n') {
                if timestamp(line).is_some_and(|at| at >= since) {
                    break;
                }
                offset += line.len();
            }
            offset
        }
        """,
    "src/input.rs": """
        pub enum Input {
            Mapped(Mmap),
            Stream(Box<dyn BufRead>),
        }

        pub fn open(path: &Path) -> io::Result<Input> {
            let file = File::open(path)?;
            Ok(Input::Mapped(unsafe { Mmap::map(&file)? }))
        }
        """,
    "CHANGELOG.md": """
        # Changelog

        ## 0.3.0

        - Add `--until`.
        """,
}

BISECTING = """\
    let (mut low, mut high) = (0, data.len());
    while low < high {
        let middle = low + (high - low) / 2;
        match next_stamped_line(data, middle) {
            Some((start, at)) if at < since => low = start + 1,
            _ => high = middle,
        }
    }
    next_stamped_line(data, low).map(|(start, _)| start)
}
"""


def sessions() -> Iterator[Log]:
    project = Project("logslice", FILES)
    yield binary_search(project)
    yield gzip_input(project)
    yield release_notes(project)
    yield tour(project)


def binary_search(project: Project) -> Log:
    s = Codex(project, "2026-10-09 10:12", "Find --since by binary search", branch="fast-seek")
    s.prompt(
        "`logslice --since 23:50` takes 11 seconds on a 9 GB log, to print a few hundred lines. "
        "The file is sorted by time, so it should be instant."
    )
    s.cat("src/seek.rs")
    s.think(
        "**Bisecting bytes, not lines**\n\nA midpoint lands inside a line, and stack traces have no "
        "timestamp. Each probe has to move on to the next line that has one."
    )
    steps = ["Bisect on byte offsets", "Check against the linear scan", "Measure on the 9 GB log"]
    s.plan(steps, done=0)
    linear = project.files["src/seek.rs"].split("\n", 2)[2]
    s.patch(("src/seek.rs", linear, BISECTING))
    error = [
        red(bold("error[E0308]")) + bold(": mismatched types"),
        "  --> src/seek.rs:11:5",
        "   |",
        "11 |     next_stamped_line(data, low).map(|(start, _)| start)",
        "   |     " + red("^" * 52 + " expected `usize`, found `Option<usize>`"),
    ]
    s.run("cargo test -q", "\n".join(error), 3.4, code=101)
    s.say("If no line is late enough, the answer is the end of the file.")
    s.patch(
        ("src/seek.rs", ".map(|(start, _)| start)", ".map_or(data.len(), |(start, _)| start)"),
        (
            "tests/seek.rs",
            None,
            """
            proptest! {
                #[test]
                fn agrees_with_a_linear_scan(log in sorted_log(), since in any_time()) {
                    prop_assert_eq!(first_line(&log, since), linear_scan(&log, since));
                }
            }
            """,
        ),
    )
    s.run("cargo test -q", cargo_passed(27), 8.8)
    s.run(
        "./bench.sh main fast-seek",
        """
        since    main      fast-seek
        00:10    0.09 s    4 ms
        12:00    5.61 s    4 ms
        23:50    11.24 s   5 ms
        """,
        96,
    )
    s.plan(steps, done=3)
    s.commit("Find the first line by binary search")
    s.answer("""
        `--since` now bisects the file, in about 33 probes for 9 GB.

        | `--since` | Before | After |
        |---|--:|--:|
        | 00:10 | 90 ms | 4 ms |
        | 12:00 | 5,610 ms | 4 ms |
        | 23:50 | 11,240 ms | 5 ms |

        A property test checks it against the old scan, including lines without a timestamp.
        """)
    return s


def gzip_input(project: Project) -> Log:
    s = Claude(project, "2026-10-19 09:35", "Read gzipped logs", OPUS, branch="gzip")
    s.slash("model", "opus", "Set model to " + bold("Opus 4.8"))
    s.prompt(
        "Rotated logs are gzipped, and logslice prints nothing for them. Make it read them.",
        after=20,
    )
    s.read("src/input.rs")
    work = ["Detect gzip by its magic bytes", "Handle concatenated archives", "Run the tests"]
    s.todos(work, done=0)
    s.edit(
        "src/input.rs",
        "    Ok(Input::Mapped(unsafe { Mmap::map(&file)? }))",
        "    let map = unsafe { Mmap::map(&file)? };\n"
        "    if map.starts_with(&[0x1f, 0x8b]) {\n"
        "        let decoder = GzDecoder::new(file);\n"
        "        return Ok(Input::Stream(Box::new(BufReader::new(decoder))));\n"
        "    }\n"
        "    Ok(Input::Mapped(map))",
    )
    s.interrupted("cargo test --release -- --include-ignored", "Run every test", seconds=260)
    s.prompt("The ignored tests generate 20 GB of fixtures. Just run the normal ones.", after=12)
    s.bash("cargo test -q", "Run the quick tests", cargo_passed(27), 9)
    s.answer("Single archives work. Concatenated ones, as `cat *.gz` makes, are still to do.")
    s.compact(
        """
        - `open` in `src/input.rs` detects gzip by its magic bytes and returns `Input::Stream`.
        - **Left to do:** concatenated archives. `GzDecoder` stops after the first member.
        - Never run the ignored tests: they generate 20 GB of fixtures.
        """,
        after=240,
    )
    s.slash("compact", output="Compacted")
    s.prompt("Carry on with the concatenated ones.", after=30)
    s.api_error("API Error: 500 Internal server error")
    s.prompt("Try again.", after=25)
    s.edit("src/input.rs", "= GzDecoder", "= MultiGzDecoder")
    s.bash(
        "cargo test -q && cat tests/data/*.gz > both.gz && cargo run -q -- both.gz | wc -l; rm both.gz",
        "Test, then read two 500-line archives as one",
        cargo_passed(27) + "\n    1000",
        11,
    )
    s.todos(work, done=3)
    s.commit("Read gzipped logs")
    s.answer(
        "Gzipped logs now work, concatenated or not, whatever the file is called.\n\n"
        "> A gzip stream cannot be bisected, so `--since` scans these from the start."
    )
    return s


def release_notes(project: Project) -> Log:
    s = Codex(project, "2026-10-22 06:00", "Draft the 0.4.0 changelog", "gpt-5.4", source="exec")
    s.prompt("Add a 0.4.0 section to CHANGELOG.md from the commits since the last tag.")
    s.run("git log --format=%s v0.3.0..", "Read gzipped logs\nFind the first line by binary search")
    notes = (
        "- Read gzipped logs.\n- `--since` takes milliseconds on uncompressed files of any size."
    )
    s.patch(("CHANGELOG.md", "## 0.3.0", f"## 0.4.0\n\n{notes}\n\n## 0.3.0"))
    s.answer("Added 0.4.0 to `CHANGELOG.md`, with two entries.")
    return s


def tour(project: Project) -> Log:
    s = Claude(project, "2026-10-27 12:18", "How does a query get from file to output?", SONNET)
    s.prompt(
        "I'm writing the contributing guide. Draw me how a query gets from the file to stdout."
    )
    s.call(
        "ToolSearch",
        {"query": "diagram preview", "max_results": 3},
        "No matching deferred tools found",
    )
    s.grep(r"pub (fn|enum)")
    s.answer("""
        There are two routes, and `input::open` chooses between them:

        ```mermaid
        flowchart LR
            A[input::open] --> B{gzip?}
            B -- no --> C[Mapped] --> D[seek::first_line]
            B -- yes --> E[Stream] --> F[skip earlier lines]
            D --> G[copy until --until]
            F --> G
        ```

        A new compression format needs only another branch in `open`. Anything that returns `Input::Stream` gets the rest for free.
        """)
    return s
