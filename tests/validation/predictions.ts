// The tables and the plot that are made of the comparisons with real cards.
import type { Comparison } from "./comparisons";
import { error, figure, meanAbsolute, type Section, signed, table } from "./table";

interface Kind {
    set: string;
    label: string;
    colour: string;
    /** The mean absolute error above which the check fails. */
    tolerance: number;
}

// The colours are Okabe and Ito's.
const predicted: Kind[] = [
    { set: "programs", label: "Programs on a V100", colour: "#0072b2", tolerance: 0.18 },
    { set: "ladder", label: "Products on an RTX A6000", colour: "#009e73", tolerance: 0.15 },
    { set: "tuning", label: "Filters on an RTX 3090", colour: "#e69f00", tolerance: 0.15 },
    {
        set: "small ladder",
        label: "Products said to be on an RTX 3090",
        colour: "#d55e00",
        tolerance: 0.4,
    },
];

const calibrated: Kind[] = [
    { set: "strides", label: "Strides in the L1", colour: "#999999", tolerance: 0.1 },
    { set: "stream", label: "Streams, by occupancy", colour: "#999999", tolerance: 0.1 },
    { set: "bulk copies", label: "Bulk copies from DRAM", colour: "#999999", tolerance: 0.1 },
    {
        set: "small kernels",
        label: "Small kernels, in streams and graphs",
        colour: "#999999",
        tolerance: 0.1,
    },
];

export type Pair = Pick<Comparison, "measured" | "simulated">;

export const errorOf = ({ simulated, measured }: Pair): number => error(simulated, measured);
const of = (all: Comparison[], set: string): Comparison[] => all.filter((each) => each.set === set);

/** Spearman's. Equal values, which are rare, share the lower rank. */
export function rankCorrelation(some: Pair[]): number {
    const rank = (one: Pair, key: "measured" | "simulated"): number =>
        some.filter((other) => other[key] < one[key]).length;
    const squares = some.reduce(
        (sum, one) => sum + (rank(one, "measured") - rank(one, "simulated")) ** 2,
        0,
    );
    return 1 - (6 * squares) / (some.length * (some.length ** 2 - 1));
}

function summary(all: Comparison[], kinds: Kind[]): Section {
    const failures: string[] = [];
    const rows = kinds.map(({ set, label, tolerance }) => {
        const some = of(all, set);
        const errors = some.map(errorOf);
        const mean = `${(100 * meanAbsolute(errors)).toFixed(1)}%`;
        if (!(meanAbsolute(errors) <= tolerance)) {
            failures.push(`${label}: ${mean}`);
        }
        return [
            label,
            String(some.length),
            mean,
            signed(Math.min(...errors)),
            signed(Math.max(...errors)),
            rankCorrelation(some).toFixed(2),
        ];
    });
    return {
        text: table(
            ["Set", "Cases", "Mean absolute error", "Least", "Greatest", "Rank correlation"],
            rows,
        ),
        failures,
    };
}

function programs(all: Comparison[]): Section {
    const rows = of(all, "programs").map((each) => [
        each.name,
        figure(each.measured),
        figure(each.simulated),
        signed(errorOf(each)),
    ]);
    return { text: table(["Program", "V100, µs", "Warpscope", "Error"], rows), failures: [] };
}

function ladder(steps: Comparison[]): Section {
    const rows = steps.map((step, i) => {
        const gain = (key: "measured" | "simulated"): string =>
            i === 0 ? "" : ((steps[i - 1]?.[key] ?? NaN) / step[key]).toFixed(2);
        return [
            step.name,
            figure(step.measured),
            figure(step.simulated),
            signed(errorOf(step)),
            gain("measured"),
            gain("simulated"),
        ];
    });
    return {
        text: table(["Step", "Card, µs", "Warpscope", "Error", "The card's gain", "Ours"], rows),
        failures: [],
    };
}

export const sectionsOfCards: Record<string, (all: Comparison[]) => Section> = {
    predictions: (all) => summary(all, predicted),
    calibration: (all) => summary(all, calibrated),
    equivalents: programs,
    ladder: (all) => ladder(of(all, "ladder")),
    "small-ladder": (all) => ladder(of(all, "small ladder")),
};

/** Both axes run from 1 µs to 1 s. */
export function plot(all: Comparison[]): string {
    const [left, bottom, decade] = [70, 440, 70];
    const x = (time: number): string => (left + decade * Math.log10(time)).toFixed(1);
    const y = (time: number): string => (bottom - decade * Math.log10(time)).toFixed(1);
    const parts = ["1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms", "1 s"].map(
        (label, power) => {
            const time = 10 ** power;
            return (
                `<path d="M${x(time)} ${y(1)}V${y(1e6)}M${x(1)} ${y(time)}H${x(1e6)}" stroke="#e4e4e4"/>` +
                `<text x="${x(time)}" y="458" text-anchor="middle">${label}</text>` +
                `<text x="64" y="${y(time)}" dy="4" text-anchor="end">${label}</text>`
            );
        },
    );
    parts.push(`<path d="M${x(1)} ${y(1)}L${x(1e6)} ${y(1e6)}" stroke="#333"/>`);
    for (const { set, colour } of [...calibrated, ...predicted]) {
        const radius = predicted.some((kind) => kind.set === set) ? "3.5" : "1.5";
        for (const { measured, simulated } of of(all, set).filter((each) => each.measured >= 1)) {
            parts.push(
                `<circle cx="${x(measured)}" cy="${y(simulated)}" r="${radius}" fill="${colour}"/>`,
            );
        }
    }
    for (const [i, { label, colour }] of [
        ...predicted,
        { label: "Calibration", colour: "#999999" },
    ].entries()) {
        parts.push(
            `<g transform="translate(84 ${String(36 + 18 * i)})"><circle r="3.5" fill="${colour}"/><text x="10" y="4">${label}</text></g>`,
        );
    }
    return [
        '<svg xmlns="http://www.w3.org/2000/svg" width="520" height="490" font-family="sans-serif" font-size="12" role="img">',
        "<title>Simulated against measured time</title>",
        '<rect width="520" height="490" fill="#fff"/>',
        ...parts,
        '<text x="280" y="480" text-anchor="middle">Measured on the card</text>',
        '<text transform="translate(14 230) rotate(-90)" text-anchor="middle">Simulated</text>',
        "</svg>\n",
    ].join("\n");
}
