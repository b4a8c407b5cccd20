// The window as PNG.
import { create, download } from "./dom.js";

/** The editor is not on the canvas, so its marks and its visible text are drawn in where they stand. */
function drawEditor(context: CanvasRenderingContext2D, editor: HTMLElement): void {
    const { x, y, width, height } = editor.getBoundingClientRect();
    context.rect(x, y, width, height);
    context.clip();
    for (const part of editor.querySelectorAll(
        ".heat, .running, .selected, .breakpoint, .finding, .problem",
    )) {
        const place = part.getBoundingClientRect();
        context.fillStyle = getComputedStyle(part).backgroundColor;
        context.fillRect(place.x, place.y, place.width, place.height);
    }
    context.textBaseline = "middle";
    const walker = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    for (let node = walker.nextNode(); node?.parentElement; node = walker.nextNode()) {
        const style = getComputedStyle(node.parentElement);
        range.selectNodeContents(node);
        const place = range.getBoundingClientRect();
        if (style.visibility === "visible") {
            context.font = `${style.fontSize} ${style.fontFamily}`;
            context.fillStyle = style.color;
            context.fillText(node.textContent ?? "", place.x, place.y + place.height / 2);
        }
    }
}

export function savePicture(canvas: HTMLCanvasElement, editor: HTMLElement): void {
    const copy = create("canvas", { width: canvas.width, height: canvas.height });
    const context = copy.getContext("2d");
    if (context) {
        const { x, y, width } = canvas.getBoundingClientRect();
        context.drawImage(canvas, 0, 0);
        context.scale(canvas.width / width, canvas.width / width);
        context.translate(-x, -y);
        drawEditor(context, editor);
    }
    copy.toBlob((picture) => {
        if (picture) {
            download("warpscope.png", picture);
        }
    });
}
