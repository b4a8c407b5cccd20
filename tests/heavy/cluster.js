// A Slurm cluster of one node on loopback, with its own key, ports and state. It needs no root.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { hostname, tmpdir, userInfo } from "node:os";
import { join } from "node:path";

import { call, until } from "../e2e/support.js";

async function freePorts(count) {
    const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
    await Promise.all(servers.map((server) => once(server, "listening")));
    const ports = servers.map((server) => server.address().port);
    await Promise.all(servers.map((server) => once(server.close(), "close")));
    return ports;
}

function configuration(folder, [controllerPort, nodePort]) {
    const { username } = userInfo();
    return `ClusterName=test
SlurmctldHost=${hostname().split(".")[0]}(127.0.0.1)
SlurmctldPort=${controllerPort}
SlurmdPort=${nodePort}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=${username}
SlurmdUser=${username}
AuthInfo=socket=${folder}/munge.socket
StateSaveLocation=${folder}/state
SlurmdSpoolDir=${folder}/spool
SlurmctldPidFile=${folder}/controller.pid
SlurmdPidFile=${folder}/node.pid
SlurmctldLogFile=${folder}/controller.log
SlurmdLogFile=${folder}/node.log
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES State=UP
`;
}

/** Points this process's Slurm commands at the cluster, and returns what stops it. */
export async function startCluster() {
    const folder = mkdtempSync(join(tmpdir(), "slurm-"));
    chmodSync(folder, 0o755);
    writeFileSync(join(folder, "munge.key"), randomBytes(128), { mode: 0o600 });
    writeFileSync(join(folder, "slurm.conf"), configuration(folder, await freePorts(2)));
    process.env.SLURM_CONF = join(folder, "slurm.conf");
    process.env.PATH += ":/usr/sbin";

    const daemons = [];
    const daemon = (program, ...args) => {
        const child = spawn(program, args, { stdio: "ignore" });
        daemons.unshift({ child, ended: once(child, "exit") });
    };
    const stop = async () => {
        for (const { child, ended } of daemons) {
            child.kill();
            await ended;
        }
        rmSync(folder, { recursive: true, force: true });
    };
    const ready = (look) => () => {
        const dead = daemons.find(({ child }) => child.exitCode !== null);
        if (dead !== undefined) {
            const logs = call(["sh", "-c", "tail *.log"], [], folder).stdout;
            throw new Error(`${dead.child.spawnfile} has stopped:\n${logs}`);
        }
        return look();
    };
    try {
        const files = {
            socket: "socket",
            "key-file": "key",
            "pid-file": "pid",
            "seed-file": "seed",
        };
        const paths = Object.entries(files).map(
            ([flag, end]) => `--${flag}=${folder}/munge.${end}`,
        );
        daemon("munged", "--foreground", ...paths);
        await until(
            ready(() => existsSync(join(folder, "munge.socket"))),
            "munged",
        );
        daemon("slurmctld", "-D");
        daemon("slurmd", "-D", "-N", "node");
        await until(
            ready(() => call(["sinfo"], ["-h", "-o", "%t"]).stdout === "idle\n"),
            "the node",
        );
    } catch (error) {
        await stop();
        throw error;
    }
    return stop;
}
