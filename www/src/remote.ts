// The calls of window.warpscope, as they cross from an embedding page to its iframe.
import type { Outcome } from "./types.js";

export const METHODS = ["load", "run", "step", "seek", "result"] as const;
export type Method = (typeof METHODS)[number];

/** The iframe sends this to its parent with a port, once it has started. */
export const GREETING = "warpscope:ready";

export interface Call {
    id: number;
    method: Method;
    argument: unknown;
}

export interface Answer {
    id: number;
    value?: unknown;
    error?: string;
}

/** The iframe sends this unasked. */
export interface News {
    outcome: Outcome;
}

let channel: MessageChannel | undefined;

/** To the page's own scripts, and to a host page, for which it waits in the port. */
export function announce(outcome: Outcome): void {
    dispatchEvent(new CustomEvent("warpscope:outcome", { detail: outcome }));
    if (parent !== window) {
        (channel ??= new MessageChannel()).port1.postMessage({ outcome } satisfies News);
    }
}

export function serveParent(api: Record<Method, (argument: never) => Promise<unknown>>): void {
    const { port1, port2 } = (channel ??= new MessageChannel());
    port1.onmessage = async ({ data: { id, method, argument } }: MessageEvent<Call>) => {
        try {
            port1.postMessage({ id, value: await api[method](argument as never) } satisfies Answer);
        } catch (error) {
            port1.postMessage({ id, error: (error as Error).message } satisfies Answer);
        }
    };
    parent.postMessage(GREETING, "*", [port2]);
}
