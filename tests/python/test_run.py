"""warpscope.run, its results and its errors, beside the command line's."""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import warpscope

HELLO = r"""
#include <cstdio>
__global__ void greet(int n) { printf("lane %d of %d\n", threadIdx.x, n); }
int main(int argc, char** argv) {
    int n = 0;
    scanf("%d", &n);
    greet<<<1, 2>>>(n + N);
    cudaDeviceSynchronize();
    FILE* in = fopen("in.txt", "r");
    FILE* out = fopen("out.txt", "w");
    fprintf(out, "%c %s", fgetc(in), argv[1]);
    fclose(out);
    fprintf(stderr, "done\n");
    return 7;
}
"""
ENDLESS = """__global__ void spin(unsigned* a) {
    a[1] = 5;
    for (;;) atomicAdd(a, 1);
}"""


def command(*words):
    return subprocess.run(
        [sys.executable, "-m", "warpscope", *words], capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "run"),
        ({"explain": True}, "explain"),
        ({"functional": True, "check": True}, "run --functional --check"),
        ({"scheduler": "random", "seed": 5, "threads": 2}, "run --scheduler random --seed 5"),
        (
            {"settings": {"sm.count": 3, "lowering.optimise": False}},
            "run --set sm.count=3 --set lowering.optimise=false",
        ),
        ({"compiler_flags": "-O0", "sample": True}, "run -O0 --sample"),
    ],
)
def test_the_document_is_the_command_lines(options, words):
    expected = json.loads(command(*words.split(), "reduce", "--gpu", "mini", "--json").stdout)
    result = warpscope.run("reduce", gpu="mini", **options)
    assert result.json | {"host": None} == expected | {"host": None}
    assert result.cycles == expected["cycles"]
    assert [(own.rule, own.line) for own in result.findings] == [
        (own["rule"], own["line"]) for own in expected["findings"]
    ]


def test_a_program_has_its_arguments_input_and_files(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = {"args": ["a b"], "stdin": "40", "files": {"in.txt": "x"}, "gpu": "mini"}
    result = warpscope.run(source=HELLO, compiler_flags=["-DN=2"], **options)
    assert result.stdout == "lane 0 of 42\nlane 1 of 42\n"
    assert (result.exit_status, result.files) == (7, {"out.txt": b"x a b"})
    assert (os.listdir(), capsys.readouterr()) == ([], ("", ""))
    warpscope.run(source=HELLO, compiler_flags="-DN=2", echo=True, **options)
    assert capsys.readouterr() == (result.stdout, "done\n")


def test_a_workloads_buffers_come_back_as_arrays(tmp_path):
    (tmp_path / "k.cu").write_text("__global__ void k(short* a) { a[threadIdx.x] *= -2; }")
    (tmp_path / "w.toml").write_text(
        'source = "k.cu"\nbuffers.a = { type = "i16", count = 4, init = "iota" }\n'
        '[[launch]]\nkernel = "k"\ngrid = [1]\nblock = [4]\nargs = ["a"]'
    )
    array = warpscope.run(tmp_path / "w.toml", gpu="mini", dump=["a"]).buffers["a"]
    assert (array.dtype, array.tolist()) == (np.int16, [0, -2, -4, -6])


def test_tables_have_a_row_for_each_run_launch_line_or_finding():
    copy = warpscope.compile(
        "__global__ void copy(float* a) {\n a[32 * threadIdx.x] = 1;\n}", gpu="t4"
    )
    results = {n: copy.copy[1, n](np.zeros(32 * n, np.float32)) for n in (32, 64)}
    assert warpscope.table(results)[["run", "gpu"]].to_numpy().tolist() == [[32, "t4"], [64, "t4"]]
    # Each lane's word has a sector to itself.
    assert warpscope.table(results, "launches")["global.store_sectors"].tolist() == [32, 64]
    lines = results[64].table("lines").set_index("line")
    assert lines.loc[2, "global.store_requests"] == 2
    assert results[64].table("findings")["rule"].tolist() == [f.rule for f in results[64].findings]
    assert results[64].table("copies")["bytes"].tolist() == []


def test_errors_have_a_kind_and_a_place_and_survive_pickling():
    with pytest.raises(warpscope.CompileError, match="nothing") as caught:
        warpscope.run(source="int main() {\n    return nothing;\n}", name="bad.cu")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.kind, error.file, error.line, error.column) == ("compile", "bad.cu", 2, 12)
    assert str(error).startswith(f"bad.cu:2:12: error: {error.message}")


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["reduce"], {"gpu": "gtx48"}, "gtx480"),
        (["reduce"], {"schedular": "rr"}, "unknown option 'schedular'.*scheduler"),
        (["reduce"], {"threads": 0}, "threads must be from 1 to 1024, not 0"),
        (["reduce"], {"check": "no"}, "check must be True or False"),
        (["reduce"], {"compiler_flags": "-ftz=true"}, "-ftz"),
        (["reduce"], {"explain": True, "functional": True}, "no time to explain"),
        (["missing.cu"], {}, "missing.cu"),
        ([ENDLESS], {}, "source="),
        ([], {}, "either"),
        ([], {"source": ENDLESS}, "no main.*warpscope.compile"),
        ([], {"source": "// PTX\n.version 8.0"}, "PTX.*warpscope.compile"),
    ],
)
def test_bad_input_is_refused_by_name(arguments, options, message):
    with pytest.raises(warpscope.InputError, match=message):
        warpscope.run(*arguments, **options)


def test_ctrl_c_stops_a_kernel_and_names_its_line():
    spin, array = warpscope.compile(ENDLESS, gpu="mini").spin, np.zeros(2, np.uint32)
    # The timer is Python code, so it also shows that other threads run meanwhile.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt) as caught:
        spin[1, 32](array)
    signal.signal(signal.SIGINT, before)
    assert caught.value.__notes__[0].startswith("source.cu:3:")
    assert array.tolist() == [0, 0]
    with pytest.raises(warpscope.Fault, match="1,000"):
        spin[1, 32](array, max_cycles=1000)


def test_threads_run_side_by_side_and_results_can_be_pickled():
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: warpscope.run("reduce", gpu="mini"), range(3)))
    cycles = json.loads(command("run", "reduce", "--gpu", "mini", "--json").stdout)["cycles"]
    assert [own.cycles for own in pickle.loads(pickle.dumps(results))] == [cycles] * 3


def test_a_run_imports_no_other_package():
    code = """import sys, warpscope
warpscope.run("reduce", gpu="mini")._repr_html_()
warpscope.compile("__global__ void k() {}")
print({"numpy", "pandas", "IPython"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_manuals_first_example_runs(capsys):
    manual = Path(__file__).parents[2].joinpath("docs/python.md").read_text()
    exec(manual.partition("```python")[2].partition("```")[0], {})
    assert "share banks" in capsys.readouterr().out


def test_the_command_keeps_its_exit_statuses():
    assert command("--version").stdout == f"Warpscope {warpscope.__version__}\n"
    assert command("run", "missing.cu").returncode == 2
