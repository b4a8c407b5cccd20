// The eight examples beside GPGPU-Sim's recorded cycle counts.
import { run, type Settings } from "./simulator";
import { error, figure, readRows, type Section, signed, table } from "./table";

const tolerance = 0.25;

/** GPGPU-Sim times PTX as written, and its copies warm the L2. */
const conditions: Settings = { "lowering.optimise": false, "l2.warmed_by_copies": true };

export function peer(): Section {
    const failures: string[] = [];
    const rows = readRows("tests/data/gpgpu-sim.csv").map(({ kernel = "", gpu = "", cycles }) => {
        const ours = run(kernel, { preset: gpu, set: conditions }).cycles;
        const off = error(ours, Number(cycles));
        if (Math.abs(off) > tolerance) {
            failures.push(`${kernel} on ${gpu}: ${signed(off)} from GPGPU-Sim`);
        }
        return [kernel, gpu, figure(Number(cycles)), figure(ours), signed(off)];
    });
    return { text: table(["Example", "GPU", "GPGPU-Sim", "Warpscope", "Difference"], rows, 2), failures };
}
