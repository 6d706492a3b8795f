"""`agui-fixture init`."""

import json
import shlex
from argparse import ArgumentParser, Namespace
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

from agui_fixture.cli.options import check_app_url
from agui_fixture.errors import FixtureError
from agui_fixture.text import command_line, printable

SCHEMA_FILE = "agui-fixture.schema.json"
WORKFLOW_FILE = ".github/workflows/agui-fixture.yml"
SOURCE_VARIABLE = "AGUI_FIXTURE_SOURCE"
INSTALLS = {
    "pnpm-lock.yaml": ("corepack enable && pnpm install --frozen-lockfile", "pnpm run dev"),
    "yarn.lock": ("corepack enable && yarn install", "yarn run dev"),
    "package-lock.json": ("npm ci", "npm run dev"),
}

SETTINGS = f"""\
# yaml-language-server: $schema=./{SCHEMA_FILE}
version: 1

# Folders of your own cases.
# cases: [agent-cases]

# Cases and suites that are not played. The report shows the reason.
# skip:
#   - {{case: approval-required, reason: Our agent never asks for approval.}}
"""

WORKFLOW = """\
name: agui-fixture
on: pull_request
permissions:
  contents: read
jobs:
  agent-ui:
    runs-on: ubuntu-latest
    defaults:
      run:
        working-directory: {folder}
    env:
      APP_URL: {url}
      {variable}: {source}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: {{node-version: 24}}
      - uses: actions/setup-python@v7
        with: {{python-version: "3.11"}}
      - name: Install
        run: |
          pip install "agui-fixture[browser] @ ${{{variable}:?set this repository variable}}"
          python -m playwright install --with-deps chromium
          {install}
      - name: Start the app
        run: |
          if curl -s -o /dev/null "$APP_URL"; then echo "Something else answers at $APP_URL."; exit 1; fi
          sh -c {start} > app.log 2>&1 &
          curl -sS -o /dev/null --retry 120 --retry-connrefused --retry-delay 1 "$APP_URL" || {{ cat app.log; exit 1; }}
      - name: Check
        run: agui-fixture check "$APP_URL" --format markdown --report agui-fixture-report >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: agui-fixture-report
          path: {report}
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "app",
        nargs="?",
        default="http://localhost:3000",
        metavar="URL",
        help="your app's page (default: http://localhost:3000)",
    )
    parser.add_argument("--start", metavar="COMMAND", help="starts the app in CI (default: its `dev` script)")
    parser.epilog = "Run it in your app's folder. Settings or a CI job that are already there are kept."


def run(args: Namespace) -> int:
    from agui_fixture.cases.catalogue import SETTINGS_FILE
    from agui_fixture.cli.settings import settings_schema

    check_app_url(args.app)
    if "@" in args.app.split("/")[2]:
        raise FixtureError("The URL has a login in it, and would be committed with the CI job. Leave the login out.")
    if not (args.start or "").isprintable():
        raise FixtureError("--start is one line. Join commands with &&.")
    here, source = Path.cwd(), _source()
    root = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    up = Path(*[".."] * len(here.relative_to(root).parts))
    _write(Path(SETTINGS_FILE), SETTINGS)
    _write(Path(SCHEMA_FILE), json.dumps(settings_schema(), indent=1) + "\n", replace=True)
    _write(up / WORKFLOW_FILE, _workflow(args, here, root, source))
    check = command_line(["agui-fixture", "check", args.app])
    steps = [
        f"Start your app, and run: {check}",
        f"To be green with the findings that it has today, run: {check} --accept",
        "Commit these files, and the baseline if there is one.",
    ]
    if not source:
        steps.append(f"On GitHub, set the repository variable {SOURCE_VARIABLE} to this tool's git+https:// URL.")
    print("\nNext:", *(printable(f"  {number}. {step}") for number, step in enumerate(steps, 1)), sep="\n")
    return 0


def _workflow(args: Namespace, here: Path, root: Path, source: str | None) -> str:
    locks = (name for name in INSTALLS if (here / name).exists() or (root / name).exists())
    install, start = INSTALLS.get(next(locks, ""), ("npm install", "npm run dev"))
    folder = here.relative_to(root)
    values = {
        "url": args.app,
        "source": source or f"${{{{ vars.{SOURCE_VARIABLE} }}}}",
        "folder": folder.as_posix(),
        "report": (folder / "agui-fixture-report").as_posix(),
    }
    # A JSON string is a YAML string. The job's shell is POSIX, whatever this machine's is.
    quoted = {name: json.dumps(value) for name, value in values.items()}
    return WORKFLOW.format(**quoted, variable=SOURCE_VARIABLE, install=install, start=shlex.quote(args.start or start))


def _source() -> str | None:
    """The commit that this copy was installed from. The package is not on PyPI, where anyone could take its name."""
    origin = json.loads(distribution("agui-fixture").read_text("direct_url.json") or "{}")
    parts = urlsplit(origin.get("url", ""))
    if "vcs_info" not in origin or parts.scheme != "https" or "@" in parts.netloc:
        return None
    return f"{origin['vcs_info']['vcs']}+{origin['url']}@{origin['vcs_info']['commit_id']}"


def _write(path: Path, text: str, replace: bool = False) -> None:
    if path.exists() and not replace:
        print(f"Kept  {path}")
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(errors="surrogateescape"))
    except OSError as error:
        raise FixtureError(f"Cannot write {path}: {error.strerror}.") from None
    print(f"Wrote {path}")
