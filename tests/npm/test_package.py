"""The package's two manifests, its install from a git URL, and its command."""

import json
import os
import shutil
import tomllib

import pytest

from tests.npm.support import ROOT, Project


def test_the_root_manifest_is_the_packages_own():
    own, root = (json.loads((folder / "package.json").read_text()) for folder in (ROOT / "js", ROOT))
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert own["version"] == version
    for field in ("name", "version", "bin", "exports", "peerDependencies", "peerDependenciesMeta"):
        assert json.dumps(root[field]).replace("js/", "") == json.dumps(own[field])


@pytest.fixture(scope="module")
def project(node, tmp_path_factory):
    """It installs a repository made from the working tree, so that uncommitted changes are tested too."""
    project = Project(home := tmp_path_factory.mktemp("git"))
    shutil.copytree(ROOT / "js", home / "repository/js")
    for name in ("package.json", ".gitignore", "pyproject.toml"):
        shutil.copy(ROOT / name, home / "repository")
    git = "git -C ../repository -c user.name=Test -c user.email=test@example.com"
    project.succeeds(f"{git} init; {git} add .; {git} commit --no-gpg-sign -m Snapshot")
    project.source = f"git+{(home / 'repository').as_uri()}"
    project.succeeds(f"npm install --save-dev {project.source}")
    return project


@pytest.fixture
def no_python(node, tmp_path):
    """An environment whose PATH has Node and nothing of Python's."""
    for name in ("node", "npx", "sh"):
        (tmp_path / name).symlink_to(shutil.which(name))
    return {"AGUI_FIXTURE_BIN": "", "PATH": str(tmp_path)}


def test_a_git_install_has_both_fixtures(project):
    project.write(
        "load.mjs",
        """import { test } from "agui-fixture/playwright";
        import { existsSync } from "node:fs";
        console.log(typeof test, existsSync(new URL(import.meta.resolve("agui-fixture/vitest"))));""",
    )
    assert project.succeeds("node load.mjs") == "function true\n"
    assert not (project.folder / "node_modules/agui-fixture/pyproject.toml").exists()


def test_it_runs_the_command_on_path_with_its_exit_status(project, no_python):
    folder = os.path.dirname(project.env["AGUI_FIXTURE_BIN"])
    env = no_python | {"PATH": f"{no_python['PATH']}{os.pathsep}{folder}"}
    done = project.shell("npx agui-fixture run -- sh -c 'exit 9'", **env)
    assert (done.returncode, "exited with status 9" in done.stderr) == (3, True)


def test_the_variable_may_hold_arguments(project, no_python):
    env = no_python | {"AGUI_FIXTURE_BIN": f"{project.env['AGUI_FIXTURE_BIN']} report"}
    assert "results saved as JSON" in project.succeeds("npx agui-fixture --help", **env)


@pytest.mark.parametrize("named", ["", "npx agui-fixture", "./node_modules/.bin/agui-fixture"])
def test_without_the_command_it_prints_the_line_that_installs_it(project, no_python, named):
    done = project.shell("npx agui-fixture --help", **no_python | {"AGUI_FIXTURE_BIN": named})
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert line.endswith(f'pip install "agui-fixture[browser] @ {project.source}"')
