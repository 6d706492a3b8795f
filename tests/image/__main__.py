"""`make image`: builds docker/Dockerfile's two images with buildah, and runs them."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.image.buildah import Store

if os.geteuid() or not all(map(shutil.which, ("buildah", "debootstrap", "ip", "unshare"))):
    sys.exit("Run this as root, after: apt-get install buildah debootstrap iproute2")
with tempfile.TemporaryDirectory(prefix="agui-fixture-image-") as folder:
    os.chmod(folder, 0o755)
    store = Store(Path(folder))
    store.make_base()
    store.build("server")
    store.build("browser", "--target", "browser")
    sys.exit(subprocess.run(["unshare", "--net", sys.executable, "-m", "tests.image.trying", folder]).returncode)
