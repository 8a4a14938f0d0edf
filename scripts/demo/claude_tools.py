"""Claude Code's tools, with the inputs and results that it logs."""

import re
from fnmatch import fnmatchcase

from scripts.demo.claude_log import ClaudeLog
from scripts.demo.log import block

_REJECTED = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it "
    "was a file edit, the new_string was NOT written to the file). "
)


class Claude(ClaudeLog):
    def call(
        self,
        name: str,
        arguments: dict,
        output: str,
        seconds: float = 0.1,
        failed: bool = False,
        **fields: object,
    ) -> None:
        call = self.tool_use(name, arguments)
        self.respond("tool_use", call)
        self.wait(seconds)
        self.result(call, block(output), failed, **fields)

    def bash(self, command: str, why: str, output: str, seconds: float = 1, code: int = 0) -> None:
        output = f"Exit code {code}\n{block(output)}" if code else output
        self.call("Bash", {"command": command, "description": why}, output, seconds, bool(code))

    def commit(self, subject: str) -> None:
        command, output = self.git_commit(self.branch, subject)
        self.bash(command, "Commit the change", output, 0.6)

    def declined(self, command: str, why: str, reason: str, seconds: float) -> None:
        output = f"{_REJECTED}To tell you how to proceed, the user said:\n{reason}"
        arguments = {"command": command, "description": why}
        self.call("Bash", arguments, output, seconds, True, toolDenialKind="user-rejected")

    def interrupted(self, command: str, why: str, seconds: float) -> None:
        output = f"{_REJECTED}STOP what you are doing and wait for the user."
        arguments = {"command": command, "description": why}
        self.call("Bash", arguments, output, seconds, True, toolDenialKind="interrupted")
        self.interrupt(" for tool use")

    def read(self, path: str) -> None:
        lines = self.project.files[path].splitlines()
        output = "\n".join(f"{number}\t{line}" for number, line in enumerate(lines, 1))
        self.call("Read", {"file_path": f"{self.cwd}/{path}"}, output)

    def grep(self, pattern: str) -> None:
        arguments = {"pattern": pattern, "output_mode": "content", "-n": True}
        self.call("Grep", arguments, self.project.grep(pattern) or "No matches found", 0.2)

    def glob(self, pattern: str) -> None:
        paths = [
            path for path in self.project.files if fnmatchcase(path, pattern.replace("**/", ""))
        ]
        self.call("Glob", {"pattern": pattern}, "\n".join(sorted(paths)), 0.2)

    def write(self, path: str, text: str) -> None:
        file = f"{self.cwd}/{path}"
        arguments = {"file_path": file, "content": self.project.create(path, text)}
        output = f"File created successfully at: {file}"
        self.call("Write", arguments, output, toolUseResult={"type": "create", "filePath": file})

    def edit(self, path: str, old: str, new: str) -> None:
        file = f"{self.cwd}/{path}"
        arguments = {"file_path": file, "old_string": old, "new_string": new}
        patch = []
        for header, *lines in self.project.replace(path, old, new):
            numbers = re.match(r"@@ -(\d+),?(\d*) \+(\d+),?(\d*)", header).groups()
            names = "oldStart", "oldLines", "newStart", "newLines"
            hunk = {name: int(number or 1) for name, number in zip(names, numbers, strict=True)}
            patch.append(hunk | {"lines": lines})
        output = f"The file {file} has been updated successfully."
        details = {"filePath": file, "structuredPatch": patch}
        self.call("Edit", arguments, output, toolUseResult=details)

    def missed_edit(self, path: str, old: str, new: str) -> None:
        arguments = {"file_path": f"{self.cwd}/{path}", "old_string": old, "new_string": new}
        error = f"String to replace not found in file.\nString: {old}"
        self.call("Edit", arguments, f"<tool_use_error>{error}</tool_use_error>", failed=True)

    def todos(self, items: list[str], done: int) -> None:
        states = ["completed"] * done + ["in_progress"] + ["pending"] * len(items)
        todos = [{"content": a, "status": b} for a, b in zip(items, states, strict=False)]
        self.call("TodoWrite", {"todos": todos}, "Todos have been modified successfully.")

    def ask(self, question: str, header: str, options: dict[str, str], seconds: float) -> None:
        """The user picks the first option."""
        choices = [{"label": label, "description": text} for label, text in options.items()]
        questions = [{"question": question, "header": header, "options": choices}]
        answer = choices[0]["label"]
        self.call(
            "AskUserQuestion",
            {"questions": questions},
            f'User has answered your questions: "{question}"="{answer}".',
            seconds,
            toolUseResult={"answers": {question: answer}},
        )

    def propose(self, plan: str, seconds: float) -> None:
        output = "User has approved your plan. You can now start coding."
        self.call("ExitPlanMode", {"plan": block(plan)}, output, seconds)
        self.mode("acceptEdits")
