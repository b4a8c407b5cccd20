// Sweeps on real Slurm.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { call, folderWith, json, native, start, succeed, until } from "../e2e/support.js";
import { storedPoints, sweep, tablesOf } from "../e2e/sweeps.js";
import { startCluster } from "./cluster.js";

const queue = () =>
    succeed(["squeue", "--noheader", "--array", "--format=%F"]).split("\n").slice(0, -1);

test("sweeps on Slurm", async (t) => {
    t.after(await startCluster());
    const cwd = folderWith({});
    const whole = join(cwd, "whole");
    succeed([...native, ...sweep, "--out", whole]);

    await t.test(
        "200 points, killed half way and resumed, equal an unbroken local sweep",
        async () => {
            const out = join(cwd, "it's 100% $HOME");
            const args = [...sweep, "--slurm", "--tasks", "8", "--jobs", "1", "--out", out];
            const { child, ended } = start(native, args, cwd);
            await until(() => storedPoints(out).length >= 90, "90 points");
            child.kill("SIGKILL");
            await ended;
            succeed(["scancel", "--me", "--signal=KILL", "--full"]);
            succeed(["scancel", "--me"]);
            await until(() => queue().length === 0, "an empty queue");
            const kept = storedPoints(out).length;
            assert.ok(kept < 200);

            const { status, stderr } = call(native, args, cwd);
            assert.equal(status, 0, stderr);
            assert.match(stderr, new RegExp(`Submitted ${200 - kept} points`));
            assert.deepEqual(tablesOf(out), tablesOf(whole));
        },
    );

    await t.test("one command submits once, collects, cancels and resumes", () => {
        const args = ["sweep", "reduce:small", "--vary", "sm.count=0..2", "--slurm"];
        const statuses = (stdout) => JSON.parse(stdout).points.map(({ status }) => status);
        for (let time = 0; time < 2; time++) {
            const { points } = json(native, [...args, "--detach", "--sbatch=--hold"], cwd);
            assert.deepEqual(
                points.map(({ status }) => status),
                Array(3).fill("pending"),
            );
            assert.deepEqual([queue().length, new Set(queue()).size], [3, 1]);
        }
        assert.equal(call(native, [...args, "--cancel"], cwd).status, 0);
        assert.deepEqual(queue(), []);
        assert.deepEqual(statuses(call(native, [...args, "--json"], cwd).stdout), [
            "failed",
            "ok",
            "ok",
        ]);
    });

    await t.test("sbatch's refusal is passed on", () => {
        const args = ["sweep", "vecadd", "--slurm", "--sbatch=--partition=none"];
        const { status, stderr } = call(native, args, folderWith({}));
        assert.equal(status, 2);
        assert.match(stderr, /invalid partition/i);
    });
});
