"""What a kernel is given, and what comes back in its arrays."""

import ctypes
import ctypes.util
import inspect
import platform

import numpy as np
import pytest

import warpscope

SOURCE = """#include <cuda_fp16.h>
#include <cuda_bf16.h>
__global__ void scale(float* a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i] *= 2;
}
__global__ void chain(const int* from, int* to, int n) {
    for (int i = 0; i < n; i++) to[i] = from[i] + 1;
}
enum Mode { Slow, Fast };
__global__ void scalars(double* out, bool a, signed char b, unsigned short c, int d, unsigned e,
                        long long f, float g, double h, half i, __nv_bfloat16 j, Mode k) {
    double all[] = {(double)a, (double)b, (double)c, (double)d, (double)e, (double)f, g, h,
                    __half2float(i), __bfloat162float(j), (double)k};
    for (int n = 0; n < 11; n++) out[n] = all[n];
}
struct Shape { short rows; };
struct Matrix : Shape { double bias[2]; float* data; };
__global__ void members(Matrix m) { m.data[0] = m.rows + m.bias[1]; }
struct Body { char tag; double mass; Body* next; };
__global__ void weigh(Body* bodies) { bodies[1].mass += bodies[0].tag; }
__global__ void swap(float2* a) { *a = make_float2(a->y, a->x); }
__global__ void any(void* a, char* text) { if (a) *(int*)a = *text; }
__global__ void reverse(int* a) {
    extern __shared__ int held[];
    held[threadIdx.x] = a[threadIdx.x];
    __syncthreads();
    a[threadIdx.x] = held[blockDim.x - 1 - threadIdx.x];
}
__global__ void place(int (*a)[4]) {
    a[blockIdx.y][blockIdx.x * 2 + threadIdx.z] = 10 * blockIdx.y + blockIdx.x;
}
__global__ void race(int* a) { a[0] = threadIdx.x; printf("ran\\n"); }
union Either { int i; float f; };
__global__ void either(Either e, Either* out) { out->i = e.i + 1; }
"""
module = warpscope.compile(SOURCE, gpu="mini")
SCALARS = [True, -128, 65535, -(2**31), 2**32 - 1, -(2**53), 0.1, 0.1, 0.1, 0.1, 1]


def floats(count):
    return np.arange(count, dtype=np.float32)


@pytest.mark.parametrize("functional", [False, True])
def test_arrays_change_in_place(functional):
    a = floats(1000).reshape(10, 100)
    result = module.scale[8, 128](a, 999, functional=functional)
    assert a.ravel().tolist() == [*range(0, 1998, 2), 999]
    assert result.json["launches"][0]["grid"] == [8, 1, 1]
    assert (result.cycles == 0) == functional


def test_a_launch_takes_as_long_as_the_same_one_from_a_workload():
    files = {
        "k.cu": SOURCE,
        "w.toml": 'source = "k.cu"\nbuffers.a = { type = "f32", count = 999, init = "iota" }\n'
        '[[launch]]\nkernel = "scale"\ngrid = [8]\nblock = [128]\nargs = ["a", 999]',
    }
    expected = warpscope.run("w.toml", files=files, gpu="mini").cycles
    assert [module.scale[8, 128](floats(999), 999).cycles for _ in range(2)] == [expected] * 2


def test_every_scalar_type_arrives_exactly():
    out = np.zeros(11)
    module.scalars[1, 1](out, *SCALARS)
    # 0.1 has 8 significant bits as a bfloat16: 205 / 2048.
    reals = [float(np.float32(0.1)), 0.1, float(np.float16(0.1)), 205 / 2048]
    assert out.tolist() == [*SCALARS[:6], *reals, 1]
    module.scalars[1, 1](out, np.False_, *np.arange(10) // 2 % 2)
    assert out.tolist() == [0, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (0, 2, "'a' of 'scalars' must be from 0 to 1, not 2"),
        (1, 128, "from -128 to 127"),
        (3, 2.0, "'d' of 'scalars' must be an integer, not float"),
        (3, np.arange(1), "must be an integer"),
        (4, -1, "from 0 to 4294967295, not -1"),
        (6, 1e39, "is f32, and cannot hold"),
        (6, "1", "takes a number, not str"),
        (7, 1j, "takes a number, not complex"),
        (8, 65520, "is f16, and cannot hold"),
        (9, 3.4e38, "is bf16, and cannot hold"),
    ],
)
def test_a_scalar_that_does_not_fit_is_refused(place, value, message):
    with pytest.raises(warpscope.ArgumentError, match=message):
        module.scalars[1, 1](np.zeros(11), *SCALARS[:place], value, *SCALARS[place + 1 :])


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros(8), "'a' of 'scale' takes an array of float32, not of float64"),
        (np.zeros(8, np.int32), "not of int32"),
        (np.zeros(8, np.complex64), "not of complex64"),
        (np.zeros(8, ">f4"), "cannot read"),
        (np.zeros(8, object), "cannot read"),
        (floats(16)[::2], "not C-contiguous"),
        (floats(16).reshape(4, 4).T, "not C-contiguous"),
        (np.ma.array(floats(8)), "masked"),
        ([1.0] * 8, "takes a NumPy array, not list"),
        (4096, "takes a NumPy array, not int"),
    ],
)
def test_an_array_that_would_be_misread_is_refused(array, message):
    with pytest.raises(warpscope.ArgumentError, match=message):
        module.scale[1, 8](array, 8)


def test_overlapping_arrays_are_one_memory():
    a = np.zeros(5, np.int32)
    module.chain[1, 1](a[:4], a[1:], 4)
    assert a.tolist() == [0, 1, 2, 3, 4]
    module.chain[1, 1](a, a, 5)
    assert a.tolist() == [1, 2, 3, 4, 5]
    with pytest.raises(warpscope.Fault, match="buffer 'from', which has 8 bytes"):
        module.chain[1, 1](a[:2], a[2:], 3)


def test_a_read_only_array_may_be_read_but_not_changed():
    a, out = np.frombuffer(bytes(8), np.int32), np.zeros(2, np.int32)
    module.chain[1, 1](a, out, 2)
    assert out.tolist() == [1, 1]
    with pytest.raises(warpscope.ArgumentError, match="'to' of 'chain' is read-only"):
        module.chain[1, 1](out, a, 2)
    view = out.view()
    view.flags.writeable = False
    module.chain[1, 1](view, out, 2)
    assert (a.tolist(), out.tolist()) == ([0, 0], [2, 2])


def test_a_fault_names_its_line_and_leaves_the_arrays_alone():
    a = floats(10)
    with pytest.raises(warpscope.Fault, match="offset 40 of buffer 'a'") as caught:
        module.scale[1, 32](a, 11)
    assert (caught.value.kind, caught.value.file, caught.value.line) == ("fault", "source.cu", 5)
    assert a.tolist() == list(range(10))
    module.scale[1, 1](floats(0), 0)
    with pytest.raises(warpscope.Fault, match="which has 0 bytes"):
        module.scale[1, 1](floats(0), 1)


def test_checks_find_a_race_and_printf_is_shown(capsys):
    module.race[1, 2](np.zeros(1, np.int32))
    assert capsys.readouterr().out == "ran\nran\n"
    with pytest.raises(warpscope.CheckFault, match="race") as caught:
        module.race[1, 64](np.zeros(1, np.int32), check=True, echo=False)
    assert (caught.value.kind, caught.value.line) == ("check", 33)


def test_a_struct_is_a_tuple_or_a_dict_and_may_hold_arrays():
    a = floats(1)
    module.members[1, 1]((3, [0, 0.5], a))
    assert a[0] == 3.5
    module.members[1, 1]({"data": a, "rows": -1, "bias": np.ones(2) / 4})
    assert a[0] == -0.75
    with pytest.raises(warpscope.ArgumentError, match="a dict of rows, bias, data"):
        module.members[1, 1]({"data": a})
    with pytest.raises(warpscope.ArgumentError, match=r"'m\.data' of 'members' takes an array of"):
        module.members[1, 1]((3, [0, 0], np.zeros(1)))


def test_an_array_of_structs_must_have_their_layout():
    fields = [("tag", "i1"), ("mass", "f8"), ("next", "u8")]
    bodies = np.array([(3, 0, 0), (0, 1.5, 0)], np.dtype(fields, align=True))
    module.weigh[1, 1](bodies)
    assert bodies["mass"].tolist() == [0, 4.5]
    for wrong in (np.dtype(fields), np.dtype([fields[1], fields[0], fields[2]], align=True)):
        with pytest.raises(warpscope.ArgumentError, match=r"'offsets': \[0, 8, 16\]"):
            module.weigh[1, 1](np.zeros(2, wrong))


def test_vectors_void_text_and_unions():
    pair, z, out = floats(2), np.array([1 + 2j], np.complex64), np.zeros((), np.int32)
    module.swap[1, 1](pair)
    module.swap[1, 1](z)
    module.any[1, 1](None, None)
    module.any[1, 1](out, np.frombuffer(b"A", np.uint8))
    assert (pair.tolist(), z[0], out) == ([1, 0], 2 + 1j, 65)
    module.either[1, 1](np.float32(1), out)
    assert out == 0x3F800001
    with pytest.raises(warpscope.ArgumentError, match="NumPy scalar or bytes of size 4"):
        module.either[1, 1](1, out)


def test_shapes_have_three_sizes_and_dynamic_shared_memory():
    a = np.zeros((2, 4), np.int32)
    module.place[(2, np.int64(2)), [1, 1, 2]](a)
    assert a.tolist() == [[0, 0, 1, 1], [10, 10, 11, 11]]
    module.reverse[1, 8, 32](a)
    assert a.tolist() == [[11, 11, 10, 10], [1, 1, 0, 0]]
    with pytest.raises(warpscope.Fault, match="held"):
        module.reverse[1, 8](a)


@pytest.mark.parametrize(
    ("launch", "message"),
    [
        (lambda: module.scale(floats(1), 1), "give the launch a shape"),
        (lambda: module.scale[1], r"scale\[grid, block\]"),
        (lambda: module.scale[1, 1, 0, 64], "no index for a stream"),
        (lambda: module.scale[100 / 32, 32], "each size of the grid must be an integer"),
        (lambda: module.scale[1, 0], "each size of the block must be from 1"),
        (lambda: module.scale[1, 1](floats(1)), "takes 2 arguments, not 1"),
        (lambda: module.scale[1, 4096](floats(1), 1), "test_arguments.py:.*cannot launch 'scale'"),
        (lambda: module.scale[2, 1](floats(1), 1, cluster=2), "clusters need"),
        (lambda: module.scale[1, 1](floats(1), 1, gpu="t4"), "an option of warpscope.compile"),
    ],
)
def test_a_bad_launch_is_refused(launch, message):
    with pytest.raises(warpscope.InputError, match=message):
        launch()


def test_a_finding_on_the_grid_names_the_line_of_python():
    source = """__global__ void k(float* a, int n) {
        for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
            a[i] = sinf(a[i]);
    }"""
    result = warpscope.compile(source, gpu="t4").k[1, 256](floats(40960), 40960)
    line = inspect.currentframe().f_lineno - 1
    assert ("small_grid", __file__, line) in [(f.rule, f.file, f.line) for f in result.findings]


def test_the_processs_rounding_mode_changes_no_result():
    libm = ctypes.CDLL(ctypes.util.find_library("m"))
    upward = {"x86_64": 0x800, "aarch64": 0x400000}[platform.machine()]
    add = warpscope.compile("__global__ void add(float* a) { a[0] += a[1]; }", gpu="mini").add
    a = np.array([1, 2**-30], np.float32)
    libm.fesetround(upward)
    add[1, 1](a)
    kept = libm.fegetround()
    libm.fesetround(0)
    assert (a[0], kept) == (1, upward)
