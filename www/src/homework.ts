// Keeps the work on each exercise in local storage, where other tabs and embeds see it too.
import { showBar } from "./dom.js";
import { withStorage } from "./local_storage.js";
import type { Page } from "./wasm/window.js";

const PREFIX = "warpscope/exercise/";
const UNSAVED =
    "The browser will not store your work on this exercise: its storage is full or turned off. Download the source before you close this page.";

export class Homework {
    private readonly unsaved = new Map<string, string>();
    private hasWarned = false;

    constructor(private readonly page: Page) {
        for (const [key, json] of withStorage(Object.entries<string>) ?? []) {
            this.take(key, json);
        }
        addEventListener("storage", ({ key, newValue }) => {
            this.take(key ?? "", newValue ?? "");
        });
    }

    /** Call after any change. */
    store(): void {
        const changes = this.page.takeHomework();
        if (changes.length === 0) {
            return;
        }
        for (const [key, json] of changes) {
            this.unsaved.set(key, json);
        }
        withStorage((storage) => {
            for (const [key, json] of this.unsaved) {
                storage.setItem(PREFIX + key, json);
                this.unsaved.delete(key);
            }
        });
        if (this.hasWarned !== this.unsaved.size > 0) {
            this.hasWarned = !this.hasWarned;
            showBar("unsaved", this.hasWarned ? UNSAVED : "");
        }
    }

    private take(key: string, json: string): void {
        if (key.startsWith(PREFIX)) {
            this.page.restoreHomework(json);
        }
    }
}
