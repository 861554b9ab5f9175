"""Waits for child processes, which the io, heap and pthread modules all record."""

import shutil

import pytest
from threads_support import BUILD, build, starts, states_at, traced, values

CALL, CHILD, PID, PARENT = 40000027, 40000030, 40000036, 40000037
BLOCKED = 9
WAITS = """
static int gate[2];
static volatile sig_atomic_t reaped;
static pid_t child(void) {
  pid_t made = fork();
  if (made == 0) _exit(3);
  printf("%d\\n", made);
  return made;
}
static void reap(int unused) {
  int saved = errno;
  while (waitpid(-1, 0, WNOHANG) > 0) reaped = 1;
  errno = saved;
}
int main(void) {
  int status;
  siginfo_t report;
  pid_t made = child();
  errno = 77;
  CHECK(wait(&status) == made && WEXITSTATUS(status) == 3 && errno == 77);
  CHECK(waitpid(child(), 0, 0) > 0);
  CHECK(child() == wait3(0, 0, 0));
  CHECK(wait4(child(), &status, 0, 0) > 0);
  CHECK(waitid(P_PID, child(), &report, WEXITED) == 0 && report.si_status == 3);
  FILE *stream = popen("echo $$", "r");
  CHECK(fscanf(stream, "%d", &made) == 1 && pclose(stream) == 0);
  printf("%d\\n", made);
  CHECK(WEXITSTATUS(system("exit 4")) == 4);

  if ((made = fork()) == 0) _exit(raise(SIGSTOP));
  printf("%d\\n", made);
  CHECK(waitpid(made, 0, WUNTRACED) == made);
  for (int poll = 0; poll < 100; poll++) CHECK(waitpid(-1, 0, WNOHANG) + waitid(P_ALL, 0, 0, WEXITED | WNOHANG) == 0);
  signal(SIGCHLD, reap);
  kill(made, SIGCONT);
  while (!reaped) usleep(1000);
  CHECK(wait(0) == -1 && errno == ECHILD);
}"""


@pytest.mark.parametrize("modules", ["io", "heap", "pthread", "io,pthread,heap"])
def test_each_wait_is_recorded_once_with_its_child(sandbox, modules):
    build(sandbox, WAITS)
    trace = traced(sandbox, modules)
    assert starts(trace, CALL, 0) == [2, 3, 101, 102, 103, 104, 5, 3, 3, 2]
    children = [int(word) for word in trace.stdout.split()]
    assert values(trace, CHILD, 0) == children
    assert states_at(trace, CALL, 5) == {BLOCKED}
    parent, *others = values(trace, PID)
    assert len(others) == 8
    assert set(children) < set(others)
    assert values(trace, PARENT)[1:] == [parent] * 8


def test_a_child_that_does_nothing_traced_has_a_row_for_its_life(sandbox):
    build(sandbox, "int main(void) { if (fork() == 0) _exit(usleep(50000)); wait(0); }")
    trace = traced(sandbox, "pthread", "sh", "-c", "sleep 0.05; ./app; :")
    assert len(trace.threads) == 4
    for row in (1, 3):
        assert sum(span.end - span.begin for span in trace.states if span.thread == row and span.state == 1) > 49e6


@pytest.mark.skipif(not shutil.which("make"), reason="there is no make")
def test_a_parallel_make_names_each_job_that_it_reaps(sandbox):
    (sandbox / "Makefile").write_text("all: a b c\na b c:\n\t@sleep 0.02\n")
    trace = traced(sandbox, "pthread", "make", "-j2", MAKEFLAGS="")
    assert sorted(values(trace, CHILD, 0)) == sorted(values(trace, PID)[1:])
    assert len(trace.threads) == 4


def test_a_script_that_inherits_the_pthread_module_leaves_no_files(sandbox):
    sandbox.run("sh", "-c", "ls; ls; :", LD_PRELOAD=f"{BUILD}/lib/libextrae-pthread.so", EXTRAE_ON="1")
    assert not list(sandbox.directory.iterdir())


@pytest.mark.parametrize("mode", ["trace", "profile"])
def test_leaving_by_exit_at_once_is_a_normal_end_and_a_kill_is_not(sandbox, mode):
    build(sandbox, "int main(int count, char** words) { write(1, words, 0); count > 1 ? raise(SIGKILL) : _exit(0); }")
    for directory, words, status in (("left", [], 0), ("killed", ["kill"], 137)):
        run = ["extrae", "run", "--with", "io", "-o", "t.html", "--", "sh", "-c", '"$@"; exit', "sh", "./app", *words]
        sandbox.run(*run, status=status, EXTRAE_MODE=mode, EXTRAE_DIR=directory)
        assert sandbox.run("extrae", "report", directory).stderr.count("did not end normally") == len(words)
