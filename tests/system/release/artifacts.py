"""The files that scripts/release has left."""

import os
import re
from pathlib import Path

from systems import SOURCE

DIST = Path(os.environ.get("TEST_DIST_DIR", SOURCE / "dist"))
VERSION = re.search(r'SDK_VERSION "(.*)"', (SOURCE / "include/extrae/version.h").read_text())[1]
PLATFORMS = ["linux-x86_64", "linux-aarch64", "linux-x86_64-musl", "linux-aarch64-musl"]
PLUGIN = DIST / f"nf-extrae-{VERSION}.zip"


def maven_file(artifact, ending):
    return DIST / f"maven/io/extraesdk/{artifact}/{VERSION}/{artifact}-{VERSION}{ending}"


SDK_JAR = maven_file("extrae-sdk", ".jar")
AGENT_JAR = maven_file("extrae-agent", ".jar")


def tarball(platform):
    return DIST / f"extrae-sdk-{VERSION}-{platform}.tar.gz"


def wheel_tag(platform):
    return ("musllinux_1_2_" if platform.endswith("musl") else "manylinux_2_17_") + platform.split("-")[1]


def wheel(platform):
    [file] = DIST.glob(f"extrae_sdk-{VERSION}-cp310-abi3-*{wheel_tag(platform)}.whl")
    return file
