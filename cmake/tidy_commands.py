"""Prints a build's compile_commands.json for clang-tidy, with a command for each source by itself too.

Several checks, and the static analyzer, look only at the file that a command names. Without its folder's other
sources and the precompiled headers, a source that lacks an include is found too.
"""

import json
import re
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[1] / "src"
# Flags that only gcc takes, and its precompiled headers. Compiler warnings are the build's business.
UNWANTED = re.compile(
    r" -(fno-gnu-unique|mgeneral-regs-only|Werror|Wno-restrict|-param=\S*)\b| -include (\"[^\"]*|\S*)cmake_pch\.hxx\"?"
)


def sources_of(file):
    if Path(file).parent.name != "unity":
        return [file]
    return [file, *(str(SOURCES / path) for path in re.findall(r'#include "(.*)"', Path(file).read_text()))]


commands = []
for entry in json.loads(Path(sys.argv[1]).read_text()):
    command = UNWANTED.sub("", entry["command"])
    for source in sources_of(entry["file"]):
        commands.append(entry | {"file": source, "command": command.replace(entry["file"], source)})
json.dump(commands, sys.stdout, indent=1)
