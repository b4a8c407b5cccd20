// Writes the tables of docs/accuracy.md, or with --check compares them. scripts/validate runs it.
import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";

import { applications } from "./applications";
import { compareWithCards, type Comparison } from "./comparisons";
import { dram } from "./dram";
import { largeOnH100, type Run, runBesideH100, sectionsOfH100 } from "./h100";
import { microbenchmarks } from "./microbenchmarks";
import { peer } from "./peer";
import { plot, sectionsOfCards } from "./predictions";
import type { Section } from "./table";

const page = "docs/accuracy.md";
const picture = "docs/accuracy.svg";

const { values: options, positionals } = parseArgs({
    allowPositionals: true,
    options: { check: { type: "boolean", default: false }, programs: { type: "string" } },
});

const sections = new Map<string, () => Section>(Object.entries({ microbenchmarks, peer, dram }));
let comparisons: Comparison[] | undefined;
for (const [name, section] of Object.entries(sectionsOfCards)) {
    sections.set(name, () => section((comparisons ??= compareWithCards())));
}
let runs: Run[] | undefined;
for (const [name, section] of Object.entries(sectionsOfH100)) {
    sections.set(name, () => section((runs ??= runBesideH100())));
}
if (!options.check || positionals.includes("h100-large")) {
    sections.set("h100-large", largeOnH100);
} else if (positionals.length === 0) {
    console.error("Skipped: h100-large, which is slow, and is checked only when it is named.");
}
const folder = options.programs;
if (folder !== undefined) {
    sections.set("programs", () => applications(folder));
} else if (positionals.length === 0) {
    console.error("Skipped: the original programs under exec, which need --programs DIR.");
}

let text = readFileSync(page, "utf8");
const failures: string[] = [];
for (const name of positionals.length > 0 ? positionals : sections.keys()) {
    const section = sections.get(name)?.();
    const place = new RegExp(`(?<=<!-- ${name} -->\\n)[^]*?(?=<!-- end -->)`);
    if (section === undefined || !place.test(text)) {
        throw new Error(
            `there is no table '${name}' among ${[...sections.keys()].join(", ")} in ${page}`,
        );
    }
    console.log(`${section.text}\n`);
    failures.push(...section.failures);
    const updated = text.replace(place, () => `\n${section.text}\n\n`);
    if (options.check && updated !== text) {
        failures.push(`the '${name}' table of ${page} is out of date; run scripts/validate`);
    }
    text = updated;
}
if (!options.check) {
    writeFileSync(page, text);
}
if (comparisons && !options.check) {
    writeFileSync(picture, plot(comparisons));
} else if (comparisons && readFileSync(picture, "utf8") !== plot(comparisons)) {
    failures.push(`${picture} is out of date; run scripts/validate`);
}
for (const failure of failures) {
    console.error(`Failed: ${failure}`);
}
process.exitCode = failures.length === 0 ? 0 : 1;
