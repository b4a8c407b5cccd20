// Replays a --dram-trace file against the timing table. It shares nothing with the simulator: where
// that keeps the earliest clock for each command, this looks back at the commands before.
import type { Settings } from "./simulator";

interface Command {
    clock: number;
    name: string;
    bank: number;
    row: string;
}

type Scope = "bank" | "group" | "channel";
type Rule = [name: string, earlier: string[], later: string[], scope: Scope, gap: number];

function rulesOf(settings: Settings): Rule[] {
    const t = (name: string): number => Number(settings[`dram.timing.${name}`]);
    const bursts = ["RD", "WR"];
    const rowCommands = ["ACT", "PRE", "REF"];
    const writeEnd = t("cwl") + t("ccd_s");
    const bus =
        settings["dram.row_command_bus"] === true ? rowCommands : [...rowCommands, ...bursts];
    return [
        ["command bus", bus, bus, "channel", 1],
        ["rcd", ["ACT"], bursts, "bank", t("rcd")],
        ["ras", ["ACT"], ["PRE"], "bank", t("ras")],
        ["rc", ["ACT"], ["ACT", "REF"], "bank", t("rc")],
        ["rp", ["PRE"], ["ACT", "REF"], "bank", t("rp")],
        ["rfc", ["REF"], ["ACT", "REF"], "bank", t("rfc")],
        ["rtp", ["RD"], ["PRE"], "bank", t("rtp")],
        ["wr", ["WR"], ["PRE"], "bank", writeEnd + t("wr")],
        ["rrd", ["ACT"], ["ACT"], "channel", t("rrd")],
        ["rrd_l", ["ACT"], ["ACT"], "group", t("rrd_l")],
        ["ccd_s", bursts, bursts, "channel", t("ccd_s")],
        ["ccd_l", bursts, bursts, "group", t("ccd_l")],
        ["wtr", ["WR"], ["RD"], "channel", writeEnd + t("wtr")],
        ["wtr_l", ["WR"], ["RD"], "group", writeEnd + t("wtr_l")],
        ["rtw", ["RD"], ["WR"], "channel", t("cl") + t("ccd_s") + t("rtw") - t("cwl")],
    ];
}

class Channel {
    /** The clock of the latest command of each name in each bank, group and the channel. */
    private readonly latest = new Map<string, number>();
    private readonly openRows = new Map<number, string>();
    private readonly activates: number[] = [];
    private readonly refreshes = new Map<number, number>();
    private clock = 0;

    constructor(
        private readonly settings: Settings,
        private readonly rules: Rule[],
    ) {}

    private key(name: string, scope: Scope, bank: number): string {
        const groups = Number(this.settings["dram.bank_groups"]);
        return `${name} ${scope} ${String({ bank, group: bank % groups, channel: 0 }[scope])}`;
    }

    /** The rules that the command breaks. */
    check({ clock, name, bank, row }: Command): string[] {
        const broken = this.rules
            .filter(([, , later]) => later.includes(name))
            .filter(([, earlier, , scope, gap]) =>
                earlier.some(
                    (other) =>
                        clock < (this.latest.get(this.key(other, scope, bank)) ?? -Infinity) + gap,
                ),
            )
            .map(([rule]) => rule);
        const require = (holds: boolean, rule: string): void => {
            broken.push(...(holds ? [] : [rule]));
        };
        const open = this.openRows.get(bank);
        require(clock >= this.clock, "order");
        require(name === "PRE"
            ? open !== undefined
            : open === (name === "RD" || name === "WR" ? row : undefined), "row state");
        if (name === "ACT") {
            require(clock >=
                (this.activates.at(-4) ?? -Infinity) +
                    Number(this.settings["dram.timing.faw"]), "faw");
        }
        // JEDEC lets a controller postpone eight refreshes.
        const interval = Number(this.settings["dram.timing.refi"]);
        require(interval === 0 || clock < ((this.refreshes.get(bank) ?? 0) + 9) * interval, "refi");
        return broken;
    }

    record({ clock, name, bank, row }: Command): void {
        this.clock = clock;
        for (const scope of ["bank", "group", "channel"] as const) {
            this.latest.set(this.key(name, scope, bank), clock);
        }
        if (name === "ACT") {
            this.openRows.set(bank, row);
            this.activates.push(clock);
        } else if (name === "PRE") {
            this.openRows.delete(bank);
        } else if (name === "REF") {
            this.refreshes.set(bank, (this.refreshes.get(bank) ?? 0) + 1);
        }
    }
}

export interface Replay {
    /** How many of each command there were. */
    commands: Map<string, number>;
    violations: { line: number; rule: string }[];
}

export function replay(csv: string, settings: Settings): Replay {
    const rules = rulesOf(settings);
    const allBanks = Array.from({ length: Number(settings["dram.banks"]) }, (_, bank) => bank);
    const channels = new Map<string, Channel>();
    const result: Replay = { commands: new Map(), violations: [] };
    for (const [index, line] of csv.trim().split("\n").slice(1).entries()) {
        const [number = "", clock, name = "", bank, row = ""] = line.split(",");
        const channel = channels.get(number) ?? new Channel(settings, rules);
        channels.set(number, channel);
        const commands = (bank === "all" ? allBanks : [Number(bank)]).map((each) => ({
            clock: Number(clock),
            name,
            bank: each,
            row,
        }));
        for (const rule of new Set(commands.flatMap((command) => channel.check(command)))) {
            result.violations.push({ line: index + 2, rule });
        }
        for (const command of commands) {
            channel.record(command);
        }
        result.commands.set(name, (result.commands.get(name) ?? 0) + 1);
    }
    return result;
}
