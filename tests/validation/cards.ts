// The cards that were measured, as presets with those cards' SM counts and clocks.
import type { Gpu, Settings } from "./simulator";

/** The H100's timings, taken as the same nanoseconds at another clock. */
function hbm3(megahertz: number): Settings {
    const clocks = {
        cl: 22,
        cwl: 6,
        rcd: 22,
        rp: 22,
        ras: 54,
        rc: 76,
        rrd: 6,
        rrd_l: 10,
        wr: 25,
        wtr: 10,
        wtr_l: 13,
        rtp: 6,
        faw: 48,
        rfc: 207,
        refi: 6213,
    };
    const timings = Object.entries(clocks).map(([name, count]): [string, number] => [
        `dram.timing.${name}`,
        Math.round((count * megahertz) / 1593),
    ]);
    return { ...Object.fromEntries(timings), "dram.clock_mhz": megahertz };
}

const hopper = { "sm.count": 132, "chip.clock_mhz": 1980 };
const sixStacks = { "dram.channels": 48, "l2.size_bytes": 60 << 20 };

const cards: Record<string, Gpu> = {
    quadro: { preset: "v100", set: { "chip.clock_mhz": 1132, "dram.clock_mhz": 850 } },
    a40: {
        preset: "rtx3090",
        set: { "sm.count": 84, "chip.clock_mhz": 1740, "dram.clock_mhz": 1812 },
    },
    a6000: {
        preset: "rtx3090",
        set: { "sm.count": 84, "chip.clock_mhz": 1800, "dram.clock_mhz": 2000 },
    },
    l40: {
        preset: "rtx4090",
        set: {
            "sm.count": 142,
            "chip.clock_mhz": 2490,
            "dram.clock_mhz": 2250,
            "l2.size_bytes": 96 << 20,
            "l2.ways": 16,
        },
    },
    h100sxm: { preset: "h100", set: { ...hopper, ...hbm3(2619) } },
    gh200: { preset: "h100", set: { ...hopper, ...sixStacks, ...hbm3(2619) } },
    h200: { preset: "h100", set: { ...hopper, ...sixStacks, ...hbm3(3135) } },
};

export function cardNamed(name: string, more: Settings = {}): Gpu {
    const { preset, set } = cards[name] ?? { preset: name };
    return { preset, set: { ...set, ...more } };
}
