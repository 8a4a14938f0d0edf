"""Finds the tool calls that a model wrote as XML-like tags in its reply. Nothing is escaped."""

import re
from collections.abc import Iterator

from agentsite.readers.common.reader import Record

_TOOLS = """
    execute_command read_file write_to_file replace_in_file apply_diff apply_patch insert_content
    search_and_replace edit_file delete_file search_files list_files list_code_definition_names
    codebase_search browser_action use_mcp_tool access_mcp_resource load_mcp_documentation
    ask_followup_question attempt_completion plan_mode_respond plan_mode_response act_mode_respond
    new_task switch_mode fetch_instructions update_todo_list run_slash_command generate_image
    web_fetch web_search use_skill use_subagents condense summarize_task new_rule report_bug
"""
_OPENING = re.compile(f"<(thinking|think|{'|'.join(_TOOLS.split())})>")
_PARAMETER = re.compile(r"<([a-z_0-9]{1,40})>")
# These hold files, which may hold the very tag that closes them.
_FILE_PARAMETERS = ("content", "diff")


def pieces(reply: str) -> Iterator[tuple[str, str]]:
    """Each tag's name and what is inside it. Text between tags has no name."""
    position = 0
    unclosed: set[str] = set()
    for opening in _OPENING.finditer(reply):
        name = opening[1]
        if opening.start() < position or name in unclosed:
            continue
        end = reply.find(f"</{name}>", opening.end())
        if end < 0:
            unclosed.add(name)
            continue
        yield "", reply[position : opening.start()]
        yield name, reply[opening.end() : end]
        position = end + len(name) + 3
    yield "", reply[position:]


def parameters(inside: str) -> Record:
    """Text outside any parameter is kept as `input`."""
    found: Record = {}
    position = 0
    while opening := _PARAMETER.search(inside, position):
        name, closing = opening[1], f"</{opening[1]}>"
        find = inside.rfind if name in _FILE_PARAMETERS else inside.find
        if (end := find(closing, opening.end())) < 0:
            break
        value = inside[opening.end() : end].strip("\n")
        found[name] = f"{found[name]}\n{value}" if name in found else value
        position = end + len(closing)
    rest = inside[position:].strip()
    return found | {"input": rest} if rest else found


def inside_all(markup: str, name: str) -> list[str]:
    return [part.partition(f"</{name}>")[0].strip("\n") for part in markup.split(f"<{name}>")[1:]]
