// The bundle of worker.ts, as text.

declare const script: string;
export default script;
