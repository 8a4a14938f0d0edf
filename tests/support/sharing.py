"""A session with something of every kind to leak, and ways to look inside what is shared."""

import base64
import json

from tests.render.session.pages import PNG
from tests.support.logs import ClaudeLog
from tests.support.site_text import find_text

PASSWORD = "correct horse battery"
WITH_PASSWORD = {"AGENTSITE_PASSWORD": PASSWORD}
SECRET = "tr0ubadorquay91"
IMAGE = {
    "type": "image",
    "source": {"type": "base64", "media_type": "image/png", "data": base64.b64encode(PNG).decode()},
}


def delegate(log, agent_id, task, instruction, finding):
    """Add a call that starts a subagent, and return the subagent's log."""
    log.call("Task", {"description": task, "prompt": instruction, "subagent_type": "Explore"})
    child = log.subagent(agent_id).prompt(instruction).shell("ls", finding).reply("Looked around.")
    log.now = child.now
    log.result("Looked around.", toolUseResult={"agentId": agent_id})
    return child


def write_story(home, name="story"):
    """Three turns. Each made-up word is in one place, so that a test can tell what was kept."""
    log = ClaudeLog(name, cwd="/Users/marisol/shop")
    log.prompt([{"type": "text", "text": "Fix the firstprompt checkout"}, IMAGE])
    log.assistant([{"type": "thinking", "thinking": "Hmm, firstthought."}])
    log.shell("cat .env", f"firstoutput\nDB_PASSWORD={SECRET}\nowner: marisol, m.vega@corp.test")
    log.reply("Here is the firstreply.")
    log.prompt("Now the secondprompt please")
    child = delegate(log, "a1b2c3d4", "Survey subtitle", "Do the subinstruction", "subfinding")
    edit = {"file_path": "/Users/marisol/shop/pay.py", "old_string": "x = 1", "new_string": "x = 2"}
    log.call("Edit", edit).result("ok").call("Read", {"file_path": "/tmp/a.png"}).result([IMAGE])
    log.reply("Here is the secondreply.")
    log.turn("Last, the thirdprompt please", "Here is the thirdreply.")
    child.write(home)
    log.write(home)
    return log


def words_in(folder, words):
    """Which of these words the folder's files hold, however they are encoded."""
    return set(find_text(folder, words.split()))


def curate(home, field, key, value):
    edit = {"field": field, "session": key, "at": 1, "value": value}
    path = home.work / "agentsite-curation.json"
    path.write_text(json.dumps({"format": "agentsite-curation", "version": 1, "edits": [edit]}))
    home.run("import", path)
    path.unlink()
