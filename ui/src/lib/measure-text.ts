// Measures text on a canvas, without a DOM layout.

let context: CanvasRenderingContext2D | null | undefined;

/** Returns the width of `text` in the page's font, in em. */
export function measureText(text: string) {
  if (!context) {
    context = document.createElement("canvas").getContext("2d");
    if (context) context.font = `500 100px ${getComputedStyle(document.body).fontFamily}`;
  }
  return (context?.measureText(text).width ?? 0) / 100;
}
