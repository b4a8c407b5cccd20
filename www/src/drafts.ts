// The user's work in the browser's storage. Each link or visit that is edited becomes a draft of
// its own, so that opening one never overwrites another.

export interface Draft {
    id: string;
    title: string;
    time: number;
    experiment: string;
}

const PREFIX = "warpscope/draft/";

/** Touching the storage throws where the browser forbids it. */
export function withStorage<T>(use: (storage: Storage) => T): T | undefined {
    try {
        return use(localStorage);
    } catch {
        return undefined;
    }
}

function parse(id: string, text: string | null): Draft | undefined {
    try {
        const { title, time, experiment } = JSON.parse(text ?? "") as Partial<Draft>;
        return typeof experiment === "string"
            ? { id, title: String(title), time: Number(time), experiment }
            : undefined;
    } catch {
        return undefined;
    }
}

export class Drafts {
    /** Those that the storage would not take. They last until the page is closed. */
    private readonly unstored = new Map<string, Draft>();

    constructor(private readonly mayStore: boolean) {}

    get anyUnstored(): boolean {
        return this.unstored.size > 0;
    }

    get(id: string): Draft | undefined {
        const stored = this.mayStore
            ? withStorage((storage) => storage.getItem(PREFIX + id))
            : null;
        return this.unstored.get(id) ?? parse(id, stored ?? null);
    }

    /** The latest first. */
    all(): Draft[] {
        const keys = withStorage((storage) => Object.keys(storage)) ?? [];
        const ids = keys
            .filter((key) => key.startsWith(PREFIX))
            .map((key) => key.slice(PREFIX.length));
        return [...new Set([...ids, ...this.unstored.keys()])]
            .flatMap((id) => this.get(id) ?? [])
            .sort((a, b) => b.time - a.time);
    }

    /** Returns whether it will outlast the page. */
    put(draft: Draft): boolean {
        const { id, ...contents } = draft;
        const stored =
            this.mayStore &&
            withStorage((storage) => {
                storage.setItem(PREFIX + id, JSON.stringify(contents));
                return true;
            });
        if (stored) {
            this.unstored.delete(id);
        } else {
            this.unstored.set(id, draft);
        }
        return stored ?? false;
    }

    remove(id: string): void {
        this.unstored.delete(id);
        withStorage((storage) => {
            storage.removeItem(PREFIX + id);
        });
    }
}
