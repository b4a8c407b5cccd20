// Whole programs beside a real V100. Their launches are here; their kernels' PTX is the user's.
import { join } from "node:path";

import { type Gpu, type Launch, run, type Workload } from "./simulator";
import { error, figure, meanAbsolute, readRows, type Section, signed, table } from "./table";

const target = 0.2;

/** The clocks at which the card was measured. Its copies pass through the L2. */
const v100: Gpu = {
    preset: "v100",
    set: { "chip.clock_mhz": 1132, "dram.clock_mhz": 850, "l2.warmed_by_copies": true },
};

type Program = Omit<Workload, "source">;

function range(first: number, end: number, step = 1): number[] {
    return Array.from({ length: Math.ceil((end - first) / step) }, (_, i) => first + i * step);
}

function launch(kernel: string, grid: number[], block: number[], ...args: Launch["args"]): Launch {
    return { kernel, grid, block, args };
}

/** No kernel's path depends on its data, so ones stand in for what the host copies in. */
function floats(
    copied: Record<string, number>,
    untouched: Record<string, number> = {},
): Program["buffers"] {
    const buffers: Program["buffers"] = {};
    for (const [name, count] of Object.entries({ ...copied, ...untouched })) {
        buffers[name] = name in copied ? ["f32", count, 1] : ["f32", count];
    }
    return buffers;
}

function backprop(inputs: number): Program {
    const weights = (inputs + 1) * 17;
    const grid = [1, inputs / 16];
    return {
        buffers: floats(
            { delta: 17, old: weights, input: inputs + 1, weights },
            { hidden: 17, sums: inputs },
        ),
        launches: [
            launch(
                "bpnn_layerforward_CUDA",
                grid,
                [16, 16],
                "input",
                "hidden",
                "weights",
                "sums",
                inputs,
                16,
            ),
            launch(
                "bpnn_adjust_weights_cuda",
                grid,
                [16, 16],
                "delta",
                16,
                "input",
                inputs,
                "weights",
                "old",
            ),
        ],
    };
}

function lud(n: number): Program {
    const launches = range(0, n, 16).flatMap((offset) => {
        const rest = (n - offset) / 16 - 1;
        return [
            launch("lud_diagonal", [1], [16], "m", n, offset),
            launch("lud_perimeter", [rest], [32], "m", n, offset),
            launch("lud_internal", [rest, rest], [16, 16], "m", n, offset),
        ];
    });
    return { buffers: floats({ m: n * n }), launches: launches.slice(0, -2) };
}

function needlemanWunsch(n: number, penalty: number): Program {
    const width = n / 16;
    const diagonal = (kernel: string) => (i: number) =>
        launch(kernel, [i], [16], "reference", "matrix", n + 1, penalty, i, width);
    return {
        buffers: { reference: ["i32", (n + 1) ** 2, 1], matrix: ["i32", (n + 1) ** 2, 1] },
        launches: [
            ...range(1, width + 1).map(diagonal("needle_cuda_shared_1")),
            ...range(width - 1, 0, -1).map(diagonal("needle_cuda_shared_2")),
        ],
    };
}

const square = 4096 ** 2;
const programs: Record<string, Program | undefined> = {
    "backprop-rodinia-3.1": backprop(65536),
    "lud-rodinia-3.1": lud(256),
    "nw-rodinia-3.1": needlemanWunsch(2048, 10),
    "polybench-2DConvolution": {
        buffers: floats({ a: square }, { b: square }),
        launches: [launch("Convolution2D_kernel", [128, 512], [32, 8], "a", "b")],
    },
    "polybench-3DConvolution": {
        buffers: floats({ a: 256 ** 3, b: 256 ** 3 }),
        launches: range(1, 255).map((i) =>
            launch("convolution3D_kernel", [8, 32], [32, 8], "a", "b", i),
        ),
    },
    "polybench-atax": {
        buffers: floats({ a: square, x: 4096, y: 4096, tmp: 4096 }),
        launches: [
            launch("atax_kernel1", [16], [256], "a", "x", "tmp"),
            launch("atax_kernel2", [16], [256], "a", "y", "tmp"),
        ],
    },
    "polybench-gemm": {
        buffers: floats({ a: 512 ** 2, b: 512 ** 2, c: 512 ** 2 }),
        launches: [launch("gemm_kernel", [16, 64], [32, 8], "a", "b", "c")],
    },
    "polybench-gesummv": {
        buffers: floats({ a: square, b: square, x: 4096, y: 4096, tmp: 4096 }),
        launches: [launch("gesummv_kernel", [16], [256], "a", "b", "x", "y", "tmp")],
    },
    vectorAdd: {
        buffers: floats({ a: 4e6, b: 4e6 }, { c: 4e6 }),
        launches: [launch("vecadd", [4e6 / 256], [256], "a", "b", "c", 4e6)],
    },
};

/** `folder` holds PROGRAM.ptx for each but the vector add, which is our own. */
export function applications(folder: string): Section {
    const rows: string[][] = [];
    const errors: [number[], number[]] = [[], []];
    for (const { program = "", size = "", ...cycles } of readRows(
        "tests/data/hardware-cycles.csv",
    )) {
        const launches = programs[program];
        if (launches === undefined) {
            continue;
        }
        const source =
            program === "vectorAdd"
                ? "tests/data/examples/vecadd.ptx"
                : join(folder, `${program}.ptx`);
        const real = Number(cycles.v100_cycles);
        const ours = run({ source, ...launches }, v100).cycles;
        const peer = error(Number(cycles.accelsim_cycles), real);
        errors[0].push(error(ours, real));
        errors[1].push(peer);
        rows.push([
            program,
            size,
            figure(real),
            figure(ours),
            signed(error(ours, real)),
            signed(peer),
        ]);
    }
    const means = errors.map((list) => `${(100 * meanAbsolute(list)).toFixed(1)}%`);
    rows.push(["Mean absolute error", "", "", "", ...means]);
    return {
        text: table(["Program", "Size", "V100", "Warpscope", "Error", "Accel-Sim's"], rows, 2),
        failures: meanAbsolute(errors[0]) <= target ? [] : [`V100 programs: ${String(means[0])}`],
    };
}
