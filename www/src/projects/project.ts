// A project as it is stored, and what to do when two tabs have both changed one.

export interface ProjectFile {
    name: string;
    digest: string;
    size: number;
}

export interface Work {
    /** The JSON that a link holds, without the files. */
    experiment: string;
    /** For each run, since compared runs can hold two versions of a file. */
    files: ProjectFile[][];
    /** The earlier runs. Absent in work that an earlier release saved. */
    history?: string;
}

/** The part of an entry of the history that tells one version from another. */
interface Attempt {
    sequence: number;
    setup: { input: string };
    sources: [name: string, text: string][];
}

export interface Project extends Work {
    id: string;
    name: string;
    /** When its files were last changed, or it was last chosen from the list. */
    time: number;
    /** Which opening of it wrote this, and how many changes that had made by then. */
    writer: string;
    sequence: number;
}

/** The bytes of files, by their digests. */
export type Contents = Map<string, Uint8Array>;

export interface Change {
    project: Project;
    contents: Contents;
}

export function newId(): string {
    return crypto.getRandomValues(new BigUint64Array(1)).join();
}

/** A project's name, from that of its program. */
export function nameAfter(path: string): string {
    return path.replace(/.*[/\\]/, "").replace(/(.)\.\w+$/, "$1") || "Untitled";
}

export function digestsOf(work: Work | undefined): Set<string> {
    return new Set(work?.files.flat().map(({ digest }) => digest));
}

export function sameFiles(one: Work, other: Work | undefined): boolean {
    return JSON.stringify(one.files) === JSON.stringify(other?.files);
}

/** The files, and all that decides the results. The cursor and the layout may differ. */
export function sameRuns(one: Work, other: Work | undefined): boolean {
    const runsOf = ({ experiment }: Work): string =>
        JSON.stringify((JSON.parse(experiment) as { runs: unknown }).runs);
    return !!other && sameFiles(one, other) && runsOf(one) === runsOf(other);
}

export function withoutFiles(project: Project, isOut: (file: ProjectFile) => boolean): Project {
    return { ...project, files: project.files.map((run) => run.filter((file) => !isOut(file))) };
}

/** `home`, with the files that `now` has added or changed. Nothing if it has lost any. */
export function withFilesOf(home: Work, now: Work): Work | undefined {
    const [had, has] = [home.files.flat(), now.files.flat()];
    if (had.some(({ name }) => !has.some((file) => file.name === name))) {
        return undefined;
    }
    const fresh = new Map(
        has
            .filter(
                (file) => !had.some((old) => old.name === file.name && old.digest === file.digest),
            )
            .map((file) => [file.name, file]),
    );
    const files = home.files.map((run) =>
        [...run.filter(({ name }) => !fresh.has(name)), ...fresh.values()].sort((a, b) =>
            a.name < b.name ? -1 : 1,
        ),
    );
    return { ...home, files, history: now.history };
}

function attemptsOf(work: Work | undefined): Attempt[] {
    const all = work?.history ? (JSON.parse(work.history) as Attempt[]) : [];
    return all.filter(({ setup }) => work?.files.flat().some(({ name }) => name === setup.input));
}

/** Whether only its history holds some version of the user's sources. The latest is in its files. */
export function hasUnseenEdits(work: Work, ...others: (Work | undefined)[]): boolean {
    if (others.some((other) => other?.history === work.history)) {
        return false;
    }
    const versionOf = ({ sources }: Attempt): string =>
        JSON.stringify(sources.map(([, text]) => text));
    const own = attemptsOf(work);
    const isLatest = ({ setup, sequence }: Attempt): boolean =>
        !own.some((other) => other.setup.input === setup.input && other.sequence > sequence);
    const seen = new Set([...others.flatMap(attemptsOf), ...own.filter(isLatest)].map(versionOf));
    return own.some((attempt) => !seen.has(versionOf(attempt)));
}

export type Verdict = "write" | "written" | "write a copy" | "outdated";

/** `base` is what `mine` was made from. An edit is never dropped, and never replaces another. */
export function judge(mine: Project, base?: Project, stored?: Project): Verdict {
    if (!stored) {
        return sameFiles(mine, base) ? "outdated" : "write";
    }
    if (stored.writer === mine.writer) {
        return stored.sequence < mine.sequence ? "write" : "written";
    }
    // An edit that was undone by going back lives only in the history.
    if (hasUnseenEdits(stored, base, mine)) {
        const isIdle = sameFiles(mine, base) && !hasUnseenEdits(mine, base, stored);
        return isIdle ? "outdated" : "write a copy";
    }
    if (sameRuns(stored, base)) {
        return "write";
    }
    if (sameRuns(mine, base)) {
        return "outdated";
    }
    if (sameFiles(stored, base) || sameFiles(stored, mine)) {
        return "write";
    }
    return sameFiles(mine, base) ? "outdated" : "write a copy";
}
