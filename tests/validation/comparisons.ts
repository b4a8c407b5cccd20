// Each measurement of tests/data/cards/measured.csv, beside our own kernel of the same shape.
import { cardNamed } from "./cards";
import { type Result, runProgram, type Settings, settingsOf } from "./simulator";
import { readRows } from "./table";

/** Both are in microseconds. */
export interface Comparison {
    set: string;
    card: string;
    name: string;
    measured: number;
    simulated: number;
}

class Card {
    readonly megahertz: number;
    readonly sms: number;
    readonly l2Bytes: number;

    constructor(readonly name: string) {
        const settings = settingsOf(cardNamed(name));
        this.megahertz = Number(settings["chip.clock_mhz"]);
        this.sms = Number(settings["sm.count"]);
        this.l2Bytes = Number(settings["l2.size_bytes"]);
    }

    run(
        file: string,
        words: (string | number)[],
        set: Settings = {},
        options: string[] = [],
    ): Result["launches"] {
        return runProgram(
            `tests/data/cards/${file}.cu`,
            words.map(String),
            cardNamed(this.name, set),
            options,
        ).launches;
    }

    total(launches: Result["launches"]): number {
        return launches.reduce((sum, { cycles }) => sum + cycles, 0) / this.megahertz;
    }

    last(launches: Result["launches"]): number {
        return this.total(launches.slice(-1));
    }

    /** What the last launch takes beyond the one before, which leaves out starting and ending. */
    difference(launches: Result["launches"]): number {
        return this.last(launches) - this.last(launches.slice(0, -1));
    }
}

type Measure = (card: Card, name: string, value: number) => [measured: number, simulated: number];

/** One SM stands for all, in a kernel that they do not hold each other up in. */
const oneSm = { "sm.count": 1, "sm.per_tpc": 1, "chip.launch_latency_cycles": 0 };

const productTime = (side: number, gigaflops: number): number => (2 * side ** 3) / gigaflops / 1000;

const measures: Record<string, Measure> = {
    programs: (card, name, cycles) => [
        cycles / card.megahertz,
        card.total(card.run("applications", [name])),
    ],

    "small ladder": (card, name, gigaflops) => [
        productTime(512, gigaflops),
        card.last(card.run("products", [name, 512, 512, 512, 2])),
    ],

    // Six blocks or more of a quarter of the depth, scaled to the busiest SM's share of 4096 cubed.
    ladder(card, name, gigaflops) {
        const side = { columns: 64, "register tiles": 128, float4: 128 }[name] ?? 32;
        const [down, across] = side === 64 ? [2, 4] : [2, 3];
        const time = card.total(
            card.run("products", [name, down * side, across * side, 1024, 1], oneSm),
        );
        return [
            productTime(4096, gigaflops),
            ((4 * time) / (down * across)) * Math.ceil((4096 / side) ** 2 / card.sms),
        ];
    },

    tuning(card, name, milliseconds) {
        const numbers = name.split(" ").map(Number);
        const [wide = 0, high = 0, across = 0, down = 0] = numbers;
        const macros = ["WIDE", "HIGH", "ACROSS", "DOWN", "PADDED"].map(
            (macro, i) => `-D${macro}=${String(numbers[i])}`,
        );
        const launches = card.run("filter", [2], oneSm, macros);
        const blocks = Math.ceil(4096 / wide / across) * Math.ceil(4096 / high / down);
        return [
            1000 * milliseconds,
            ((card.difference(launches) / (2 * (launches[0]?.grid[0] ?? NaN))) * blocks) / card.sms,
        ];
    },

    // 32 warps take 32 more turns of 8 loads.
    strides: (card, name, cycles) => [
        (cycles * 32 * 32 * 8) / card.megahertz,
        card.difference(card.run("memory", name.split(" "))),
    ],

    // A small L2 lets short arrays stand for long ones.
    stream(card, name, gigabytes) {
        const [kernel = "", threads, resident] = name.split(" ");
        const blocks =
            card.sms * Number(resident) * Math.max(6, 4096 / Number(threads) / Number(resident));
        const bytes = 8 * blocks * Number(threads) * ({ scale: 2, triad: 4 }[kernel] ?? 1);
        const launches = card.run("memory", [...name.split(" "), blocks], {
            "l2.size_bytes": card.l2Bytes / 16,
        });
        return [bytes / gigabytes / 1000, card.difference(launches)];
    },

    "bulk copies"(card, name, gibibytes) {
        const [blocks = 0, bytes = 0] = name.split(" ").map(Number);
        return [
            (1e6 * 12 * blocks * bytes) / 2 ** 30 / gibibytes,
            card.difference(card.run("bulk", [blocks, bytes])),
        ];
    },

    "small kernels": (card, name, gigabytes) => [
        (16 * Number(name.split(" ")[1])) / gigabytes / 1000,
        card.last(card.run("memory", name.split(" "))),
    ],
};

export function compareWithCards(): Comparison[] {
    const cards = new Map<string, Card>();
    return readRows("tests/data/cards/measured.csv").map(
        ({ set = "", card = "", case: name = "", value }) => {
            const measure = measures[set];
            if (measure === undefined) {
                throw new Error(`there is no set '${set}'`);
            }
            const known = cards.get(card) ?? new Card(card);
            cards.set(card, known);
            const [measured, simulated] = measure(known, name, Number(value));
            return { set, card, name, measured, simulated };
        },
    );
}
