"""Sessions for tests that need no log, and unredacted sessions read from logs."""

from agentsite.model import Session, Spool, session_key
from agentsite.readers import all_readers
from agentsite.readers.common.files import files_under
from agentsite.readers.common.finish import Origin, finish_family
from agentsite.readers.common.projects import place_of
from agentsite.readers.common.reader import Family


def make_session(steps=(), **fields):
    step_list = Spool().new_list()
    for step in steps:
        step_list.append(step)
    fields = {"id": "one", "agent": "claude", "agent_label": "Claude Code"} | fields
    fields.setdefault("key", session_key(fields["agent"], fields["id"]))
    return Session(steps=step_list, **fields)


def read_families(home):
    for reader in all_readers().values():
        paths = [
            p
            for root in reader.roots(home, {})
            for p in files_under(root, print)
            if reader.is_log(p)
        ]
        groups = []
        for source in reader.gather(paths):
            for capture in reader.capture(source):
                ties, members = set(reader.link(capture).ties), [capture]
                for group in [g for g in groups if g[0] & ties]:
                    groups.remove(group)
                    ties |= group[0]
                    members = group[1] + members
                groups.append((ties, members))
        for _, captures in groups:
            origins = {
                c.head.key: Origin(place_of(c.head.cwd, c.head.remote_name, None, {}))
                for c in captures
            }
            if family := finish_family(reader.read(Family(captures, {}, Spool())), origins, ()):
                yield family
