"""The output of test runners, in colour."""

from scripts.demo.log import block


def red(text: str) -> str:
    return f"\x1b[31m{text}\x1b[0m"


def green(text: str) -> str:
    return f"\x1b[32m{text}\x1b[0m"


def dim(text: str) -> str:
    return f"\x1b[2m{text}\x1b[0m"


def bold(text: str) -> str:
    return f"\x1b[1m{text}\x1b[0m"


def pytest_passed(count: int, seconds: float) -> str:
    dots = green(f"{'.' * count:<73}[100%]")
    return f"{dots}\n{green(bold(f'{count} passed'))} in {seconds}s"


def pytest_failed(test: str, source: str, error: str, passed: int) -> str:
    return "\n".join(
        [
            green("." * passed) + red(f"{'F':<{73 - passed}}[100%]"),
            " FAILURES ".center(79, "="),
            red(bold(f" {test.partition('::')[2]} ".center(79, "_"))),
            "",
            block(source),
            *(red(f"E       {line}") for line in block(error).splitlines()),
            "",
            f"{red('FAILED')} {test}",
            f"{red(bold('1 failed'))}, {green(f'{passed} passed')} in 0.31s",
        ]
    )


def vitest_passed(tests: dict[str, int]) -> str:
    total = sum(tests.values())
    return "\n".join(
        [
            *(f" {green('✓')} {path} {dim(f'({count} tests)')}" for path, count in tests.items()),
            "",
            f"{dim(' Test Files ')} {green(f'{len(tests)} passed')} ({len(tests)})",
            f"{dim('      Tests ')} {green(f'{total} passed')} ({total})",
        ]
    )


def cargo_passed(count: int) -> str:
    return (
        f"running {count} tests\n{green('.' * count)}\n"
        f"test result: {green('ok')}. {count} passed; 0 failed; 0 ignored; finished in 0.21s"
    )
