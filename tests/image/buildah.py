"""Builds and runs images with no engine. They stay in a store of their own, since the base is only a stand-in."""

import json
import os
import shutil
import ssl
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
BASE = "docker.io/library/python:3.11-slim"
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"


def run(*command):
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


class Store:
    def __init__(self, folder: Path):
        self.folder = folder
        places = ["--root", folder / "root", "--runroot", folder / "run"]
        self.buildah = ["env", "BUILDAH_ISOLATION=chroot", "buildah", "--storage-driver", "vfs", *places]

    def make_base(self):
        """Debian 12 has Python 3.11. A virtualenv puts `python` and `pip` where the official image has them."""
        tree = self.folder / "debian"
        run("debootstrap", "--variant=minbase", "--include=python3-venv,ca-certificates", "bookworm", tree)
        run("chroot", tree, "/usr/bin/python3", "-m", "venv", "/usr/local")
        # The build may reach its packages through a mirror that only this machine's certificates vouch for.
        shutil.copyfile(ssl.get_default_verify_paths().cafile or CERTIFICATES, f"{tree}{CERTIFICATES}")
        container = run(*self.buildah, "from", "scratch")
        run(*self.buildah, "add", "--quiet", container, tree, "/")
        variables = ["--env", "PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "--env", f"PIP_CERT={CERTIFICATES}"]
        run(*self.buildah, "config", *variables, container)
        run(*self.buildah, "commit", "--quiet", "--rm", container, BASE)

    def build(self, tag, *options):
        # Only Docker's format keeps a health check.
        options = ["--format", "docker", "--pull-never", "--file", ROOT / "docker/Dockerfile", *options]
        run(*self.buildah, "build", *options, "--tag", tag, ROOT)

    def config(self, image):
        return json.loads(run(*self.buildah, "inspect", "--type", "image", image))["Docker"]["config"]

    def runner(self, image, *options):
        """The words that run a command in a new container of the image, as the image's own user."""
        container = run(*self.buildah, "from", "--pull-never", "--cap-drop", "ALL", *options, image)
        return list(map(os.fspath, [*self.buildah, "run", container, "--"]))
