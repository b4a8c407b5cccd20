// The built site on loopback, and a browser, for the page's benchmarks.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";

import { type Browser, chromium } from "playwright-core";

export const SITE = "build/site";

/** Of `window.warpscope`. */
export interface Api {
    load(options: object): Promise<void>;
    result(): Promise<{ cycles: number }>;
    seek(cycle: number): Promise<number>;
    step(cycles: number): Promise<number>;
    widgets(): Promise<Record<string, { x: number; y: number; text: string } | undefined>>;
    measure(): Promise<{ frameMilliseconds: number[]; memoryBytes: number }>;
}

export async function serveSite(): Promise<{
    browser: Browser;
    address: string;
    close: () => Promise<void>;
}> {
    const server = createServer(({ url = "" }, response) => {
        const path = join(SITE, new URL(url, "http://127.0.0.1").pathname);
        response.end(existsSync(path) ? readFileSync(path) : "");
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const browser = await chromium.launch({
        executablePath:
            process.env.CHROMIUM ??
            process.env.PATH?.split(delimiter)
                .map((folder) => join(folder, "chromium"))
                .find(existsSync),
        args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
    });
    return {
        browser,
        address: `http://127.0.0.1:${String((server.address() as AddressInfo).port)}/index.html`,
        async close() {
            await browser.close();
            server.close();
        },
    };
}

/** Runs in the page. With no GPU at hand, painting takes longer than all the rest. Frames are still built. */
export function loseContext(): void {
    document
        .querySelector("canvas")
        ?.getContext("webgl2")
        ?.getExtension("WEBGL_lose_context")
        ?.loseContext();
}
