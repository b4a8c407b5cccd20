"""Writes numba_*.ptx, here with Numba 0.68, numba-cuda 0.5 and CUDA 13.0."""

from pathlib import Path

from numba import cuda, types


def transpose(a, out, k):
    x, y = cuda.grid(2)
    if x < a.shape[1] and y < a.shape[0]:
        out[x, y] = a[y, x] * k


def mixed(out, columns, flag, small, z, pair, raw):
    out[0] = columns[1, 0] + small if flag else 0
    out[1] = z.real * z.imag
    out[2] = pair[0] - pair[1]
    out[3] = raw[2]


f32, f64 = types.float32, types.float64
rest = (types.boolean, types.int8, types.complex64, types.UniTuple(types.int32, 2))
for kernel, signature in {
    transpose: (f32[:, ::1], f32[:, ::1], f32),
    mixed: (f64[:], f64[::1, :], *rest, types.CPointer(types.uint16)),
}.items():
    ptx, _ = cuda.compile_ptx(kernel, signature, lineinfo=True, cc=(7, 5))
    Path(f"numba_{kernel.__name__}.ptx").write_text(ptx.replace(f"{Path.cwd()}/", ""))
