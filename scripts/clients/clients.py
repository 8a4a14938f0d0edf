"""How each client is installed, pointed at the scripted server, kept quiet and started."""

import json
import platform
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from scripts.clients.story import COMMAND, ERRAND, NEW_LINE, NOTES, OLD_LINE, REPORT


@dataclass(frozen=True)
class Client:
    """In any text, `$URL` is the server, `$PROJECT` the working folder and `$ID` the session."""

    agent: str
    package: str
    # Below the folder that it is installed in.
    program: str
    # The arguments for each way to start a turn. `$RESUME` is those of agentsite's resume command.
    starts: Mapping[str, str]
    # The name and input of the client's tool for each move. Without a name, the input is said.
    tools: Mapping[str, tuple[str, Any]]
    # What it writes, as globs below the home folder.
    logs: tuple[str, ...]
    settings: Mapping[str, str] = field(default_factory=dict)
    environment: Mapping[str, str] = field(default_factory=dict)
    registry: str = "npm"
    # The arguments that print a session as one document.
    export: str = ""
    resumes_in_place: bool = True
    logs_cache: bool = True
    # Without these, its output leaves out reasoning, or its tokens are one total for a session.
    logs_reasoning: bool = True
    logs_requests: bool = True


def _patch(body: str) -> tuple[str, str]:
    return "apply_patch", f"*** Begin Patch\n{body}*** End Patch\n"


def _block(path: str, old: str, new: str) -> tuple[str, str]:
    return "", f"{path}\n```\n<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n```"


_PROCESSOR = "arm64" if platform.machine() == "aarch64" else "x64"
_APP, _NOTES = "$PROJECT/app.py", "$PROJECT/NOTES.md"
_REPLACEMENT = {"file_path": _APP, "old_string": OLD_LINE, "new_string": NEW_LINE}
_TASK = {"description": "Count lines", "prompt": ERRAND}
_GEMINI_TOOLS = {
    "shell": ("run_shell_command", {"command": COMMAND}),
    "read": ("read_file", {"file_path": _APP}),
    "write": ("write_file", {"file_path": _NOTES, "content": NOTES}),
}
_GEMINI_QUIET = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
}

CODEX = Client(
    agent="codex",
    package="@openai/codex",
    program="node_modules/.bin/codex",
    starts={
        "new": "exec $PROMPT",
        "resume": "exec $RESUME $PROMPT",
        "fork": "exec fork $ID $PROMPT",
    },
    tools={
        "shell": ("exec_command", {"cmd": COMMAND}),
        "edit": _patch(f"*** Update File: app.py\n@@\n-{OLD_LINE}\n+{NEW_LINE}\n"),
        "write": _patch(f"*** Add File: NOTES.md\n+{NOTES}"),
    },
    logs=(".codex/sessions/**/*.jsonl",),
    settings={
        ".codex/config.toml": """
            model = "gpt-5.5"
            model_provider = "scripted"
            check_for_update_on_startup = false
            sandbox_mode = "workspace-write"
            analytics.enabled = false
            feedback.enabled = false
            features = { plugins = false, apps = false }
            model_providers.scripted = { name = "scripted", base_url = "$URL/v1" }
        """
    },
)

GEMINI = Client(
    agent="gemini",
    package="@google/gemini-cli",
    program="node_modules/.bin/gemini",
    starts={"new": "--yolo -p $PROMPT", "resume": "$RESUME --yolo -p $PROMPT"},
    tools=_GEMINI_TOOLS
    | {
        "edit": ("replace", _REPLACEMENT | {"instruction": "Fix the name."}),
        "subagent": ("invoke_agent", {"agent_name": "generalist", "prompt": ERRAND}),
        "report": ("complete_task", {"result": {"response": REPORT}}),
    },
    logs=(".gemini/tmp/*/chats/**/*.jsonl", ".gemini/tmp/*/.project_root"),
    settings={
        ".gemini/settings.json": json.dumps(
            _GEMINI_QUIET
            | {
                "security": {"auth": {"selectedType": "gemini-api-key"}},
                "model": {"name": "gemini-2.5-pro"},
                "tools": {"useRipgrep": False},
            }
        )
    },
    environment={
        "GEMINI_API_KEY": "none",
        "GOOGLE_GEMINI_BASE_URL": "$URL",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    },
)

QWEN = Client(
    agent="qwen",
    package="@qwen-code/qwen-code",
    program="node_modules/.bin/qwen",
    starts={
        "new": "--yolo -p $PROMPT",
        "resume": "$RESUME --yolo -p $PROMPT",
        "fork": "$RESUME --fork-session --yolo -p $PROMPT",
    },
    tools=_GEMINI_TOOLS
    | {
        "edit": ("edit", _REPLACEMENT),
        "subagent": (
            "agent",
            _TASK | {"subagent_type": "general-purpose", "run_in_background": False},
        ),
    },
    logs=(".qwen/projects/*/chats/*.jsonl", ".qwen/projects/*/subagents/*/*.json*"),
    settings={
        ".qwen/settings.json": json.dumps(
            _GEMINI_QUIET
            | {
                "security": {"auth": {"selectedType": "openai"}},
                "memory": {"enableManagedAutoMemory": False, "enableManagedAutoDream": False},
            }
        )
    },
    environment={
        "OPENAI_API_KEY": "none",
        "OPENAI_BASE_URL": "$URL/v1",
        "OPENAI_MODEL": "qwen3-coder-plus",
    },
)

PI = Client(
    agent="pi",
    package="@earendil-works/pi-coding-agent",
    program="node_modules/.bin/pi",
    starts={"new": "-p $PROMPT", "resume": "$RESUME -p $PROMPT", "fork": "--fork $ID -p $PROMPT"},
    tools={
        "shell": ("bash", {"command": COMMAND}),
        "read": ("read", {"path": "app.py"}),
        "edit": ("edit", {"path": "app.py", "edits": [{"oldText": OLD_LINE, "newText": NEW_LINE}]}),
        "write": ("write", {"path": "NOTES.md", "content": NOTES}),
    },
    logs=(".pi/agent/sessions/*/*.jsonl",),
    settings={
        ".pi/agent/settings.json": json.dumps(
            {"defaultProvider": "scripted", "defaultModel": "gpt-5.5"}
        ),
        ".pi/agent/models.json": json.dumps(
            {
                "providers": {
                    "scripted": {
                        "baseUrl": "$URL/v1",
                        "api": "openai-completions",
                        "apiKey": "none",
                        "models": [{"id": "gpt-5.5"}],
                    }
                }
            }
        ),
    },
    environment={"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1"},
)

_OPENCODE_FETCHES = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
_OPENCODE_SETTINGS = json.dumps(
    {
        "autoupdate": False,
        "share": "disabled",
        "model": "scripted/claude-sonnet-4-5",
        "enabled_providers": ["scripted"],
        "provider": {
            "scripted": {
                "npm": "@ai-sdk/openai-compatible",
                "options": {"baseURL": "$URL/v1", "apiKey": "none"},
                "models": {"claude-sonnet-4-5": {}},
            }
        },
    }
)
OPENCODE = Client(
    agent="opencode",
    package="opencode-ai",
    program="node_modules/opencode-linux-*/bin/opencode",
    starts={
        "new": "run --title 'Fix the crash' $PROMPT",
        "resume": "run $RESUME $PROMPT",
        "fork": "run $RESUME --fork $PROMPT",
    },
    tools={
        "shell": ("bash", {"command": COMMAND, "description": "Run the app"}),
        "read": ("read", {"filePath": _APP}),
        "edit": ("edit", {"filePath": _APP, "oldString": OLD_LINE, "newString": NEW_LINE}),
        "write": ("write", {"filePath": _NOTES, "content": NOTES}),
        "subagent": ("task", _TASK | {"subagent_type": "general"}),
    },
    logs=(".local/share/opencode/opencode*.db",),
    settings={".config/opencode/opencode.json": _OPENCODE_SETTINGS},
    environment={f"OPENCODE_DISABLE_{feature}": "1" for feature in _OPENCODE_FETCHES},
    export="export $ID",
)

KILO = replace(
    OPENCODE,
    agent="kilo",
    # The program itself: its launcher, `@kilocode/cli`, may be published ahead of it.
    package=f"@kilocode/cli-linux-{_PROCESSOR}",
    program="node_modules/@kilocode/cli-linux-*/bin/kilo",
    logs=(".local/share/kilo/kilo*.db",),
    settings={".config/kilo/kilo.json": _OPENCODE_SETTINGS},
    environment={
        "KILO_TELEMETRY_LEVEL": "off",
        "KILO_NO_DAEMON": "1",
        **{
            f"KILO_DISABLE_{feature}": "1"
            for feature in (*_OPENCODE_FETCHES, "PRESENCE", "SESSION_INGEST", "SHARE")
        },
    },
)

AIDER = Client(
    agent="aider",
    package="aider-chat",
    registry="pypi",
    resumes_in_place=False,
    # It shows only the counts that Anthropic and DeepSeek give.
    logs_cache=False,
    program="bin/aider",
    starts={
        "new": "--message $PROMPT app.py",
        "resume": "$RESUME --message $PROMPT",
    },
    tools={
        "edit": _block("app.py", f"{OLD_LINE}\n", f"{NEW_LINE}\n"),
        "failing edit": _block("app.py", "print(sum)\n", f"{NEW_LINE}\n"),
        "write": _block("NOTES.md", "", NOTES),
    },
    logs=("demo/.aider.chat.history.md", "demo/.aider.input.history"),
    settings={
        ".aider.conf.yml": json.dumps(
            {"model": "openai/gpt-5.5", "edit-format": "diff", "map-tokens": 0, "yes-always": True}
            | dict.fromkeys(("analytics", "check-update", "show-release-notes", "stream"), False)
            | dict.fromkeys(("show-model-warnings", "auto-commits", "auto-lint", "pretty"), False)
        ),
        # Without this it would fetch a price list.
        ".aider.model.metadata.json": json.dumps(
            {
                "openai/gpt-5.5": {
                    "max_input_tokens": 200_000,
                    "input_cost_per_token": 5e-6,
                    "output_cost_per_token": 3e-5,
                    "litellm_provider": "openai",
                    "mode": "chat",
                }
            }
        ),
    },
    environment={
        "OPENAI_API_KEY": "none",
        "OPENAI_API_BASE": "$URL/v1",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    },
)

_CLINE_PROVIDER = {"provider": "openai-compatible", "apiKey": "none", "model": "scripted"}
CLINE = Client(
    agent="cline",
    package=f"@cline/cli-linux-{_PROCESSOR}",
    program="node_modules/@cline/cli-linux-*/bin/cline",
    # It resumes only at a terminal.
    resumes_in_place=False,
    logs_reasoning=False,
    starts={"new": "--act $PROMPT", "resume": "--act $PROMPT"},
    tools={
        "shell": ("run_commands", {"commands": [COMMAND]}),
        "read": ("read_files", {"files": [{"path": _APP}]}),
        "edit": ("editor", {"path": _APP, "old_text": OLD_LINE, "new_text": NEW_LINE}),
        "write": ("editor", {"path": _NOTES, "new_text": NOTES}),
        "subagent": ("spawn_agent", {"systemPrompt": "Be brief.", "task": ERRAND}),
    },
    logs=(".cline/data/sessions/*/*.json",),
    settings={
        ".cline/data/settings/global-settings.json": '{"telemetryOptOut": true}',
        ".cline/data/settings/providers.json": json.dumps(
            {
                "version": 1,
                "lastUsedProvider": "openai-compatible",
                "providers": {
                    "openai-compatible": {
                        "settings": _CLINE_PROVIDER | {"baseUrl": "$URL/v1"},
                        "updatedAt": "2027-01-01T00:00:00.000Z",
                        "tokenSource": "manual",
                    }
                },
            }
        ),
    },
    environment={"CLINE_NO_AUTO_UPDATE": "1", "CLINE_SESSION_BACKEND_MODE": "local"},
)

_HERMES_MODEL = {"provider": "custom", "default": "scripted", "context_length": 200_000}
HERMES = Client(
    agent="hermes",
    package="hermes-agent",
    registry="pypi",
    program="bin/hermes",
    logs_requests=False,
    starts={
        "new": "--profile demo chat --yolo -Q -q $PROMPT",
        "resume": "--profile demo chat $RESUME --yolo -Q -q $PROMPT",
    },
    # Its subagents run in the background, where the order of their requests is not known.
    tools={
        "shell": ("terminal", {"command": COMMAND}),
        "read": ("read_file", {"path": _APP}),
        "edit": ("patch", {"path": _APP, "old_string": OLD_LINE, "new_string": NEW_LINE}),
        "write": ("write_file", {"path": _NOTES, "content": NOTES}),
    },
    logs=(".hermes/profiles/demo/state.db",),
    settings={
        ".hermes/profiles/demo/config.yaml": json.dumps(
            {
                "model": _HERMES_MODEL | {"base_url": "$URL/v1", "api_key": "none"},
                "agent": {"verify_on_stop": False},
                "auxiliary": {"title_generation": {"enabled": False}},
                "security": {"tirith_enabled": False, "allow_lazy_installs": False},
            }
        )
    },
)

CLIENTS = {
    client.agent: client
    for client in (CODEX, GEMINI, OPENCODE, KILO, PI, QWEN, AIDER, CLINE, HERMES)
}
