"""Runs the hosts that .ci/run installs in $MEMCORE_TOOLS, with a dummy key and the mock model."""

import json
import os
import subprocess
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from mock_model import Step

QUIET = {"DISABLE_TELEMETRY": "1", "DISABLE_ERROR_REPORTING": "1", "DISABLE_AUTOUPDATER": "1"}
APPROVALS = ("-y", "--yolo", "--allowedTools", "Bash", "Write", "Agent", "mcp__memcore")
NAMES = ("workbuddy", "codebuddy", "claude", "codex", "gemini", "qwen", "openclaw")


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
        if installs:
            world.ok("install", name)

    def shell(self, command, **more):
        """The step in which the model runs a command in the agent's shell."""
        tool = {
            "codex": "exec_command",
            "gemini": "run_shell_command",
            "qwen": "run_shell_command",
            "openclaw": "exec",
        }.get(self.name, "Bash")
        return Step(tool, {"cmd" if self.name == "codex" else "command": command}, **more)

    def read(self, path):
        if self.name == "codex":
            return self.shell(f"sed -n 1,99p {path}")
        if self.name == "openclaw":
            return Step("read", {"path": str(path)})
        tool = "read_file" if self.name in ("gemini", "qwen") else "Read"
        return Step(tool, {"file_path": str(path)})

    def write(self, path, text="new"):
        if self.name == "codex":
            patch = f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch"
            return self.shell(f"apply_patch <<'EOF'\n{patch}\nEOF")
        if self.name == "openclaw":
            return Step("write", {"path": str(path), "content": text})
        tool = "write_file" if self.name in ("gemini", "qwen") else "Write"
        return Step(tool, {"file_path": str(path), "content": text})

    def delegation(self, task):
        """The steps in which the model starts a subagent."""
        if self.name == "codex":
            wait = self.shell("sleep 5")
            return [Step("spawn_agent", {"message": task}, "multi_agent_v1"), wait, wait]
        if self.name == "gemini":
            return [Step("invoke_agent", {"agent_name": "generalist", "prompt": task})]
        arguments = {"description": "Check", "prompt": task, "subagent_type": "general-purpose"}
        return [Step("agent" if self.name == "qwen" else "Agent", arguments)]

    @property
    def resuming(self):
        """The arguments that continue the last conversation in a new process."""
        return {
            "codex": ["--dangerously-bypass-hook-trust", "resume", "--last"],
            "gemini": ["-r", "latest"],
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

    def paste(self, typed, pasted):
        """Type and paste into the host's terminal interface. Returns the request that follows."""
        import pexpect

        self.model.requests = []
        arguments, environment = self._command("")
        program, *options = (argument for argument in arguments if argument not in ("-p", ""))
        environment["TERM"] = "xterm-256color"
        terminal = pexpect.spawn(
            program, options, cwd=self.world.app, env=environment, dimensions=(50, 160), timeout=120
        )

        def read_for(seconds):
            terminal.expect(pexpect.TIMEOUT, timeout=seconds)

        try:
            terminal.expect("Type your message")
            read_for(3)
            terminal.send(typed)
            read_for(1)
            terminal.send(f"\x1b[200~{pasted}\x1b[201~")
            terminal.expect("Pasted")
            read_for(2)
            terminal.send("\r")
            return self.wait_for_a_request_with("[memcore]", read_for)
        finally:
            terminal.close(force=True)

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
