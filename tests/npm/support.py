"""A new project outside the checkout that installs the npm package. The tests and the benchmark share it."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.frontends.support import HERE, LOOPBACK_ONLY, NO_TELEMETRY

ROOT = Path(__file__).parents[2]
SPECS = Path(__file__).parent / "specs"
# Nothing may be fetched: a missing package must not be looked for in a registry.
NPM = {"npm_config_offline": "true", "npm_config_audit": "false", "npm_config_update_notifier": "false"}
THIS_PYTHON = {"AGUI_FIXTURE_BIN": str(Path(sys.executable).with_name("agui-fixture")), "PYTHONPATH": str(ROOT / "app")}


class Project:
    def __init__(self, home, env=None):
        """Its own `node_modules` holds only what it installs. The test runners and React are one folder up."""
        self.folder = home / "app"
        self.folder.mkdir()
        (home / "node_modules").symlink_to(HERE / "node_modules")
        self.write("package.json", '{"name": "app", "private": true}')
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("AGUI_", "GIT_"))}
        self.env = (env or inherited | THIS_PYTHON) | NPM | NO_TELEMETRY | {"NO_COLOR": "1", "TMPDIR": str(home)}

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def shell(self, script, **env):
        options = {"cwd": self.folder, "env": self.env | env, "stdin": subprocess.DEVNULL, "timeout": 400}
        done = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, **options)
        done.output = done.stdout + done.stderr
        return done

    def succeeds(self, script, **env):
        done = self.shell(script, **env)
        assert done.returncode == 0, done.output
        return done.stdout

    def install_packed(self):
        self.succeeds(f'npm install --save-dev "./$(npm pack --silent "{ROOT / "js"}")"')
        return self

    def configure_playwright(self, chromium, **use):
        use["launchOptions"] = {"executablePath": chromium, "args": [LOOPBACK_ONLY]}
        config = {"testDir": "tests", "timeout": 120_000, "expect": {"timeout": 30_000}, "use": use}
        self.write("playwright.config.ts", f"export default {json.dumps(config)};")

    def configure_vitest(self, page="http://localhost/"):
        test = {"server": {"deps": {"inline": ["@copilotkit/react-core"]}}, "testTimeout": 120_000}
        config = {"cacheDir": "cache", "test": test | {"environmentOptions": {"jsdom": {"url": page}}}}
        self.write("vitest.config.mjs", f"export default {json.dumps(config)};")
