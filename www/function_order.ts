// Puts a Wasm module's like functions side by side, since gzip looks back only 32 KiB for repeats.
// No instruction changes but for the functions' numbers.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const CODE_SECTION = 10;
const PHRASE_BYTES = 8;
/** A function is compared with so much of the code before it. */
const RECENT_BYTES = 12_000;
/** A phrase that more functions have is always within gzip's reach. */
const COMMON = 200;
/** Those that Emscripten uses. The module no longer lists them. */
const FEATURES = [
    "simd",
    "exception-handling",
    "bulk-memory",
    "nontrapping-float-to-int",
    "reference-types",
    "multivalue",
];

function functionBodies(module: Buffer): Buffer[] {
    let at = 8;
    const number = (): number => {
        const byte = module.readUInt8(at++);
        return byte < 128 ? byte : byte - 128 + 128 * number();
    };
    const sized = (): Buffer => {
        const size = number();
        at += size;
        return module.subarray(at - size, at);
    };
    while (module.readUInt8(at++) !== CODE_SECTION) {
        sized();
    }
    number();
    return Array.from({ length: number() }, sized);
}

interface Phrase {
    users: Candidate[];
    /** How many of the recent functions have it. */
    recent: number;
}

interface Candidate {
    index: number;
    bytes: number;
    phrases: Phrase[];
    /** Its phrases that a recent function has too, with more weight on the rare ones. */
    shared: number;
}

function candidatesOf(bodies: Buffer[]): Candidate[] {
    const known = new Map<number, Phrase>();
    return bodies.map((body, index) => {
        const candidate: Candidate = { index, bytes: body.length, phrases: [], shared: 0 };
        for (let at = 0; at + PHRASE_BYTES <= body.length; ++at) {
            const hash =
                (Math.imul(body.readInt32LE(at), 0x9e3779b1) ^
                    Math.imul(body.readInt32LE(at + 4), 0x85ebca6b)) >>
                2;
            const phrase = known.get(hash) ?? { users: [], recent: 0 };
            known.set(hash, phrase);
            if (phrase.users.at(-1) !== candidate) {
                phrase.users.push(candidate);
                candidate.phrases.push(phrase);
            }
        }
        return candidate;
    });
}

/** Greedily: the next is always the one that is most like those just before it. */
function likeTogether(bodies: Buffer[]): number[] {
    const left = candidatesOf(bodies);
    const recent: Candidate[] = [];
    let recentBytes = 0;
    const count = ({ bytes, phrases }: Candidate, change: 1 | -1): void => {
        recentBytes += change * bytes;
        for (const phrase of phrases.filter(({ users }) => users.length <= COMMON)) {
            phrase.recent += change;
            if (phrase.recent === (change === 1 ? 1 : 0)) {
                for (const user of phrase.users) {
                    user.shared += change / Math.sqrt(phrase.users.length);
                }
            }
        }
    };
    const likeness = ({ shared, phrases }: Candidate): number => shared / (phrases.length + 16);
    return bodies.map(() => {
        const next = left.reduce((best, each) => (likeness(each) > likeness(best) ? each : best));
        left.splice(left.indexOf(next), 1);
        recent.push(next);
        count(next, 1);
        while (recentBytes > RECENT_BYTES && recent.length > 1) {
            count(recent.shift() ?? next, -1);
        }
        return next.index;
    });
}

function encoded(number: number): number[] {
    return number < 128 ? [number] : [(number % 128) + 128, ...encoded(number >> 7)];
}

function withSize(bytes: number[]): number[] {
    return encoded(bytes.length).concat(bytes);
}

/** Binaryen can sort functions by name, so each is named after its place. */
function nameSection(order: number[], imported: number): Buffer {
    const text = (name: string): number[] => withSize([...Buffer.from(name)]);
    const names = order
        .map((index, place) => ({ index, name: `f${String(place).padStart(7, "0")}` }))
        .sort((one, other) => one.index - other.index)
        .flatMap(({ index, name }) => [...encoded(imported + index), ...text(name)]);
    const functions = withSize(encoded(order.length).concat(names));
    return Buffer.from([0].concat(withSize([...text("name"), 1].concat(functions))));
}

export function orderFunctions(from: string, to: string): void {
    const module = readFileSync(from);
    const imported = WebAssembly.Module.imports(new WebAssembly.Module(module)).filter(
        ({ kind }) => kind === "function",
    ).length;
    const names = nameSection(likeTogether(functionBodies(module)), imported);
    writeFileSync(to, Buffer.concat([module, names]));
    const binaryen = execFileSync("em-config", ["BINARYEN_ROOT"], { encoding: "utf8" }).trim();
    execFileSync(`${binaryen}/bin/wasm-opt`, [
        ...FEATURES.map((feature) => `--enable-${feature}`),
        "--reorder-functions-by-name",
        to,
        "-o",
        to,
    ]);
}
