"""%%warpscope in IPython, and the HTML that a notebook is given."""

import base64
import gzip
import html
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import warpscope

PROGRAM = """#include <cstdio>
__global__ void k() { printf("%d\\n", N); }  // </td><script>alert(1)</script>
int main(int argc, char** argv) { k<<<1, 1>>>(); cudaDeviceSynchronize(); puts(argv[argc - 1]); }
"""


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    own = InteractiveShell.instance(
        config=Config({"HistoryManager": {"enabled": False}}),
        ipython_dir=str(tmp_path_factory.mktemp("ipython")),
    )
    own.run_line_magic("load_ext", "warpscope")
    return own


def test_a_cell_takes_the_options_of_run(shell, capsys):
    line = "--gpu mini --set sm.count=1 --scheduler=rr -D N=4 --check --as ran -- 'a b'"
    result = shell.run_cell_magic("warpscope", line, PROGRAM)
    assert capsys.readouterr().out == "4\na b\n"
    assert (result.json["gpu"], result.json["scheduler"]) == ("mini", "rr")
    assert shell.user_ns["ran"] is result
    assert "The checks found no race" in result.html
    assert shell.run_cell_magic("warpscope", "-DN=5 --json", PROGRAM)["stdout"] == "5\ncell\n"
    assert shell.run_cell_magic("warpscope", "-DN=5 --quiet", PROGRAM) is None


def test_each_option_of_run_is_taken_or_sent_to_the_command_line(shell):
    text = subprocess.check_output([sys.executable, "-m", "warpscope", "run", "--help"], text=True)
    options = set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.MULTILINE)) - {"--help"}
    assert {"--gpu", "--dump", "--maxrregcount"} <= options
    for option in [*options, "--made-up"]:
        with pytest.raises((UsageError, warpscope.Error)) as caught:
            shell.run_cell_magic("warpscope", option, "#error reached")
        assert ("unknown compiler flag" in str(caught.value)) == (option == "--made-up")


def test_a_cell_without_a_main_gives_its_kernels(shell):
    shell.run_cell("%%warpscope --gpu mini --as cell\n__global__ void k(int* a) { *a = 9; }")
    a = np.zeros(1, np.int32)
    shell.user_ns["cell"].k[1, 1](a)
    assert a[0] == 9


def test_an_error_has_the_cells_line_and_no_frames_of_python(shell, capsys):
    error = shell.run_cell("%%warpscope\nint main() {\n    return x;\n}").error_in_exec
    assert (error.file, error.line) == ("cell.cu", 3)
    assert capsys.readouterr().out.startswith("cell.cu:3:12: error:")


def test_users_text_stays_text():
    result = warpscope.run(source=PROGRAM, name="<b>.cu", compiler_flags="-DN=1", gpu="mini")
    module = warpscope.compile("template <class T> __global__ void k() {}", instances=["k<int>"])
    for shown, text in ((result, "<script>alert(1)"), (module, "k<int>()")):
        assert text in html.unescape(shown._repr_html_())
        assert not re.search("<script|<b>\\.cu|<int>", shown._repr_html_())


def test_the_windows_link_holds_the_run_or_says_what_it_lacks():
    options = {"compiler_flags": "-DN=1", "gpu": "mini", "settings": {"sm.count": 1}}
    packed = warpscope.run(source=PROGRAM + "// é", **options).window().fragment.removeprefix("v1.")
    (run,) = json.loads(gzip.decompress(base64.urlsafe_b64decode(packed + "==")))["runs"]
    assert (run["gpu"], run["set"], run["compiler_flags"]) == ("mini", {"sm.count": "1"}, "-DN=1")
    assert run["files"] == {"source.cu": PROGRAM + "// \xc3\xa9"}
    with pytest.raises(warpscope.InputError, match="does not take seed"):
        warpscope.run(source=PROGRAM, seed=2, **options).window()
    large = warpscope.compile("__global__ void k(int*) {}").k[1, 1](np.zeros(2**20, np.int32))
    assert "There is no live window: the window is given at most 2 MiB" in large._repr_html_()


def test_an_installation_without_the_page_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr("warpscope._window.PAGE", tmp_path / "none")
    assert "built without the page" in warpscope.run("reduce", gpu="mini")._repr_html_()
