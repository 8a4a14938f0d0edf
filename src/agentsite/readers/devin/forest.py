"""Sorts the nodes of a Devin session, which form many trees.

Each new context is a tree that repeats the messages it keeps. A subagent, and the request that
writes a summary, have trees of their own among them.
"""

from collections import defaultdict
from typing import NamedTuple

from agentsite.readers.common.database import rows_of
from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.values import integer, parsed, table, text


class Aside(NamedTuple):
    """Whose a tree is. The summariser has no id."""

    agent_id: str = ""
    call_id: str = ""


def extensions_of(message: Record) -> Record:
    return table(table(message.get("metadata")).get("extensions"))


def summarised_node(row: Record) -> int | None:
    return integer(table(parsed(row.get("metadata"))).get("summarized_from"))


def asides(rows: Stream, main_node: int | None) -> dict[str, Aside]:
    """By id, the messages that are not in the user's own conversation."""
    roots: dict[int | None, int | None] = {}
    messages: dict[int | None, set[str]] = defaultdict(set)
    # A node in each such tree, and one in the conversation that it left.
    found = [
        (Aside(text(row.get("agent_id"))), integer(row.get("chain_node_id")), main_node)
        for row in rows_of(rows, "subagent_heads")
    ]
    for row in rows_of(rows, "message_nodes"):
        node, message = integer(row.get("node_id")), table(parsed(row.get("chat_message")))
        parent = integer(row.get("parent_node_id"))
        roots[node] = node if parent is None else roots.get(parent, node)
        messages[roots[node]].add(text(message.get("message_id")))
        extensions = extensions_of(message)
        if agent_id := text(extensions.get("subagent/agent_id")):
            subagent = Aside(agent_id, text(message.get("tool_call_id")))
            found.append((subagent, integer(extensions.get("subagent/chain_node_id")), node))
        elif message.get("role") == "assistant" and (source := summarised_node(row)) is not None:
            found.append((Aside(), node, source))
    return {
        message_id: aside
        for aside, inside, outside in found
        for message_id in messages[roots.get(inside)] - messages[roots.get(outside)]
        if message_id
    }
