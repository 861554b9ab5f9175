"""The installed manual page and completions, in the programs that read them."""

import os
import pty
import re
import select
import shutil
import subprocess

import pytest


def verbs_and_options(sandbox):
    """As --help lists them."""
    verbs = re.findall(r"^  ([a-z][-+a-z]*)", sandbox.run("extrae", "--help").stdout.split("Subcommands:")[1], re.M)
    assert {"run", "merge", "config"} <= set(verbs)
    texts = {verb: sandbox.run("extrae", verb, "--help").stdout for verb in verbs}
    return {verb: set(re.findall(r"^  (?:-\w,)?(--[-\w]+)", text, re.M)) for verb, text in texts.items()}


@pytest.mark.skipif(not shutil.which("groff"), reason="there is no groff")
def test_the_manual_page_is_well_formed_and_complete(installed, prefix):
    page = installed.run("groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/extrae.1")
    assert page.stderr == ""
    for verb, options in verbs_and_options(installed).items():
        assert f"extrae {verb}" in page.stdout
        assert options <= set(re.findall(r"--[-\w]+", page.stdout))
    assert re.search(r"EXTRAE_CLOCK\n.*One of\s+auto\|counter\|system", page.stdout, re.S)
    assert "finish" not in page.stdout


def in_bash(sandbox, prefix, line):
    text = """. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
              [[ $(complete -p extrae) =~ -F\\ ([_a-z]+) ]]; "${BASH_REMATCH[1]}"; echo "${COMPREPLY[@]}" """
    result = sandbox.run("bash", "-c", text, prefix / "share/bash-completion/completions/extrae", *line.split(" "))
    assert result.stderr == ""
    return set(result.stdout.split())


def test_bash_completes_verbs_options_and_commands(installed, prefix):
    known = verbs_and_options(installed)
    assert in_bash(installed, prefix, "extrae ") == {*known, "convert"}
    for verb, options in known.items():
        assert in_bash(installed, prefix, f"extrae {verb} --") == options
    assert in_bash(installed, prefix, "extrae convert in --ou") == {"--output"}
    assert in_bash(installed, prefix, "extrae completion ") == {"bash", "zsh"}
    assert in_bash(installed, prefix, "extrae run -o out.prv extrae-c") == {"extrae-cmd"}
    assert in_bash(installed, prefix, "extrae run --keep-raw -- extrae-c") == {"extrae-cmd"}
    # With no reply, bash offers files.
    for line in ("extrae run -o ", "extrae merge ", "extrae run ./app --", "extrae run -- ./app --"):
        assert in_bash(installed, prefix, line) == set()


@pytest.mark.skipif(not shutil.which("zsh"), reason="there is no zsh")
@pytest.mark.parametrize("is_sourced", [False, True])
def test_zsh_completes_on_a_terminal(installed, prefix, is_sourced):
    folder = prefix / "share/zsh/vendor-completions"
    start = "autoload compinit; compinit -u -D"
    setup = f"{start}; . {folder}/_extrae" if is_sourced else f"fpath=({folder} $fpath); {start}"
    (installed / "sample.mpits").touch()
    # The function stands in for the command, and keeps each line as it was completed.
    keys = setup + '; extrae() { echo "$@" >>lines }\n'
    keys += "extrae mer\t--task\tsamp\t\nextrae completion z\t\nextrae run --prel\t-o samp\textrae-c\t\nexit\n"
    terminal, other_end = pty.openpty()
    with subprocess.Popen(
        [shutil.which("zsh"), "-fi"],
        stdin=other_end,
        stdout=other_end,
        stderr=other_end,
        cwd=installed.directory,
        env=installed.environment | {"TERM": "xterm"},
        start_new_session=True,
    ) as shell:
        os.write(terminal, keys.encode())
        for _ in range(3000):
            if shell.poll() is not None:
                break
            if select.select([terminal], [], [], 0.05)[0]:
                os.read(terminal, 65536)
        shell.kill()
    os.close(terminal)
    os.close(other_end)
    assert (installed / "lines").read_text().splitlines() == [
        "merge --task-view sample.mpits",
        "completion zsh",
        "run --preload -o sample.mpits extrae-cmd",
    ]
