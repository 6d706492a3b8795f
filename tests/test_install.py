"""The package, installed the ways that users install it, serves the cases from outside the checkout.

No Docker engine is needed: the Dockerfile's commands are read from it and run in a clean virtualenv.
"""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).parent.parent
DOCKERFILE = (ROOT / "docker/Dockerfile").read_text().replace("\\\n", " ")
IMAGE_PORT = "8420"


def instruction(pattern):
    (argument,) = re.findall(rf"^{pattern}$", DOCKERFILE, re.MULTILINE)
    return argument


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=240, **options)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}{done.stderr}"
    return done.stdout


def copy_build_context(target):
    """Copies what .dockerignore lets through: it excludes everything, then names what to keep."""
    target.mkdir()
    for name in re.findall(r"^!(.+)$", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, target / name)
    return target


class Venv:
    """A new virtualenv, and a directory outside the checkout to work in."""

    def __init__(self, home, *, with_pip):
        self.home = home
        self.python = home / "venv/bin/python"
        run(sys.executable, "-m", "venv", home / "venv", *([] if with_pip else ["--without-pip"]))
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        self.env["PATH"] = f"{self.python.parent}{os.pathsep}{os.environ['PATH']}"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = str(probe.getsockname()[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def install_alone(self, requirement):
        """Installs the package only, and borrows its dependencies from the environment of the tests."""
        run(sys.executable, "-m", "pip", "--python", self.python, "install", "--no-deps", requirement)
        self.borrow_dependencies()

    def borrow_dependencies(self):
        (site,) = self.home.glob("venv/lib/*/site-packages")
        # A directory named in a .pth file has its own .pth files ignored, so the checkout stays out of reach.
        (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    @contextmanager
    def serving(self, *command):
        command = [*command, "--port", self.port]
        with subprocess.Popen(command, cwd=self.home, env=self.env) as process:
            try:
                deadline = time.monotonic() + 30
                while not self.is_listening():
                    assert process.poll() is None, f"{command} exited with {process.returncode}"
                    assert time.monotonic() < deadline, f"{command} did not listen within 30 s"
                    time.sleep(0.05)
                yield process
            finally:
                process.kill()

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", int(self.port))) == 0

    def assert_serves_the_cases(self):
        where = "import agui_fixture; print(agui_fixture.__file__)"
        assert run(self.python, "-c", where, cwd=self.home, env=self.env).startswith(str(self.home / "venv"))
        served = {case["id"] for case in httpx.get(f"{self.url}/cases").json()["cases"]}
        assert served == {path.stem for path in (ROOT / "fixtures").rglob("*.yaml")}
        assert "RUN_ERROR" in httpx.post(f"{self.url}/agent-ui-debug-fixture/tool-failure").text
        assert "aguiFixture" in httpx.get(f"{self.url}/observer.js").text


def test_dockerfile_commands_install_start_and_check_health(tmp_path):
    venv = Venv(tmp_path, with_pip=True)
    context = copy_build_context(tmp_path / "context")
    run("sh", "-c", instruction("RUN (pip install .*)"), cwd=context, env=venv.env)
    shutil.rmtree(context)
    start = json.loads(instruction("ENTRYPOINT (.*)")) + json.loads(instruction(r'CMD (\["serve.*)'))
    health = [part.replace(IMAGE_PORT, venv.port) for part in json.loads(instruction("HEALTHCHECK .* CMD (.*)"))]

    with venv.serving(*start) as process:
        run(*health, env=venv.env)
        venv.assert_serves_the_cases()
        process.send_signal(signal.SIGTERM)
        assert process.wait(timeout=10) == 0

    assert subprocess.run(health, env=venv.env, capture_output=True).returncode == 1


def test_wheel_built_from_the_sdist_serves_the_cases(wheel, tmp_path):
    venv = Venv(tmp_path, with_pip=False)
    venv.install_alone(wheel)

    with venv.serving("agui-fixture", "serve"):
        venv.assert_serves_the_cases()


@pytest.mark.skipif(not shutil.which("git"), reason="git is not on PATH")
def test_git_url_install_serves_the_cases(tmp_path):
    # A repository made from the working tree, so that uncommitted changes are tested too.
    repository = copy_build_context(tmp_path / "repository")
    shutil.copy(ROOT / ".gitignore", repository)
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Snapshot"]):
        run(*git, *arguments, env=env)
    venv = Venv(tmp_path, with_pip=False)
    venv.install_alone(f"git+{repository.as_uri()}")

    with venv.serving("agui-fixture", "serve"):
        venv.assert_serves_the_cases()


@pytest.fixture
def compose():
    for tool in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(tool[0]) and subprocess.run([*tool, "version"], capture_output=True).returncode == 0:
            return tool
    pytest.skip("neither `docker compose` nor `docker-compose` is installed")


def test_compose_file_is_valid_and_its_command_starts(compose, tmp_path):
    env = {name: value for name, value in os.environ.items() if name != "AGUI_FIXTURE_PORT"}
    (tmp_path / "frontend.yaml").write_text(
        re.search("```yaml\n(.*?)```", (ROOT / "docs/docker.md").read_text(), re.S)[1]
    )
    files = ("-f", ROOT / "docker/compose.yaml", "-f", tmp_path / "frontend.yaml", "--profile", "check")
    services = json.loads(run(*compose, *files, "config", "--format", "json", env=env))["services"]
    service = services["fixture"]

    assert Path(service["build"]["context"], service["build"]["dockerfile"]).samefile(ROOT / "docker/Dockerfile")
    assert f" AS {services['check']['build']['target']}\n" in DOCKERFILE
    assert list(services["check"]["depends_on"]) == ["frontend"]
    (port,) = service["ports"]
    assert (port["host_ip"], str(port["target"])) == ("127.0.0.1", instruction("EXPOSE (.*)"))

    # The volume becomes a local directory.
    command = [part.replace(service["volumes"][0]["target"], str(tmp_path)) for part in service["command"]]
    venv = Venv(tmp_path, with_pip=False)
    with venv.serving(sys.executable, "-m", "agui_fixture", *command):
        assert httpx.get(f"{venv.url}/health").status_code == 200
