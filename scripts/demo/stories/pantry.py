"""A recipe site in TypeScript."""

# A paragraph of Markdown is one line, as agents write it.
# ruff: noqa: E501

from collections.abc import Iterator

from scripts.demo.claude_log import HAIKU, OPUS, SONNET
from scripts.demo.claude_tools import Claude
from scripts.demo.codex_log import Codex
from scripts.demo.log import Log, Project
from scripts.demo.terminal import green, red, vitest_passed

FILES = {
    "src/search/words.ts": r"""
        /** Splits a title or a query into the words that the index holds. */
        export function words(text: string): string[] {
          return text.toLowerCase().split(/\s+/).filter(Boolean);
        }
        """,
    "src/components/Timer.tsx": """
        export function Timer({ seconds }: { seconds: number }) {
          const { left, running, toggle } = useCountdown(seconds);
          return (
            <div className="timer" onClick={toggle}>
              {running ? <PauseIcon /> : <PlayIcon />}
              <span>{formatClock(left)}</span>
            </div>
          );
        }
        """,
    "src/components/Ingredients.tsx": """
        export function Ingredients({ recipe, servings }: Props) {
          const factor = servings / recipe.servings;
          return (
            <ul className="ingredients">
              {recipe.ingredients.map((item) => (
                <li key={item.id}>
                  {item.amount * factor} {item.unit} {item.name}
                </li>
              ))}
            </ul>
          );
        }
        """,
    "src/styles/tokens.css": """
        :root {
          --paper: #ffffff;
          --ink: #222222;
          --hint: #999999;
        }
        """,
    "playwright.config.ts": """
        export default defineConfig({
          testDir: "e2e",
          webServer: {
            command: "pnpm preview --port 4173",
            port: 4173,
          },
        });
        """,
}

PORT_TAKEN = red("Error: listen EADDRINUSE: address already in use :::4173")


def sessions() -> Iterator[Log]:
    project = Project("pantry", FILES)
    yield japanese_search(project)
    yield accessibility_audit(project)
    yield kitchen_fractions(project)
    yield flaky_test(project)
    yield shared_server(project)


def japanese_search(project: Project) -> Log:
    s = Claude(project, "2026-10-08 11:31", "Search finds no Japanese recipes", SONNET)
    s.prompt(
        "「味噌」で検索しても「なすの味噌炒め」が出てきません。英語のレシピは問題なく見つかります。"
    )
    s.read("src/search/words.ts")
    s.think(
        "It splits on spaces, and Japanese has none, so the whole title is indexed as one word."
    )
    url = (
        "https://developer.mozilla.org/docs/Web/JavaScript/Reference/Global_Objects/Intl/Segmenter"
    )
    s.call(
        "WebSearch",
        {"query": "JavaScript split Japanese text into words without a dictionary"},
        f'Links: [{{"title":"Intl.Segmenter","url":"{url}"}}]',
        4.8,
        toolUseResult={"searchCount": 1},
    )
    s.call(
        "WebFetch",
        {"url": url, "prompt": "How do I get words only, without spaces and punctuation?"},
        'Pass `{ granularity: "word" }`, and keep the segments whose `isWordLike` is true.',
        3.1,
    )
    s.missed_edit("src/search/words.ts", 'split(" ")', "split(segmenter)")
    s.edit(
        "src/search/words.ts",
        r"  return text.toLowerCase().split(/\s+/).filter(Boolean);",
        '  const segmenter = new Intl.Segmenter("ja", { granularity: "word" });\n'
        '  return [...segmenter.segment(text.normalize("NFKC").toLowerCase())]\n'
        "    .filter((part) => part.isWordLike)\n"
        "    .map((part) => part.segment);",
    )
    tests = vitest_passed({"src/search/words.test.ts": 9, "src/search/rank.test.ts": 14})
    s.bash("pnpm test", "Run the unit tests", tests, 2.4)
    s.commit("Split search text with Intl.Segmenter")
    s.answer("""
        原因は、タイトルを空白だけで区切っていたことです。`Intl.Segmenter` で単語に分けるようにしました。

        | タイトル | 修正前 | 修正後 |
        |---|---|---|
        | なすの味噌炒め | 1 語のまま | なす・の・味噌・炒め |
        | Miso aubergine | miso・aubergine | 変更なし |

        あわせて NFKC で正規化したので、半角の「ｶﾚｰ」でも「カレー」が見つかります。
        """)
    return s


def accessibility_audit(project: Project) -> Log:
    s = Claude(project, "2026-10-15 14:08", "Make the recipe page work with a keyboard")
    s.prompt(
        "Audit the recipe page for accessibility, and fix whatever stops someone from cooking with it."
    )
    s.call("Skill", {"skill": "accessibility-review"}, "Launching skill: accessibility-review")
    s.say("The markup and the rendered page can be checked separately, so I'll do both at once.")
    markup, browser = s.start_subagents(
        ("Explore", HAIKU, "Review the components' markup", "Find controls in src/components that a keyboard cannot reach, or that have no name."),
        ("general-purpose", SONNET, "Test the page in a browser", "Open a recipe on localhost:5173. Report what a screen reader is told, and any text with low contrast."),
    )  # fmt: skip
    markup.glob("src/components/**/*.tsx")
    markup.grep("onClick")
    markup.answer(
        "`Timer.tsx:4` puts `onClick` on a `<div>`. It cannot take focus, and its icon has no label."
    )

    browser.call(
        "mcp__playwright__browser_navigate",
        {"url": "http://localhost:5173/recipes/miso-aubergine"},
        """
        - heading "Miso aubergine" [level=1]
        - text: Serves 2, 25 minutes
        - list "Ingredients"
        - generic: "08:00"
        """,
        2.7,
    )
    (colours,) = browser.start_subagents(
        (
            "Explore",
            HAIKU,
            "Check the colours' contrast",
            "Give each text colour's contrast against --paper.",
        )
    )
    colours.read("src/styles/tokens.css")
    colours.answer(
        "`--ink` is 15.9:1. `--hint` is **2.8:1**, under the 4.5:1 minimum; `#767676` passes."
    )
    browser.await_subagents(colours)
    browser.answer("The timer is announced as plain text, and hints have a contrast of only 2.8:1.")
    s.await_subagents(markup, browser)

    s.edit(
        "src/components/Timer.tsx",
        '<div className="timer" onClick={toggle}>\n'
        "      {running ? <PauseIcon /> : <PlayIcon />}\n"
        "      <span>{formatClock(left)}</span>\n"
        "    </div>",
        '<button type="button" className="timer" onClick={toggle}>\n'
        '      {running ? <PauseIcon title="Pause" /> : <PlayIcon title="Start" />}\n'
        '      <span role="timer">{formatClock(left)}</span>\n'
        "    </button>",
    )
    s.edit("src/styles/tokens.css", "#999999", "#767676")
    s.bash("pnpm e2e", "Run the browser tests", PORT_TAKEN, 2.2, code=1)
    s.bash("PORT=4180 pnpm e2e", "Run them on a free port", green("  12 passed") + " (18.4s)", 21)
    s.commit("Make the timer a button and darken hints")
    s.answer("""
        Two things were in the way, and both are fixed:

        - [x] **The timer** could not be started from a keyboard. It is now a labelled button.
        - [x] **Hints** had a contrast of 2.8:1. They now have 4.5:1.
        - [ ] Nothing is announced when the timer ends. That needs a choice of sound, so I left it.
        """)
    return s


def kitchen_fractions(project: Project) -> Log:
    s = Claude(
        project,
        "2026-10-21 16:47",
        "Show scaled amounts as kitchen fractions",
        OPUS,
        branch="worktree-fractions",
        worktree="fractions",
    )
    s.prompt("Scaling a recipe from 3 servings to 2 asks for 0.6666666666666666 cups of rice.")
    s.read("src/components/Ingredients.tsx")
    s.answer("The product is printed as it is. Would you like decimals (0.67) or fractions (⅔)?")
    before_the_choice = s.last
    s.prompt("Just round to two decimals.", after=35)
    s.answer("That would give 0.67 cups, but also 1.33 eggs and 0.17 teaspoons. Shall I go ahead?")
    s.last = before_the_choice
    s.prompt("Fractions, and only ones that exist on a measuring cup.", after=50)
    s.declined(
        "pnpm add fraction.js",
        "Add a library for fractions",
        "No new dependency for this. There are only five fractions.",
        seconds=17,
    )
    s.write(
        "src/amounts.ts",
        """
        const MARKS: [number, string][] = [
          [0, ""], [1 / 4, "¼"], [1 / 3, "⅓"], [1 / 2, "½"], [2 / 3, "⅔"], [3 / 4, "¾"], [1, ""],
        ];

        /** The nearest amount that a measuring cup can show. */
        export function formatAmount(amount: number): string {
          const whole = Math.floor(amount);
          const off = ([mark]: [number, string]) => Math.abs(whole + mark - amount);
          const [mark, glyph] = MARKS.reduce((a, b) => (off(b) < off(a) ? b : a));
          return `${whole + Math.floor(mark) || ""}${glyph}` || "⅛";
        }
        """,
    )
    s.edit(
        "src/components/Ingredients.tsx",
        "{item.amount * factor}",
        "{formatAmount(item.amount * factor)}",
    )
    s.answer(
        "Amounts now snap to the nearest mark, so the rice is ⅔ cup. Nothing rounds down to zero."
    )
    s.bang("git status --short", " M src/components/Ingredients.tsx\n?? src/amounts.ts", after=70)
    s.prompt("Looks right in the browser. Commit.", after=45)
    s.commit("Show amounts as kitchen fractions")
    s.answer("Committed on `worktree-fractions`.")
    return s


def flaky_test(project: Project) -> Log:
    s = Codex(project, "2026-10-23 17:26", "Chase the flaky shopping-list test", "gpt-5.4")
    s.prompt("The shopping-list test fails about one run in five on CI. Reproduce it.")
    command = "pnpm e2e shopping-list --repeat-each 20"
    s.run(command, PORT_TAKEN, 2.1, code=1)
    s.say("The port is taken, perhaps by a server that is still shutting down. Trying again.")
    s.run(command, PORT_TAKEN, 2.0, code=1)
    s.run(command, PORT_TAKEN, 2.1, code=1)
    s.run(command, PORT_TAKEN, 1.9, code=1)
    s.say("It is still taken. I'll find the process that holds it and stop it.")
    s.interrupt(after=3)
    s.prompt("No, don't kill that, it's my preview server. I'll pick this up next week.", after=14)
    s.answer("Left running. I have not reproduced the failure, since no test could start.")
    return s


def shared_server(project: Project) -> Log:
    s = Claude(project, "2026-10-29 19:52", "Let browser tests share the preview server", SONNET)
    s.prompt(
        "Browser tests keep failing to start while my preview server is up. Fix that for good."
    )
    s.bash("pnpm e2e", "Reproduce the failure", PORT_TAKEN, 2.3, code=1)
    s.read("playwright.config.ts")
    s.edit(
        "playwright.config.ts",
        "    port: 4173,",
        "    port: 4173,\n    reuseExistingServer: !process.env.CI,",
    )
    s.api_error("API Error: 529 Overloaded. This is a server-side issue, usually temporary.")
    return s
