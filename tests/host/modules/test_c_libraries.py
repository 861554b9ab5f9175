"""The modules beside a C library that lacks newer functions, and in programs of another C library."""

import shutil
from pathlib import Path

import pytest
from threads_support import BUILD, build, starts, traced, values

PROBES = Path(__file__).parent / "newer_functions.c"
NEWER = """pthread_clockjoin_np pthread_cond_clockwait pthread_mutex_clocklock pthread_rwlock_clockrdlock
    pthread_rwlock_clockwrlock sem_clockwait preadv2 preadv64v2 pwritev2 pwritev64v2""".split()  # noqa: SIM905
HEAP_IN_USE = 46000004


@pytest.fixture
def older(sandbox):
    """The start of a command that runs on a copy of this glibc, in which the newer functions have other names."""
    library = Path(sandbox.run("gcc", "-print-file-name=libc.so.6").stdout.strip()).read_bytes()
    for name in (*NEWER, "mallinfo2"):
        library = library.replace(f"{name}\0".encode(), f"{name.upper()}\0".encode())
    (sandbox / "older").mkdir()
    (sandbox / "older/libc.so.6").write_bytes(library)
    return "env", f"LD_LIBRARY_PATH={sandbox / 'older'}"


def test_a_program_finds_the_functions_that_it_finds_untraced(sandbox, older):
    sandbox.run("gcc", "-fPIE", "-pie", PROBES, "-ldl", "-o", "app")
    assert sandbox.run(*older, "./app").stdout == "".join(f"{name} 0 0\n" for name in NEWER)
    assert sandbox.run("./app").stdout == "".join(f"{name} 1 1\n" for name in NEWER)
    for start in (older, ()):
        untraced = sandbox.run(*start, "./app").stdout
        assert traced(sandbox, "pthread,io,heap", *start, "./app").stdout == untraced
    preload = f"LD_PRELOAD={BUILD}/lib/libpttrace.so"
    assert sandbox.run(*older, preload, "./app").stdout == sandbox.run(*older, "./app").stdout


def test_a_function_that_was_found_before_it_was_hidden_fails_cleanly(sandbox, older):
    (sandbox / "early.c").write_text("""
        #include <dlfcn.h>
        void* early;
        __attribute__((constructor)) static void look(void) { early = dlsym(0, "preadv2"); }""")
    sandbox.run("gcc", "-shared", "-fPIC", "early.c", "-o", "early.so")
    main = "extern long (*early)(); int main(void) { CHECK(early && early(0, 0, 0, 0, 0) == -1 && errno == ENOSYS); }"
    build(sandbox, main, "./early.so")
    traced(sandbox, "io", *older, "./app")


@pytest.mark.parametrize(("gigabytes", "is_told"), [(1, True), (5, False)])
def test_heap_sizes_without_mallinfo2_are_true_or_absent(sandbox, older, gigabytes, is_told):
    main = """int main(void) {
        for (int count = 0; count < 8 * GIGABYTES; count++) CHECK(malloc(1 << 27));
        Extrae_init();
        Extrae_event(1, 1);
        Extrae_fini();
    }"""
    build(sandbox, main, f"-DGIGABYTES={gigabytes}")
    sizes = values(traced(sandbox, "counters", *older, "EXTRAE_MEMUSAGE=1", "./app"), HEAP_IN_USE)
    assert (sizes[-1] >> 30 == gigabytes) if is_told else not any(size >> 20 for size in sizes)


@pytest.mark.skipif(not shutil.which("musl-gcc"), reason="there is no musl-gcc (Debian: musl-tools)")
def test_a_program_for_musl_runs_untouched_and_its_children_are_traced(sandbox):
    (sandbox / "guest.c").write_text("""
        #include <stdio.h>
        #include <unistd.h>
        int main(int count, char** words) { puts("musl"); fflush(0); if (count > 1) execv(words[1], words + 1); }""")
    sandbox.run("musl-gcc", "guest.c", "-o", "guest")
    build(sandbox, "int main(void) { fsync(1); }")
    trace = traced(sandbox, "io,heap,pthread,sampling,functions,counters,shmem", "./guest", "./app")
    assert trace.stdout == "musl\n"
    assert starts(trace, 40000004) == [101]
    for option in ("--with=io", "--preload"):
        result = sandbox.run("extrae", "run", option, "-o", "none.prv", "./guest")
        assert result.stdout == "musl\n"
        assert "it is built for musl, and this install for glibc" in result.stderr


@pytest.mark.skipif(not shutil.which("musl-gcc"), reason="there is no musl-gcc (Debian: musl-tools)")
@pytest.mark.skipif(not (BUILD / "lib/libextrae-openmp.so").exists(), reason="the build found no omp-tools.h")
def test_a_program_for_musl_keeps_its_own_libgomp(sandbox):
    (sandbox / "own.c").write_text("int omp_get_max_threads(void) { return 77; }")
    (sandbox / "guest.c").write_text("""
        #include <stdio.h>
        int omp_get_max_threads(void);
        int main(void) { printf("%d", omp_get_max_threads()); }""")
    sandbox.run("musl-gcc", "-shared", "-fPIC", "own.c", "-Wl,-soname,libgomp.so.1", "-o", "libgomp.so.1")
    sandbox.run("musl-gcc", "guest.c", "libgomp.so.1", "-Wl,-rpath,$ORIGIN", "-o", "guest")
    assert sandbox.run("extrae", "run", "--with=openmp", "-o", "none.prv", "/bin/sh", "-c", "./guest").stdout == "77"
