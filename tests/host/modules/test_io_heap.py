"""The io and heap modules."""

import gzip
import sys

import paraver_reader
import pytest
from mpi_jobs import Mpi
from threads_support import BUILD, build, starts, states_at, traced, values, xml
from working_counter import working_counter

IO, DESCRIPTOR, SIZE, KIND, NAME, MOVED = 40000004, 40000010, 40000011, 40000013, 40000059, 40000910
HEAP, REQUESTED, PASSED, RETURNED = 40000040, 40000041, 40000042, 40000043


def names(trace):
    return [trace.labels[NAME, value] for value in starts(trace, NAME)]


@pytest.mark.parametrize("flags", ["-O0", "-O2 -D_FORTIFY_SOURCE=2", "-O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64"])
def test_every_io_call_with_its_parameters(sandbox, flags):
    build(
        sandbox,
        """
        volatile size_t ten = 10;
        volatile int reading = O_RDONLY;
        int main(void) {
          char data[64] = "";
          struct iovec parts[] = {{data, 3}, {data, 4}};
          int waiting, ends[2];
          int file = open("a file", O_RDWR | O_CREAT, 0600);
          CHECK(write(file, data, ten) == 10 && pwrite(file, data, 5, 10) == 5);
          CHECK(writev(file, parts, 2) == 7 && pwritev(file, parts, 2, 17) == 7);
          CHECK(read(file, data, ten) == 7 && pread(file, data, ten, 0) == 10);
          CHECK(readv(file, parts, 2) == 0 && preadv(file, parts, 2, 0) == 7);
          CHECK(close(file) == 0);
          FILE *stream = fopen("a file", "r+");
          CHECK(fread(data, 2, ten, stream) == 10 && fwrite(data, 3, ten, stream) == 10 && fclose(stream) == 0);
          CHECK(pipe(ends) == 0 && ioctl(ends[0], FIONREAD, &waiting) == 0 && waiting == 0);
          CHECK(open("missing", reading) == -1 && errno == ENOENT);
          CHECK(open((char *)ten, reading) == -1 && errno == EFAULT);
          return printf("%d", file) < 0;
        }""",
        *flags.split(),
    )
    trace = traced(sandbox, "io")
    assert starts(trace, IO) == [11, 2, 6, 8, 10, 1, 5, 7, 9, 14, 12, 3, 4, 15, 13, 11, 11]
    assert values(trace, SIZE) == [10, 5, 7, 7, 10, 10, 7, 7, 20, 30]
    assert values(trace, MOVED) == [10, 5, 7, 7, 7, 10, 0, 7, 20, 30]
    assert values(trace, DESCRIPTOR)[:10] == [int(trace.stdout)] * 10
    assert starts(trace, KIND) == [1] * 12 + [3]
    assert names(trace) == ["a file", "a file", "missing"]
    assert states_at(trace, IO, 1) == {12}
    assert (sandbox / "a file").stat().st_mode & 0o777 == 0o600


def test_waits_for_the_disk(sandbox):
    build(
        sandbox,
        """
        #include <sys/mman.h>
        int main(void) {
          FILE *stream = fopen("a file", "w+");
          int file = fileno(stream);
          CHECK(fputs("text", stream) >= 0 && fflush(stream) == 0 && fflush(0) == 0);
          CHECK(fsync(file) == 0 && fdatasync(file) == 0 && sync_file_range(file, 0, 4, SYNC_FILE_RANGE_WRITE) == 0);
          CHECK(msync(mmap(0, 4, PROT_READ, MAP_SHARED, file, 0), 4, MS_SYNC) == 0);
          CHECK(syncfs(-1) == -1 && errno == EBADF);
          sync();
          return printf("%d", file) < 0;
        }""",
    )
    trace = traced(sandbox, "io")
    calls = starts(trace, IO)[1:]
    expected = ["fflush", "fflush", "fsync", "fdatasync", "sync_file_range", "msync", "syncfs", "sync"]
    assert [trace.labels[IO, call] for call in calls] == expected
    assert values(trace, DESCRIPTOR) == [int(trace.stdout)] * 5
    assert set().union(*(states_at(trace, IO, call) for call in calls)) == {12}


def test_bad_pointers_stay_errors(sandbox):
    build(
        sandbox,
        """
        int main(void) {
          void *volatile bad = (void *)8;
          volatile size_t none = 0;
          int file = open("app.c", O_RDWR);
          CHECK(readv(file, bad, 2) == -1 && errno == EFAULT && writev(file, bad, 2) == -1 && errno == EFAULT);
          CHECK(preadv(file, bad, 2, 0) == -1 && pwritev(file, bad, 2, 0) == -1 && readv(file, bad, 0) == 0);
          CHECK(read(file, bad, 1) == -1 && errno == EFAULT && fopen(bad, "r") == 0 && errno == EFAULT);
          CHECK(fread(bad, 1, none, bad) == 0 && fwrite(bad, none, 1, bad) == 0);
        }""",
    )
    trace = traced(sandbox, "io")
    assert starts(trace, IO) == [11, 7, 8, 9, 10, 7, 1, 12, 3, 4]
    assert values(trace, SIZE) == [0, 1, 0, 0]


def test_what_other_modules_read_and_allocate_is_not_recorded(sandbox):
    counter = working_counter()
    source = """
        static void work(void) { Extrae_eventandcounters(1000, 1); }
        int main(void) { work(), close(-1), free(malloc(77)); }"""
    build(sandbox, source, "-finstrument-functions", "-fno-builtin")
    (sandbox / "filter").write_text("SCOREP_FILE_NAMES_BEGIN EXCLUDE *.h SCOREP_FILE_NAMES_END")
    variables = {"EXTRAE_COUNTERS": counter.name, "EXTRAE_FILTER": "filter", "EXTRAE_PTHREAD_LOCKS": "1"}
    trace = traced(sandbox, "functions,io,heap,pthread", **variables)
    assert values(trace, counter.type)
    assert len(starts(trace, 60000019)) == 2
    assert (starts(trace, IO), starts(trace, HEAP), starts(trace, 61000000)) == ([14], [1, 2], [])


def test_a_call_ends_when_it_is_left_by_longjmp_or_cancellation(sandbox):
    build(
        sandbox,
        """
        static sigjmp_buf back;
        static int ends[2];
        static void jump(int number) { siglongjmp(back, 1); }
        static void *block(void *unused) { char byte; read(ends[0], &byte, 1); }
        int main(void) {
          pthread_t thread;
          pipe(ends);
          pthread_create(&thread, 0, block, 0);
          pthread_cancel(thread);
          pthread_join(thread, 0);
          signal(SIGPIPE, jump);
          close(ends[0]);
          if (sigsetjmp(back, 1) == 0) { write(ends[1], "x", 1); CHECK(0); }
          Extrae_event(1000, 1);
          close(ends[1]);
        }""",
    )
    trace = traced(sandbox, "io")
    assert [starts(trace, IO, row) for row in (0, 1)] == [[14, 2, 14], [1]]
    assert states_at(trace, 1000, 1) == {1}


def test_the_runtimes_own_calls_are_not_recorded(sandbox):
    build(
        sandbox,
        """
        static void *work(void *unused) {
          for (int i = 0; i < 20000; i++) { free(malloc(77)); close(-1); }
          Extrae_flush();
        }
        int main(void) {
          pthread_t thread;
          if (vfork() == 0) { close(-1); _exit(0); }
          wait(0);
          if (fork() == 0) { close(-1); exit(0); }
          wait(0);
          pthread_create(&thread, 0, work, 0);
          pthread_join(thread, 0);
        }""",
    )
    preload = f"{BUILD}/lib/libextrae-io.so:{BUILD}/lib/libextrae-heap.so"
    assert sandbox.run("./app", LD_PRELOAD=preload, EXTRAE_OUTPUT="t.prv", EXTRAE_BUFFER_SIZE="1000").stderr == ""
    trace = paraver_reader.read(sandbox / "t.prv")
    assert starts(trace, IO) == [14] * 20001
    assert starts(trace, IO, 0) == []
    assert starts(trace, HEAP, 1) == [1, 2] * 20000


ALLOCATIONS = """
    int main(void) {
      void *aligned, *small = malloc(100), *large = calloc(50, 100);
      errno = 5;
      CHECK(posix_memalign(&aligned, 64, 3000) == 0);
      large = realloc(large, 9000);
      free(small), free(0), free(large), free(aligned);
      CHECK(errno == 5 && malloc(-1) == 0 && errno == ENOMEM);
    }"""


def test_heap_calls_with_their_parameters(sandbox):
    build(sandbox, ALLOCATIONS, "-fno-builtin")
    trace = traced(sandbox, "heap")
    assert starts(trace, HEAP) == [1, 4, 5, 3, 2, 2, 2, 1]
    assert values(trace, REQUESTED) == [100, 5000, 3000, 9000, -1]
    small, large, aligned, larger, failed = values(trace, RETURNED)
    assert (values(trace, PASSED), aligned % 64, failed) == ([large, small, larger, aligned], 0, 0)
    assert (states_at(trace, HEAP, 1), states_at(trace, HEAP, 2)) == ({30}, {31})


ALLOCATOR = """
    void *__libc_malloc(unsigned long size);
    void *malloc(unsigned long size) { return __libc_malloc(size); }"""


def test_an_allocator_that_the_user_preloads_is_traced(sandbox):
    (sandbox / "allocator.c").write_text(ALLOCATOR)
    sandbox.run("gcc", "-shared", "-fPIC", "allocator.c", "-o", "allocator.so")
    build(sandbox, ALLOCATIONS, "-fno-builtin")
    assert values(traced(sandbox, "heap", LD_PRELOAD="./allocator.so"), REQUESTED)[0] == 100
    result = sandbox.run("extrae", "run", "--with", "heap", "sh", "-c", "LD_PRELOAD=./allocator.so:$LD_PRELOAD ./app")
    assert "malloc is that of ./allocator.so; put libextrae-heap.so before it" in result.stderr


def test_an_allocator_inside_the_program_is_named(sandbox):
    build(sandbox, ALLOCATOR + "int main(void) { return malloc(1) == 0; }", "-fno-builtin")
    result = sandbox.run("extrae", "run", "--with", "heap", "./app")
    assert "malloc is that of ./app; link the allocator as a shared library" in result.stderr
    assert "static" not in result.stderr


def test_the_settings_choose_what_is_recorded(sandbox):
    build(sandbox, ALLOCATIONS.replace("errno = 5;", "close(-1), Extrae_event(1000, 1), errno = 5;"), "-fno-builtin")
    assert starts(traced(sandbox, "heap", EXTRAE_HEAP_THRESHOLD="4000"), HEAP) == [4, 3, 2, 1]
    trace = traced(sandbox, "heap,io", **xml(sandbox, '<dynamic-memory enabled="no"/>'))
    assert (starts(trace, HEAP), starts(trace, IO)) == ([], [14])
    body = '<input-output enabled="no"/><dynamic-memory enabled="yes"><free enabled="no"/></dynamic-memory>'
    trace = traced(sandbox, "heap,io", **xml(sandbox, body))
    assert (starts(trace, HEAP), starts(trace, IO)) == ([1, 4, 5, 3, 1], [])


def test_exec_is_not_reported_as_a_crash(sandbox):
    build(sandbox, 'int main(int count) { close(-1); if (count == 1) execl("./app", "app", "again", NULL); }')
    assert starts(traced(sandbox, "io"), IO) == [14, 14]


def test_real_programs_keep_their_results(sandbox):
    text = bytes(range(256)) * 1000
    (sandbox / "input").write_bytes(text)
    trace = traced(sandbox, "io,heap", "gzip", "-k", "input")
    assert gzip.decompress((sandbox / "input.gz").read_bytes()) == text
    assert sum(values(trace, MOVED)) == len(text) + (sandbox / "input.gz").stat().st_size
    assert "input.gz" in names(trace)
    assert traced(sandbox, "io,heap", "ls", "-l", "/usr").stdout == sandbox.run("ls", "-l", "/usr").stdout
    script = "import subprocess; print(len(open('input', 'rb').read()), subprocess.check_output(['echo', 'x']))"
    trace = traced(sandbox, "io,heap,pthread", sys.executable, "-c", script)
    assert trace.stdout == "256000 b'x\\n'\n"
    assert len(text) in values(trace, MOVED)


def test_the_io_inside_mpi_calls_is_recorded_when_asked_for(sandbox):
    mpi = Mpi("openmpi").require()
    (sandbox / "app.c").write_text("""
        #include <fcntl.h>
        #include <mpi.h>
        int main(void) {
          MPI_File file;
          MPI_Init(0, 0);
          MPI_File_open(MPI_COMM_SELF, "by-mpi", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
          MPI_File_close(&file);
          creat("by-program", 0600);
          MPI_Finalize();
        }""")
    command = [*mpi.launcher(1), "env", f"LD_PRELOAD={BUILD}/lib/libextrae-mpi.so:{BUILD}/lib/libextrae-io.so"]
    command.append(mpi.compile(sandbox, sandbox / "app.c"))
    for internals, expected in (("0", {"by-program"}), ("1", {"by-program", "by-mpi"})):
        sandbox.run("extrae", "run", "-o", "t.prv", "--", *command, EXTRAE_IO_INTERNALS=internals)
        assert set(names(paraver_reader.read(sandbox / "t.prv"))) & {"by-program", "by-mpi"} == expected
