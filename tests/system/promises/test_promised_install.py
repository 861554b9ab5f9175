"""The files of an install, and the symbols of its libraries."""

import json
import re
from collections import defaultdict

from promise import Promises

# Only the install's own parts use these.
PRIVATE_FILES = re.compile(
    r"detail/|lib/extrae/|libextrae_(mpi|preload)|Extrae(Targets|Fortran)|GnuCross|nf-extrae|gasp/(?!upcalls\.upc)"
)
PRIVATE_SYMBOLS = re.compile(r"Java_io_extraesdk_|JNI_On|extrae_io_mark_internals")
# What a file needs to be built, as `extrae info` names it. One of the features is enough.
NEEDS = {
    r"cuda": {"cuda"},
    r"mpitrace.*\.so|-mpi\.so": {"mpi-openmpi", "mpi-mpich"},
    r"openmp|lib(omp|ompi)trace": {"OpenMP"},
    r"java|extraej": {"java"},
    r"agent": {"java-agent"},
    r"share/(man|bash|zsh)": {"manual"},
}
TYPES = "[su]?char|u?short|u?int(?:8|16|32|64)?|u?long(?:long)?|(?:long)?double|float|complex[df]|ptrdiff|size"
PARTS = re.compile(
    rf"(Java_\w+Wrapper_|shmem_|mpi_|pthread_|extrae_|[a-z]+trace_|[A-Z][A-Za-z]+_)?(ctx_)?((?:{TYPES})_)?(.+?)(_f08_|_f08ts_|__|_|)"
)


def expand(word):
    choice = re.search(r"\{(.*?)\}", word)
    if not choice:
        return [word]
    return [name for each in choice[1].split(",") for name in expand(word.replace(choice[0], each, 1))]


def braces(words):
    return "{" + ",".join(sorted(words)) + "}" if len(words) > 1 else next(iter(words))


class Symbols(Promises):
    """Written with the shell's braces, since most names come in families."""

    def entries_in(self, line):
        return [name for word in line.split() for name in expand(word)]

    def words_for(self, entries):
        rows = {PARTS.fullmatch(name).groups("") for name in entries}
        for axis in (4, 1, 2, 0, 3):
            choices = defaultdict(set)
            for row in rows:
                choices[row[:axis], row[axis + 1 :]].add(row[axis])
            rows = {(*before, braces(words), *after) for (before, after), words in choices.items()}
        return sorted("".join(row) for row in rows)


def left_out(sandbox, names):
    """Those that this build lacks a package for."""
    rows = json.loads(sandbox.run("extrae", "info", "--format", "json").stdout)["features"]["rows"]
    off = {row["name"] for row in rows if row["state"] != "on"}
    absent = {name for name in names for pattern, needs in NEEDS.items() if needs <= off and re.search(pattern, name)}
    if absent:
        print("SKIPPED: this build has no", *sorted(absent))
    return absent


def test_installed_files(sandbox, prefix):
    paths = [
        path.relative_to(prefix)
        for name in ("bin", "etc", "include", "lib", "share")
        for path in (prefix / name).rglob("*")
    ]
    files = [path for path in paths if (prefix / path).is_file() and not PRIVATE_FILES.search(str(path))]
    offered = {(str(path.parent), path.name) for path in files if path.parts[:2] != ("share", "doc")}
    promises = Promises("files", "The files of an install that programs and scripts name.", are_words=True)
    absent = left_out(sandbox, ["/".join(pair) for pair in promises.read()])
    promises.hold(offered, implied={tuple(name.rsplit("/", 1)) for name in absent})


def test_exported_symbols(sandbox, prefix):
    def exports(library):
        # Versions, and the absolute symbols that name them, depend on the processor.
        return set(re.findall(r" [^A ] (\w+)", sandbox.run("nm", "-D", "--defined-only", library).stdout))

    own = [prefix / "lib/libextrae.so.1", *prefix.glob("lib/libextrae-*.so"), *prefix.glob("lib/libjavaseqtrace.so")]
    offered = {(path.name, name) for path in own for name in exports(path) if not PRIVATE_SYMBOLS.match(name)}
    runtime = exports(own[0])
    for path in prefix.glob("lib/lib*trace.so"):
        if not path.is_symlink() and path not in own:
            assert runtime <= exports(path), f"{path.name} lacks symbols of the runtime"
            offered |= {(path.name, name) for name in exports(path) - runtime}
    promises = Symbols("symbols", "Exported symbols. Each lib*trace.so also has the runtime's.", are_words=True)
    promises.hold(offered, absent_keys=left_out(sandbox, {library for library, _ in promises.read()}))
