// What the simulation adds to the editor: heat, findings, breakpoints, and the running and selected lines.
import { forEachDiagnostic } from "@codemirror/lint";
import {
    type EditorState,
    type Extension,
    type Range,
    RangeSet,
    StateEffect,
    StateField,
} from "@codemirror/state";
import {
    Decoration,
    type DecorationSet,
    EditorView,
    gutter,
    GutterMarker,
    lineNumberMarkers,
    WidgetType,
} from "@codemirror/view";

import { create } from "./dom.js";
import type { Marks } from "./wasm/window.js";

export const setMarks = StateEffect.define<Marks>();

const marksField = StateField.define<Marks>({
    create: () => ({
        heat: [],
        problems: [],
        findings: [],
        breakpoints: [],
        running: 0,
        selected: 0,
    }),
    update: (marks, { effects }) => effects.find((effect) => effect.is(setMarks))?.value ?? marks,
});

class Heat extends GutterMarker {
    constructor(private readonly mark: Marks["heat"][number]) {
        super();
    }

    eq(other: Heat): boolean {
        return other.mark.join() === this.mark.join();
    }

    toDOM(): Node {
        const [, strength, textContent, title] = this.mark;
        const bar = create("div", { className: "heat", textContent, title });
        bar.style.setProperty("--strength", String(0.75 * Math.sqrt(strength)));
        return bar;
    }
}

class Breakpoint extends GutterMarker {
    elementClass = "breakpoint";
}

class Note extends WidgetType {
    constructor(
        private readonly kind: "problem" | "finding",
        private readonly message: string,
    ) {
        super();
    }

    eq(other: Note): boolean {
        return other.kind === this.kind && other.message === this.message;
    }

    toDOM(): HTMLElement {
        return create("div", { className: this.kind, textContent: this.message });
    }

    under({ doc }: EditorState, position: number): Range<Decoration> {
        return Decoration.widget({ widget: this, block: true, side: 1 }).range(
            doc.lineAt(position).to,
        );
    }
}

/** An error stands under its line. Warnings and notes wait for the pointer. */
function errorsOf(state: EditorState): DecorationSet {
    const found: Range<Decoration>[] = [];
    forEachDiagnostic(state, ({ severity, message }, from) => {
        if (severity === "error") {
            found.push(new Note("problem", message).under(state, from));
        }
    });
    return Decoration.set(found, true);
}

const errorsField = StateField.define({
    create: errorsOf,
    update: (_, { state }) => errorsOf(state),
    provide: (field) => EditorView.decorations.from(field),
});

/** The start of a line, or nothing if there is no such line. */
function startOf({ doc }: EditorState, line: number): number[] {
    return line >= 1 && line <= doc.lines ? [doc.line(line).from] : [];
}

export const marks: Extension = [
    marksField,
    errorsField,
    EditorView.decorations.compute([marksField, "doc"], (state) =>
        Decoration.set(
            state
                .field(marksField)
                .findings.flatMap(([line, words]) =>
                    startOf(state, line).map((at) => new Note("finding", words).under(state, at)),
                ),
            true,
        ),
    ),
    gutter({
        class: "heats",
        markers: ({ state }) =>
            RangeSet.of(
                state
                    .field(marksField)
                    .heat.flatMap((mark) =>
                        startOf(state, mark[0]).map((at) => new Heat(mark).range(at)),
                    ),
                true,
            ),
    }),
    lineNumberMarkers.compute([marksField, "doc"], (state) =>
        RangeSet.of(
            state
                .field(marksField)
                .breakpoints.flatMap((line) => startOf(state, line))
                .map((at) => new Breakpoint().range(at)),
            true,
        ),
    ),
    EditorView.decorations.compute([marksField, "doc"], (state) =>
        Decoration.set(
            (["running", "selected"] as const).flatMap((kind) =>
                startOf(state, state.field(marksField)[kind]).map((at) =>
                    Decoration.line({ class: kind }).range(at),
                ),
            ),
            true,
        ),
    ),
];
