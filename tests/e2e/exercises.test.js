// The built-in exercises: their sources earn the grades that they should, and the values that their
// tests take from a solution are those that plain JavaScript gives.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { call, folderWith, json, native, root, succeed } from "./support.js";

const course = join(root, "presets/exercises");
const names = readdirSync(course).filter((name) => name !== "course.toml");

const list = (length, element) => Array.from({ length }, (_, index) => element(index));
const sum = (length, term) => list(length, term).reduce((total, value) => total + value, 0);
const matrix = (rows, cols, element) => list(rows, (r) => list(cols, (c) => element(r, c))).flat();
const rowsOf = (values, n) => list(values.length / n, (r) => values.slice(r * n, (r + 1) * n));
const clamp = (index, size) => Math.min(Math.max(index, 0), size - 1);

const product = ({ a, b }, m, n, k) => ({
    c: matrix(m, n, (row, col) => sum(k, (i) => a[row * k + i] * b[i * n + col])),
});

/** Each takes a test's buffers and its launch's numbers, and gives the buffers to be compared. */
const references = {
    even_odd(buffers, n, steps) {
        const rules = [(x) => Math.imul(x, x) + 1, (x) => x ^ (x >>> 1)];
        const iterate = (i) =>
            list(steps, () => i % 2).reduce((x, r) => rules[r](x), buffers.in[i]);
        return { out: list(n, (i) => iterate(i) >>> 0) };
    },
    matrix_vector: ({ a, x }, rows, cols) => ({
        y: list(rows, (row) => sum(cols, (col) => a[row * cols + col] * x[col])),
    }),
    compaction(buffers, n) {
        const unwritten = -99;
        const kept = rowsOf(buffers.in, n).map((row) => row.filter((value) => value > 0));
        return {
            out: matrix(kept.length, n, (row, i) => kept[row][i] ?? unwritten),
            counts: kept.map((row) => row.length),
        };
    },
    histogram: ({ pixels }) => ({
        counts: list(64, (bin) => pixels.filter((pixel) => pixel >> 2 === bin).length),
    }),
    convolution: (buffers, n) => ({
        out: list(n, (i) => sum(17, (k) => buffers.weights[k] * (buffers.in[i + k - 8] ?? 0))),
    }),
    box_blur(buffers, rows, cols) {
        const pixel = (row, col) => buffers.in[clamp(row, rows) * cols + clamp(col, cols)];
        const square = (row, col) => sum(7, (y) => sum(7, (x) => pixel(row + y - 3, col + x - 3)));
        return { out: matrix(rows, cols, (row, col) => Math.floor(square(row, col) / 49)) };
    },
    tiled_product: product,
    register_tiles: product,
    softmax: (buffers, n) => ({
        // Doubles hold these powers with no maximum taken away.
        out: rowsOf(buffers.in, n).flatMap((row) => {
            const total = sum(n, (i) => Math.exp(row[i]));
            return row.map((x) => Math.exp(x) / total);
        }),
    }),
    tensor_cores: product,
};

/** Zero or a normal number. */
function fromHalf(bits) {
    const size = bits & 0x7fff ? (1024 + (bits & 1023)) * 2 ** (((bits >> 10) & 31) - 25) : 0;
    return bits & 0x8000 ? -size : size;
}

const decoders = {
    u8: (bytes) => [...new Uint8Array(bytes)],
    u32: (bytes) => [...new Uint32Array(bytes)],
    i32: (bytes) => [...new Int32Array(bytes)],
    f16: (bytes) => [...new Uint16Array(bytes)].map(fromHalf),
    f32: (bytes) => [...new Float32Array(bytes)],
};

/** The tests of an exercise that take values from its solution, with the buffers that do. */
function testsAgainstSolution(name) {
    const settings = readFileSync(join(course, name, "exercise.md"), "utf8").split("+++")[1];
    const tests = settings
        .split("[[test]]")
        .slice(1)
        .map((table) => ({
            gpu: settings.match(/^gpu = "(.+)"/m)[1],
            input: table.match(/^input = "(.+)"/m)[1],
            compared: [...table.matchAll(/(\w+) = "solution"/g)].map(([, buffer]) => buffer),
        }));
    return tests.filter(({ compared }) => compared.length > 0);
}

/** Runs one of those. It gives every buffer as the solution leaves it, and the launch's numbers. */
function runSolution(name, { gpu, input }) {
    const folder = folderWith({});
    cpSync(join(course, name, input), join(folder, input));
    cpSync(join(course, name, "solution.cu"), join(folder, `${name}.cu`));
    const workload = readFileSync(join(folder, input), "utf8");
    const declared = [...workload.matchAll(/^(\w+) = { type = "(\w+)"/gm)];
    const dumps = declared.flatMap(([, buffer]) => ["--dump", `${buffer}=${buffer}.bin`]);
    succeed([...native, "run", input, "--gpu", gpu, "--functional", ...dumps], folder);

    const buffers = {};
    for (const [, buffer, type] of declared) {
        const bytes = new Uint8Array(readFileSync(join(folder, `${buffer}.bin`)));
        buffers[buffer] = decoders[type](bytes.buffer);
    }
    const args = JSON.parse(workload.match(/^args = (.+)/m)[1]);
    return { buffers, numbers: args.filter((arg) => typeof arg === "number") };
}

test("in each of at least 15 exercises, the starter fails and the solution passes", () => {
    const { passed, contents } = json(native, ["course", "check", course]);
    assert.ok(passed);
    assert.ok(contents.length >= 15);
    assert.deepEqual(contents.map(({ name }) => name).sort(), names.toSorted());
});

for (const name of names) {
    test(`${name}: the plain solution is right, misses a budget, and is given advice`, () => {
        const folder = join(course, name);
        assert.match(readFileSync(join(folder, "exercise.md"), "utf8"), /^plain = "plain.cu"$/m);
        const { stdout } = call(native, ["grade", folder, join(folder, "plain.cu"), "--json"]);
        const [{ right, tests }] = JSON.parse(stdout);
        assert.ok(right);
        const missed = tests.find(({ passed }) => !passed);
        assert.equal(missed?.cause, "budget");
        assert.ok(missed.finding || missed.hint);
    });

    for (const trial of testsAgainstSolution(name)) {
        test(`${name}: the solution gives JavaScript's values for ${trial.input}`, () => {
            const { buffers, numbers } = runSolution(name, trial);
            const expected = references[name](buffers, ...numbers);
            for (const buffer of trial.compared) {
                assert.equal(buffers[buffer].length, expected[buffer].length);
                expected[buffer].forEach((wanted, i) => {
                    const got = buffers[buffer][i];
                    const slack = name === "softmax" ? 1e-5 * wanted + 1e-30 : 0;
                    assert.ok(
                        Math.abs(got - wanted) <= slack,
                        `${buffer}[${i}] is ${got}, not ${wanted}`,
                    );
                });
            }
        });
    }
}
