// The source editor. It is DOM, since a canvas has no dependable paste, IME or screen reader, and
// it lies in the space that the Source panel leaves.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
    bracketMatching,
    indentOnInput,
    indentUnit,
    StreamLanguage,
    syntaxHighlighting,
} from "@codemirror/language";
import { cpp } from "@codemirror/legacy-modes/mode/clike";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

import { create, place, type Rectangle } from "./dom.js";
import { marks, setMarks } from "./editor_marks.js";
import type { Widget } from "./mirror.js";
import type { Marks, Page } from "./wasm/window.js";

const NOTE_PIXELS = 30;
const CUDA_WORD = /^(__\w+|threadIdx|blockIdx|blockDim|gridDim|warpSize|dim3)$/;

const cuda = StreamLanguage.define({
    ...cpp,
    token(stream, state) {
        const style = cpp.token(stream, state);
        return CUDA_WORD.test(stream.current()) && style !== "comment" && style !== "string"
            ? "className"
            : style;
    },
});

function toDiagnostic(
    doc: Text,
    [number, column, level, message]: Marks["problems"][number],
): Diagnostic {
    const line = doc.line(Math.min(number, doc.lines));
    const start = Math.min(column > 0 ? column - 1 : line.text.search(/\S|$/), line.length);
    const length = /^(\w+|.?)/.exec(line.text.slice(start))?.[0].length ?? 0;
    const severity = (["error", "warning", "info"] as const)[level];
    return { from: line.from + start, to: line.from + start + length, severity, message };
}

/** The whole editor but for holes where the canvas has a menu or a tooltip. */
function outline(own: Rectangle, holes: Rectangle[]): string {
    const path = ({ x, y, width, height }: Rectangle): string =>
        ["M", x - own.x, y - own.y, "h", width, "v", height, "h", -width, "z"].join(" ");
    return holes.length === 0 ? "" : `path(evenodd, "${[own, ...holes].map(path).join(" ")}")`;
}

export class Editor {
    readonly pane = create("div", { id: "editor" });
    private readonly view = new EditorView({ parent: this.pane });
    /** By run and file, so that undo survives a look at another. */
    private readonly states = new Map<string, EditorState>();
    private file = "";
    private version = "";
    private lineVersion = 0;
    private running = 0;
    private marks = "";
    private problems = "";

    constructor(
        private readonly page: Page,
        private readonly onEdit: (text: string) => void,
    ) {}

    place(widgets: Widget[]): void {
        const space = widgets.find(({ name }) => name === "editor");
        if (space) {
            place(this.pane, space);
            this.pane.style.clipPath = outline(
                space,
                widgets.filter(({ name }) => name === "floating"),
            );
        }
    }

    update(): void {
        const { run, sourceName, sourceVersion, lineVersion } = this.page.state();
        const file = `${String(run)}/${sourceName}`;
        if (this.version !== [run, sourceVersion].join()) {
            this.version = [run, sourceVersion].join();
            this.states.set(this.file, this.view.state);
            const doc = this.page.source();
            const earlier = this.states.get(file);
            this.view.setState(
                earlier?.doc.toString() === doc
                    ? earlier
                    : EditorState.create({ doc, extensions: this.extensions() }),
            );
            this.marks = this.problems = "";
        }
        this.file = file;
        const current = this.page.marks();
        this.showMarks(current);
        if (this.lineVersion !== lineVersion && this.pane.isConnected && current.selected > 0) {
            this.lineVersion = lineVersion;
            this.reveal(current.selected);
        } else if (this.running !== current.running && this.pane.isConnected) {
            this.running = current.running;
            if (current.running > 0 && !this.view.hasFocus) {
                this.reveal(current.running);
            }
        }
    }

    /** Scrolls only if the line, with room for a note under it, is out of sight. */
    private reveal(number: number): void {
        const { doc } = this.view.state;
        const { from } = doc.line(Math.min(number, doc.lines));
        const { top, bottom } = this.view.lineBlockAt(from);
        const { scrollTop, clientHeight } = this.view.scrollDOM;
        if (top < scrollTop || bottom + NOTE_PIXELS > scrollTop + clientHeight) {
            this.view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "center" }) });
        }
    }

    private showMarks(current: Marks): void {
        if (this.marks !== JSON.stringify(current)) {
            this.marks = JSON.stringify(current);
            this.view.dispatch({ effects: setMarks.of(current) });
        }
        // Once set, these follow the text as it is edited.
        if (this.problems !== JSON.stringify(current.problems)) {
            this.problems = JSON.stringify(current.problems);
            const { state } = this.view;
            this.view.dispatch(
                setDiagnostics(
                    state,
                    current.problems.map((problem) => toDiagnostic(state.doc, problem)),
                ),
            );
        }
    }

    private extensions(): Extension {
        const { page } = this;
        const caretLine = ({ doc, selection }: EditorState): number =>
            doc.lineAt(selection.main.head).number;
        const toggle = (line: number): true => {
            page.toggleBreakpoint(line);
            return true;
        };
        const run = (): true => {
            page.runSource();
            return true;
        };
        return [
            marks,
            lineNumbers({
                domEventHandlers: {
                    click: ({ state }, { from }) => toggle(state.doc.lineAt(from).number),
                },
            }),
            history(),
            cuda,
            syntaxHighlighting(classHighlighter),
            indentUnit.of("    "),
            indentOnInput(),
            bracketMatching(),
            placeholder("Paste CUDA C here"),
            keymap.of([
                { key: "Mod-Enter", run },
                { key: "F9", run: ({ state }) => toggle(caretLine(state)) },
                ...defaultKeymap,
                ...historyKeymap,
                // Tab indents a selection, and otherwise moves on, so that the editor traps nobody.
                {
                    key: "Tab",
                    run: (view) => !view.state.selection.main.empty && !!indentWithTab.run?.(view),
                    shift: (view) =>
                        !view.state.selection.main.empty && !!indentWithTab.shift?.(view),
                },
            ]),
            EditorView.contentAttributes.of({ "aria-label": "Source. Ctrl+Enter runs it." }),
            EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
                if (docChanged) {
                    this.onEdit(state.doc.toString());
                }
                if (selectionSet) {
                    page.selectLine(caretLine(state));
                }
            }),
        ];
    }
}
