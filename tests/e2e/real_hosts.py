"""Runs the hosts that .ci/run installs in $MEMCORE_TOOLS, with a dummy key and the mock model."""

import json
import os
import signal
import subprocess
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from mock_model import Step

QUIET = {"DISABLE_TELEMETRY": "1", "DISABLE_ERROR_REPORTING": "1", "DISABLE_AUTOUPDATER": "1"}
APPROVALS = ("-y", "--yolo", "--allowedTools", "Bash", "Write", "Agent", "mcp__memcore")
NAMES = (
    *("workbuddy", "codebuddy", "claude", "codex", "gemini", "qwen", "openclaw"),
    *("opencode", "copilot", "kimi"),
)
CONTEXT_SIZE = 100_000  # of the mock model, for the hosts that must be told


def on(*names):
    return pytest.mark.parametrize("host", names, indirect=True)


class Host:
    def __init__(self, name, world, model, installs=True):
        self.name, self.world, self.model = name, world, model
        self.approves_tools = True  # if not, the host's own permission rules decide
        self.tools = Path(os.environ["MEMCORE_TOOLS"])
        self.modules = self.tools / "hosts/node_modules"
        if name in ("gemini", "qwen"):
            settings = (
                {"security": {"auth": {"selectedType": "gemini-api-key"}}}
                if name == "gemini"
                else {"memory": {"enableManagedAutoMemory": False}}
            )
            world.file(
                f"user/.{name}/settings.json",
                settings | {"privacy": {"usageStatisticsEnabled": False}},
            )
        if name == "openclaw":
            provider = {
                "baseUrl": f"{model.url}/v1",
                "apiKey": "dummy",
                "api": "openai-completions",
                "models": [{"id": "mock", "name": "mock"}],
            }
            defaults = {
                "model": {"primary": "mock/mock"},
                "workspace": str(world.app),
                "skipBootstrap": True,
            }
            world.file(
                "user/.openclaw/openclaw.json",
                {
                    "models": {"providers": {"mock": provider}},
                    "agents": {"defaults": defaults},
                    "update": {"checkOnStart": False},
                },
            )
        if name == "opencode":
            provider = {
                "npm": "@ai-sdk/openai-compatible",
                "options": {"baseURL": f"{model.url}/v1", "apiKey": "dummy"},
                "models": {"mock": {"limit": {"context": CONTEXT_SIZE, "output": 1000}}},
            }
            world.file(
                "user/.config/opencode/opencode.json",
                {
                    "provider": {"mock": provider},
                    "model": "mock/mock",
                    "agent": {"title": {"disable": True}},
                },
            )
            # It would fetch this package, under a lock that can delay its next start by a minute.
            world.folder("user/.config/opencode/node_modules")
            lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
            world.file("user/.config/opencode/package-lock.json", lock)
        if installs:
            world.ok("install", name)

    def shell(self, command, **more):
        """The step in which the model runs a command in the agent's shell."""
        tool = {
            "codex": "exec_command",
            "gemini": "run_shell_command",
            "qwen": "run_shell_command",
            "openclaw": "exec",
            "opencode": "bash",
            "copilot": "bash",
        }.get(self.name, "Bash")
        if self.name == "copilot":
            return Step(tool, {"command": command, "description": "Run"}, **more)
        return Step(tool, {"cmd" if self.name == "codex" else "command": command}, **more)

    def read(self, path):
        if self.name == "codex":
            return self.shell(f"sed -n 1,99p {path}")
        tool, path_field = {
            "gemini": ("read_file", "file_path"),
            "qwen": ("read_file", "file_path"),
            "openclaw": ("read", "path"),
            "opencode": ("read", "filePath"),
            "copilot": ("view", "path"),
        }.get(self.name, ("Read", "file_path"))
        return Step(tool, {path_field: str(path)})

    def write(self, path, text="new"):
        if self.name == "codex":
            patch = f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch"
            return self.shell(f"apply_patch <<'EOF'\n{patch}\nEOF")
        tool, path_field, text_field = {
            "gemini": ("write_file", "file_path", "content"),
            "qwen": ("write_file", "file_path", "content"),
            "openclaw": ("write", "path", "content"),
            "opencode": ("write", "filePath", "content"),
            "copilot": ("create", "path", "file_text"),
            "kimi": ("Write", "path", "content"),
        }.get(self.name, ("Write", "file_path", "content"))
        return Step(tool, {path_field: str(path), text_field: text})

    def delegation(self, task):
        """The steps in which the model starts a subagent."""
        if self.name == "codex":
            wait = self.shell("sleep 5")
            return [Step("spawn_agent", {"message": task}, "multi_agent_v1"), wait, wait]
        if self.name == "gemini":
            return [Step("invoke_agent", {"agent_name": "generalist", "prompt": task})]
        tool, kind = {
            "qwen": ("agent", {"subagent_type": "general-purpose"}),
            "opencode": ("task", {"subagent_type": "general"}),
            "copilot": ("task", {"agent_type": "general-purpose", "name": "checker"}),
            "kimi": ("Agent", {}),
        }.get(self.name, ("Agent", {"subagent_type": "general-purpose"}))
        return [Step(tool, {"description": "Check", "prompt": task, **kind})]

    @property
    def resuming(self):
        """The arguments that continue the last conversation in a new process."""
        return {
            "codex": ["--dangerously-bypass-hook-trust", "resume", "--last"],
            "gemini": ["-r", "latest"],
            "copilot": ["--continue"],
        }.get(self.name, ["-c"])

    def _command(self, prompt, more=()):
        arguments, variables = getattr(self, "_" + self.name)(prompt, list(more))
        if not self.approves_tools:
            arguments = [argument for argument in arguments if argument not in APPROVALS]
        environment = {
            "HOME": str(self.world.user),
            "PATH": f"{self.tools}/node/bin:/usr/bin:/bin",
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TMPDIR": os.environ["TMP"],
        }
        return [str(argument) for argument in arguments], environment | QUIET | variables

    def wait_for_a_request_with(self, text, meanwhile=time.sleep):
        deadline = time.monotonic() + 150
        while not (found := [sent for sent in self.sent() if text in sent]):
            assert time.monotonic() < deadline, f"no request held {text!r}"
            meanwhile(0.2)
        return found[-1]

    def sent(self):
        """The requests so far, each as text, without the tool descriptions."""
        return [
            json.dumps(request | {"tools": None}, ensure_ascii=False)
            for request in self.model.requests
        ]

    @contextmanager
    def conversation(self):
        """Several turns in one Claude or CodeBuddy process. Gives a function that is like `ask`."""
        arguments, environment = self._command(
            "", ["--input-format", "stream-json", "--output-format", "stream-json"]
        )
        arguments.remove("")
        options = {
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.DEVNULL,
            "text": True,
        }
        with subprocess.Popen(
            [*arguments, "--verbose"], cwd=self.world.app, env=environment, **options
        ) as process:

            def say(prompt, *script):
                self.model.script, self.model.requests = list(script), []
                message = {"type": "user", "message": {"role": "user", "content": prompt}}
                print(json.dumps(message), file=process.stdin, flush=True)
                next(row for row in map(json.loads, process.stdout) if row.get("type") == "result")
                return self.sent()

            watchdog = threading.Timer(300, process.kill)
            watchdog.start()
            try:
                yield say
            finally:
                watchdog.cancel()
                process.terminate()

    @contextmanager
    def terminal(self, more=()):
        """The host's terminal interface, and a function that reads it for some seconds."""
        import pexpect

        self.model.requests = []
        arguments, environment = self._command("", more)
        program, *options = (argument for argument in arguments if argument not in ("-p", ""))
        environment["TERM"] = "xterm-256color"
        terminal = pexpect.spawn(
            program, options, cwd=self.world.app, env=environment, dimensions=(50, 160), timeout=120
        )
        try:
            yield terminal, lambda seconds: terminal.expect(pexpect.TIMEOUT, timeout=seconds)
        finally:
            if terminal.isalive():  # `close` alone gives a busy machine too little time
                os.killpg(terminal.pid, signal.SIGKILL)
                terminal.wait()
            terminal.close()

    def paste(self, typed, pasted):
        """Type and paste into the host's terminal interface. Returns the request that follows."""
        with self.terminal() as (terminal, read_for):
            terminal.expect("Type your message")
            read_for(3)
            terminal.send(typed)
            read_for(1)
            terminal.send(f"\x1b[200~{pasted}\x1b[201~")
            terminal.expect("Pasted")
            read_for(2)
            terminal.send("\r")
            return self.wait_for_a_request_with("[memcore]", read_for)

    def ask(self, prompt, *script, cwd=None, more=()):
        """The requests of one headless turn."""
        self.model.script, self.model.requests = list(script), []
        arguments, environment = self._command(prompt, more)
        done = subprocess.run(
            arguments,
            cwd=cwd or self.world.app,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=400,
        )
        assert self.model.requests, (done.stdout + done.stderr).decode()[-3000:]
        return self.sent()

    def _codebuddy(self, prompt, more):
        variables = {
            "CODEBUDDY_API_KEY": "dummy",
            "CODEBUDDY_BASE_URL": f"{self.model.url}/v1",
            "CODEBUDDY_SKIP_BUILTIN_MARKETPLACE": "1",
        }
        return [self.modules / ".bin/codebuddy", "-p", prompt, "-y", *more], variables

    def _workbuddy(self, prompt, more):
        arguments, variables = self._codebuddy(prompt, more)
        return arguments, variables | {
            "CODEBUDDY_FORCE_LITE_WB_BUNDLE": "1",
            "CODEBUDDY_CONFIG_DIR": str(self.world.user / ".workbuddy"),
        }

    def _claude(self, prompt, more):
        variables = {
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": self.model.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        program = next(self.modules.glob("@anthropic-ai/claude-code-linux-*/claude"))
        return [
            program,
            "-p",
            prompt,
            *more,
            "--allowedTools",
            "Bash",
            "Write",
            "Agent",
            "mcp__memcore",
        ], variables

    def _codex(self, prompt, more):
        url = f"{self.model.url}/v1"
        provider = f'{{name="mock",base_url="{url}",wire_api="responses",env_key="MOCK_KEY"}}'
        options = [
            'model="mock"',
            'model_provider="mock"',
            f"model_providers.mock={provider}",
            "analytics.enabled=false",
            "check_for_update_on_startup=false",
            "features.plugins=false",
            "features.apps=false",
            "model_auto_compact_token_limit=50000",
        ]
        flags = [word for option in options for word in ("-c", option)]
        trust = more or ["--dangerously-bypass-hook-trust"]
        return [
            self.codex,
            "exec",
            "--skip-git-repo-check",
            "-s",
            "danger-full-access",
            *flags,
            *trust,
            prompt,
        ], {"MOCK_KEY": "dummy"}

    @property
    def codex(self):
        return next(self.modules.glob("@openai/codex-linux-*/vendor/*/bin/codex"))

    def _gemini(self, prompt, more):
        variables = {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }
        return [
            self.modules / ".bin/gemini",
            "-m",
            "gemini-2.5-flash",
            "--yolo",
            "-p",
            prompt,
            *more,
        ], variables

    def _qwen(self, prompt, more):
        variables = {
            "OPENAI_API_KEY": "dummy",
            "OPENAI_BASE_URL": f"{self.model.url}/v1",
            "OPENAI_MODEL": "mock",
        }
        return [
            self.modules / ".bin/qwen",
            "--auth-type",
            "openai",
            "--yolo",
            "-p",
            prompt,
            *more,
        ], variables

    def _openclaw(self, prompt, more):
        return [
            self.modules / ".bin/openclaw",
            "agent",
            "--local",
            "--session-id",
            "s1",
            "-m",
            prompt,
            *more,
        ], {}

    def _opencode(self, prompt, more):
        switched_off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        variables = {f"OPENCODE_DISABLE_{name}": "1" for name in switched_off}
        variables["npm_config_offline"] = "true"
        program = min(self.modules.glob("opencode-linux-*/bin/opencode"))
        return [program, "run", "--auto", *more, prompt], variables

    def _copilot(self, prompt, more):
        variables = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "mock",
            "COPILOT_PROVIDER_BASE_URL": f"{self.model.url}/v1",
            "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": str(CONTEXT_SIZE),
            "XDG_CACHE_HOME": str(self.tools / "hosts/cache"),  # it unpacks 235 MB there
        }
        program = next(self.modules.glob("@github/copilot-linux-*/copilot"))
        return [program, "-p", prompt, "--allow-all", *more], variables

    def _kimi(self, prompt, more):
        variables = {
            "KIMI_DISABLE_TELEMETRY": "1",
            "KIMI_CODE_NO_AUTO_UPDATE": "1",
            "KIMI_MODEL_NAME": "mock",
            "KIMI_MODEL_API_KEY": "dummy",
            "KIMI_MODEL_BASE_URL": f"{self.model.url}/v1",
            "KIMI_MODEL_PROVIDER_TYPE": "openai",
            "KIMI_MODEL_MAX_CONTEXT_SIZE": str(CONTEXT_SIZE),
        }
        return [self.modules / ".bin/kimi", "-p", prompt, *more], variables
