// The eight examples beside GPGPU-Sim's recorded cycle counts.
import { run, type Settings, withNvccPtx } from "./simulator";
import { error, figure, readRows, type Section, signed, table } from "./table";

const tolerance = 0.25;

/** One change to either simulator that removes a cause, and the peer's cycles if it was changed. */
interface Trace {
    change: string;
    set?: Settings;
    peerCycles?: number;
}

const speedUp = "GPGPU-Sim with `internal_speedup = 8`";
const traces: Record<string, Trace | undefined> = {
    "vecadd gtx480": {
        change: "Warpscope with `dram.burst_bytes=32`",
        set: { "dram.burst_bytes": 32 },
    },
    "matmul_tiled gtx480": {
        change: "Warpscope with `sm.max_blocks=4`",
        set: { "sm.max_blocks": 4 },
    },
    "spmv gtx480": { change: speedUp, peerCycles: 174587 },
    "rowwalk gtx480": { change: speedUp, peerCycles: 251438 },
};

/** GPGPU-Sim times PTX as written, its copies warm the L2, and it has its own launch latency. */
function cyclesOf(kernel: string, preset: string, more: Settings = {}): number {
    const set = {
        "lowering.optimise": false,
        "l2.warmed_by_copies": true,
        ...(preset === "gtx480" ? {} : { "chip.launch_latency_cycles": 5000 }),
        ...more,
    };
    return run(withNvccPtx(kernel), { preset, set }).cycles;
}

export function peer(): Section {
    const failures: string[] = [];
    const traced: string[][] = [];
    const rows = readRows("tests/data/gpgpu-sim.csv").map(({ kernel = "", gpu = "", cycles }) => {
        const columns = (theirs: number, ours: number) => [
            figure(theirs),
            figure(ours),
            signed(error(ours, theirs)),
        ];
        const plain = cyclesOf(kernel, gpu);
        let [theirs, ours] = [Number(cycles), plain];
        const trace = traces[`${kernel} ${gpu}`];
        if (trace !== undefined) {
            [theirs, ours] = [trace.peerCycles ?? theirs, cyclesOf(kernel, gpu, trace.set)];
            traced.push([kernel, trace.change, ...columns(theirs, ours)]);
        }
        if (Math.abs(error(ours, theirs)) > tolerance) {
            failures.push(`${kernel} on ${gpu}: ${signed(error(ours, theirs))} from GPGPU-Sim`);
        }
        return [kernel, gpu, ...columns(Number(cycles), plain)];
    });
    const figures = ["GPGPU-Sim", "Warpscope", "Difference"];
    const tables = [
        table(["Example", "GPU", ...figures], rows, 2),
        table(["On gtx480", "With its cause removed", ...figures], traced, 2),
    ];
    return { text: tables.join("\n\n"), failures };
}
