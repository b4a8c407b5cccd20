"""Kernels by name, a module's variables, and the PTX of other compilers."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import warpscope

DATA = Path(__file__).with_name("data")
NAMES = """
namespace a { __global__ void fill(int* out) { *out = 1; } }
namespace b { __global__ void fill(int* out) { *out = 2; }
              __global__ void alone(int* out) { *out = 3; } }
template <class T, unsigned K> __global__ void times(T* out) { *out *= K; }
__global__ void twice(int*) {}
__global__ void twice(float*) {}
"""
VARIABLES = """
__constant__ float weights[2][2] = {{1, 2}, {3, 4}};
__device__ unsigned char calls = 5;
__device__ unsigned char* counter = &calls;
__device__ float* kept;
__global__ void weigh(float* out) { *out = weights[1][0]; ++*counter; }
__global__ void keep(float* a) { kept = a; }
__global__ void follow(float* other) { *kept = 1; }
"""


def line_of(file, text):
    return next(n for n, own in enumerate((DATA / file).read_text().splitlines(), 1) if text in own)


def test_namespaces_and_templates():
    module = warpscope.compile(NAMES, instances=["times<int, 2>", "times<int, 5>"], gpu="mini")
    out, seen = np.zeros(1, np.int32), []
    for kernel in (module["a::fill"], module["b::fill"], module.alone, module["times<int,5>"]):
        kernel[1, 1](out)
        seen.append(out[0])
    assert seen == [1, 2, 3, 15]
    assert not hasattr(module, "missing")
    for name, message in {
        "fill": r"names 2 kernels: module\['a::fill'\], module\['b::fill'\]",
        "twice": "_Z5twicePi",
        "times<float, 2>": r'instances=\["times<float, 2>"\]',
        "alome": "unknown kernel 'alome'",
    }.items():
        with pytest.raises(warpscope.InputError, match=message):
            module[name]


def test_a_file_finds_its_headers_and_its_ptx_runs_too(tmp_path):
    (tmp_path / "k.cu").write_text(
        '#include "v.h"\ntemplate <int N> __global__ void k(int* a, float x) { *a = V * N + x; }'
    )
    (tmp_path / "v.h").write_text("#define V 7")
    module, out = warpscope.compile(tmp_path / "k.cu", instances=["k<2>"]), np.zeros(1, np.int32)
    module.k[1, 1](out, 1)
    assert out[0] == 15
    warpscope.compile(module.ptx, gpu="mini").k[1, 1](out, 3)
    assert out[0] == 17


def test_variables_last_from_one_launch_to_the_next():
    module, out = warpscope.compile(VARIABLES, gpu="mini"), np.zeros(1, np.float32)
    weights = module.variables["weights"]
    assert (weights.dtype, weights.tolist()) == (np.float32, [[1, 2], [3, 4]])
    module.weigh[1, 1](out)
    assert out[0] == 3
    module.variables["weights"] = [[0, 0], [0.5, 0]]
    weights *= 3
    module.weigh[1, 1](out)
    assert (out[0], module.variables["calls"]) == (1.5, 7)
    for name, value, message in [
        ("calls", 256, "overflows"),
        ("calls", 1.5, "cannot take float64"),
        ("weights", [1, 2], "has the shape"),
        ("weights", 1e39, "overflows"),
        ("wieghts", 0, "unknown variable"),
    ]:
        with pytest.raises(warpscope.InputError, match=message):
            module.variables[name] = value


def test_two_variables_of_one_name_are_not_mixed_up():
    source = "__device__ int w; namespace n { __device__ int w; } __global__ void k() { w = n::w; }"
    with pytest.raises(warpscope.InputError, match="several variables are called 'w'"):
        warpscope.compile(source).variables["w"]


def test_a_pointer_kept_from_an_earlier_launch_faults():
    module, other = warpscope.compile(VARIABLES, gpu="mini"), np.zeros(1, np.float32)
    module.keep[1, 1](np.zeros(1, np.float32))
    with pytest.raises(warpscope.Fault, match="memory of an earlier launch"):
        module.follow[1, 1](other)


def test_a_ptx_parameter_with_no_type_needs_a_numpy_scalar():
    ptx = """.version 8.0
.visible .entry k(.param .b64 out, .param .b32 x) {
.reg .b64 a; .reg .b32 r;
ld.param.b64 a, [out]; ld.param.b32 r, [x]; st.global.b32 [a], r;
}"""
    kernel, out = warpscope.compile(ptx, gpu="mini").k, np.zeros(1, np.float32)
    kernel[1, 1](out, np.float32(2))
    assert out[0] == 2
    with pytest.raises(warpscope.ArgumentError, match="argument 2 of 'k' takes a NumPy scalar"):
        kernel[1, 1](out, 2)


def test_numbas_kernels_take_arrays_and_name_lines_of_python(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DATA, tmp_path / "data"))
    transpose = warpscope.compile("numba_transpose.ptx", gpu="t4").transpose
    a, out = np.arange(512 * 256, dtype="f4").reshape(512, 256), np.zeros((256, 512), "f4")
    result = transpose[(8, 64), (32, 8)](a, out, 2)
    assert np.array_equal(out, 2 * a.T)
    line, first = line_of("numba_kernels.py", "out[x, y] ="), result.findings[0]
    assert (first.rule, first.file, first.line) == ("uncoalesced_access", "numba_kernels.py", line)
    assert first.kernel == "__main__::transpose"
    assert "out[x, y] = a[y, x] * k" in result.html
    for wrong, message in [(a.ravel(), "1-d array"), (a.astype(float), "of float64"), (a.T, "C-")]:
        with pytest.raises(warpscope.ArgumentError, match=f"argument 1 of 'transpose'.*{message}"):
            transpose[1, 1](wrong, out, 2)


def test_numbas_other_types():
    mixed, out = warpscope.compile(DATA / "numba_mixed.ptx", gpu="mini").mixed, np.zeros(4)
    columns = np.asfortranarray([[1.0, 2], [3, 4]])
    raw = np.array([0, 0, 65535], np.uint16)
    result = mixed[1, 1](out, columns, True, -10, 2 + 3j, (7, 9), raw)
    assert result.json["launches"][0]["kernel"] == "__main__::mixed"
    assert out.tolist() == [-7, 6, -2, 65535]


def test_tritons_kernel_runs_and_names_lines_of_python():
    softmax = warpscope.compile(DATA / "triton_softmax.ptx", gpu="a100").softmax
    x, out = np.random.default_rng(1).random((256, 512), "f4"), np.zeros((512, 256), "f4")
    result = softmax[512, 128, 16](x, out, 512, 3, None)
    powers = np.exp(3 * x.T.astype(float))
    np.testing.assert_allclose(out, powers / powers.sum(axis=1, keepdims=True), rtol=1e-5)
    places = [(own.rule, own.file, own.line) for own in result.findings]
    assert (
        "uncoalesced_access",
        "triton_kernels.py",
        line_of("triton_kernels.py", "tl.load"),
    ) in places
