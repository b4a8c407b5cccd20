"""Writes triton_softmax.ptx, here with Triton 3.3."""

from pathlib import Path

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def softmax(x, out, stride, scale, WIDTH: tl.constexpr):
    column = tl.arange(0, WIDTH) * stride + tl.program_id(0)
    values = tl.load(x + column) * scale
    powers = tl.exp(values - tl.max(values, axis=0))
    tl.store(out + tl.program_id(0) * WIDTH + tl.arange(0, WIDTH), powers / tl.sum(powers, axis=0))


types = {"x": "*fp32", "out": "*fp32", "stride": "i32", "scale": "fp32", "WIDTH": "constexpr"}
source = triton.compiler.ASTSource(softmax, types, {"WIDTH": 256})
kernel = triton.compile(source, target=GPUTarget("cuda", 80, 32))
ptx = kernel.asm["ptx"].replace(f"{Path(triton.__file__).parents[1]}/", "")
Path("triton_softmax.ptx").write_text(ptx.replace(f"{Path.cwd()}/", ""))
print(kernel.metadata.num_warps, kernel.metadata.shared)
