// Clusters and tensor maps, from each kind of host: our compiler, nvcc's binaries and workloads.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { call, folderWith, json, native, noNvcc, root, succeed } from "./support.js";

const source = join(root, "tests/runtime/conformance/hopper.cu");
const h100 = ["--gpu", "h100"];
const nvcc = ["nvcc", "-cudart", "shared", "-arch=sm_90a", "-w", "-o", "app"];

test("Hopper's conformance program", { skip: noNvcc }, async (t) => {
    const folder = folderWith({});
    succeed([...nvcc, source, "-lcuda"], folder);
    const run = (...args) => succeed([...native, "run", source, ...h100, "--quiet", ...args]);
    for (const part of run().trim().split("\n")) {
        await t.test(`${part} prints the same under run and exec, and its capture replays`, () => {
            const exec = ["exec", ...h100, "--json", "--capture", "p.wscap", "--", "./app", part];
            const live = JSON.parse(succeed([...native, ...exec], folder));
            assert.match(live.stdout, /(^|\n)PASS\n$/);
            assert.equal(run("--", part), live.stdout);
            assert.equal(run("--functional", "--", part), live.stdout);
            if (live.launches.length > 0) {
                const replay = json(native, ["run", "p.wscap", ...h100], folder);
                assert.deepEqual(replay.launches, live.launches);
            }
        });
    }
    await t.test("ptxas accepts our PTX of it, which keeps no parameter in local memory", () => {
        const ptx = succeed([...native, "compile", source, ...h100]);
        assert.doesNotMatch(ptx, /\.local/);
        succeed(["ptxas", "-arch=sm_90a", "k.ptx"], folderWith({ "k.ptx": ptx }));
    });
});

test("the wrappers have libcu++'s signatures, and PTX that ptxas accepts", { skip: noNvcc }, () => {
    const wrappers = join(root, "tests/runtime/conformance/wrappers.cu");
    const folder = folderWith({ "k.ptx": succeed([...native, "compile", wrappers, ...h100]) });
    succeed(["ptxas", "-arch=sm_90a", "k.ptx"], folder);
    succeed(["nvcc", "-arch=sm_90a", "-ptx", wrappers], folder);
});

const features = `#include <cstdio>
__global__ void k() {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    printf("all\\n");
#else
    printf("portable\\n");
#endif
}
int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }`;

test("h100 has sm_90a's features unless -arch leaves them out", () => {
    const folder = folderWith({ "k.cu": features });
    const run = (...flags) => succeed([...native, "run", "k.cu", "--quiet", ...flags], folder);
    assert.equal(run(...h100), "all\n");
    assert.equal(run(...h100, "-arch=sm_90a"), "all\n");
    assert.equal(run(...h100, "-arch=sm_90"), "portable\n");
    assert.equal(run("--gpu", "a100"), "portable\n");
});

test("of a binary's PTX for sm_90 and sm_90a, h100 runs the second", { skip: noNvcc }, () => {
    const folder = folderWith({ "k.cu": features });
    succeed([...nvcc, "k.cu"], folder);
    assert.equal(succeed([...native, "exec", ...h100, "--quiet", "./app"], folder), "all\n");
    assert.equal(
        succeed([...native, "run", "--nvcc", "k.cu", ...h100, "--quiet"], folder),
        "all\n",
    );
});

const encoder = `#include <cuda.h>
#include <cstdlib>
int main(int, char** argv) {
    void* found;
    if (argv[1][0] == 'c') return cudaGetDriverEntryPointByVersion(argv[1], &found, 12000, 0);
    CUtensorMap map;
    const cuuint64_t sizes[] = {64, 64, 64}, strides[] = {64, 4096};
    const cuuint32_t box[] = {32, 8, 8}, steps[] = {1, 1, 1};
    cudaMalloc(&found, 64 * 4096);
    return cuTensorMapEncodeTiled(&map, (CUtensorMapDataType)atoi(argv[1]), 3, found, sizes, strides,
        box, steps, (CUtensorMapInterleave)atoi(argv[2]), (CUtensorMapSwizzle)atoi(argv[3]),
        CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) % 100;
}`;

test("a tensor map's flaw is told, and what is lacking is named", { skip: noNvcc }, () => {
    const folder = folderWith({ "k.cu": encoder });
    succeed([...nvcc, "k.cu", "-lcuda"], folder);
    for (const [gpu, words, status, said] of [
        ["h100", "0 0 1", 0, /^$/],
        ["h100", "1 0 1", 1, /a row of the box has 64 bytes, and its swizzle spans only 32/],
        ["a100", "0 0 1", 1, /tensor maps need compute capability 9.0/],
        ["h100", "13 0 0", 2, /packed 4-bit or 6-bit numbers, which Warpscope does not support/],
        ["h100", "0 1 0", 2, /an interleaved tensor map/],
        ["h100", "0 0 4", 2, /SWIZZLE_128B_ATOM/],
        ["h100", "cuMemAlloc", 2, /the driver's cuMemAlloc/],
    ]) {
        const options = ["--gpu", gpu, "--quiet", "--"];
        for (const route of [
            ["run", "k.cu", ...options],
            ["exec", ...options, "./app"],
        ]) {
            const result = call(native, [...route, ...words.split(" ")], folder);
            assert.match(result.stderr, said);
            assert.equal(result.status, status, route.join(" ") + words);
        }
    }
});

test("a tensor map that the host's compiler misplaces is still made", { skip: noNvcc }, () => {
    const misplaced = "CUtensorMap two[2], &map = *(CUtensorMap*)((char*)two + 16);";
    const folder = folderWith({ "k.cu": encoder.replace("CUtensorMap map;", misplaced) });
    succeed([...nvcc, "k.cu", "-lcuda"], folder);
    const result = call(native, ["exec", ...h100, "--quiet", "--", "./app", "0", "0", "0"], folder);
    assert.equal(result.status, 0);
    assert.match(result.stderr, /warning: this CUtensorMap is not at a multiple of 64 bytes/);
});

test("exec names a call of the driver that it does not have", { skip: noNvcc }, () => {
    const text = "#include <cuda.h>\nint main() { return cuInit(0) + cuModuleLoad(0, 0); }";
    const folder = folderWith({ "k.cu": text });
    succeed([...nvcc, "k.cu", "-lcuda"], folder);
    const { status, stderr } = call(native, ["exec", ...h100, "./app"], folder);
    assert.equal(status, 2);
    assert.match(stderr, /it calls cuModuleLoad of libcuda/);
});

test("__cluster_dims__ is refused for a GPU that has no clusters", () => {
    const folder = folderWith({ "k.cu": "__global__ void __cluster_dims__(2) k() {}" });
    const { stderr } = call(native, ["compile", "k.cu", "--gpu", "a100"], folder);
    assert.match(stderr, /k.cu:1:.*__cluster_dims__ needs compute capability 9.0/);
});

test("wgmma's accumulators are not copied between products", { skip: noNvcc }, () => {
    const text = `__device__ void add(float (&d)[4], unsigned long long a) {
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 1, 1, 1, 0, 0;"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "l"(a));
}
__device__ void step(float (&d)[2][4], unsigned long long a) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    add(d[0], a), add(d[1], a + 1), add(d[0], a + 2);
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
}
__global__ void k(float* out, unsigned long long a, int n) {
    float d[2][4] = {};
    step(d, a);
    for (int i = 0; i < n; ++i) step(d, a + 4 * i);
    for (int i = 0; i < 8; ++i) out[i] = d[i / 4][i % 4];
}`;
    const ptx = succeed([...native, "compile", "k.cu", ...h100], folderWith({ "k.cu": text }));
    assert.doesNotMatch(ptx.slice(ptx.indexOf("wgmma.fence")), /mov\.f32/);
    // With -v, ptxas says where it has had to add a fence or a wait.
    const built = call(["ptxas"], ["-v", "-arch=sm_90a", "k.ptx"], folderWith({ "k.ptx": ptx }));
    assert.equal(built.status, 0, built.stderr);
    assert.doesNotMatch(built.stderr, /injected|serialized/);
});

const corner = `#include <cuda.h>
#include <cuda/ptx>
namespace ptx = cuda::ptx;
__global__ void corner(const __grid_constant__ CUtensorMap map) {
    __shared__ alignas(128) int tile[2][4];
    __shared__ uint64_t barrier;
    ptx::mbarrier_init(&barrier, 1);
    ptx::fence_proxy_async();
    ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, &map, {4, 3}, &barrier);
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &barrier, 32);
    while (!ptx::mbarrier_try_wait_parity(&barrier, 0)) {}
    if (blockIdx.x == 0) printf("%d %d %d\\n", tile[0][1], tile[1][1], __clusterSizeInBlocks());
}`;

function runCorner(map, launch = 'args = ["m"]') {
    const workload = `source = "k.cu"
[buffers]
a = { type = "i32", count = 32, init = "iota" }
[tensor_maps]
m = { buffer = "a", ${map} }
[[launch]]
kernel = "corner"
grid = 4
block = 1
${launch}`;
    const folder = folderWith({ "k.cu": corner, "w.toml": workload });
    return call(native, ["run", "w.toml", ...h100, "--quiet"], folder);
}

test("a workload passes a tensor map to a launch in clusters", () => {
    // Element 5 of row 3 is 3 x 8 + 5, and row 4 is outside the tensor.
    const result = runCorner("shape = [8, 4], box = [4, 2]", 'args = ["m"]\ncluster = [2, 1, 1]');
    assert.equal(result.stdout, "29 0 2\n", result.stderr);
});

test("a workload's bad tensor map or cluster is refused with its cause", () => {
    const good = "shape = [8, 4], box = [4, 2]";
    for (const [map, launch, said] of [
        ["shape = [8, 5], box = [4, 2]", undefined, /runs past the end of 'a'/],
        ["shape = [8, 4], box = [4]", undefined, /box takes 2 numbers/],
        [
            "shape = [6, 4], box = [4, 2]",
            undefined,
            /stride of dimension 1 must be a multiple of 16/,
        ],
        [`${good}, swizzle = 48`, undefined, /swizzle must be 32, 64 or 128/],
        [good, 'args = ["a"]', /name one of \[tensor_maps\]/],
        [good, 'args = ["m"]\ncluster = 3', /not a multiple of the cluster's/],
    ]) {
        assert.match(runCorner(map, launch).stderr, said);
    }
});
