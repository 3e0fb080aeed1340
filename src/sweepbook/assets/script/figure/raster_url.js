// A raster's dots as the URL of a picture.

/** A larger bitmap's URL takes the browser longer to read than a PNG takes to make. */
const MOST_BITMAP_DOTS = 300 * 300;
const [PALETTE_AT, DOTS_AT] = [54, 54 + 4 * 256];

/** @type {CanvasRenderingContext2D} */
let canvas;

/** @param {Uint32Array} pixels RGBA, from the top row down. @param {number} width */
export function pngUrl(pixels, width) {
  const image = new ImageData(new Uint8ClampedArray(/** @type {ArrayBuffer} */ (pixels.buffer)), width);
  canvas ??= document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  if (canvas.canvas.width !== width || canvas.canvas.height !== image.height) Object.assign(canvas.canvas, { width, height: image.height });
  canvas.putImageData(image, 0, 0);
  return canvas.canvas.toDataURL();
}

/** A BMP file of 256 opaque colours, which needs no compressing. @param {Uint8Array} levels @param {Uint8ClampedArray} table @param {number} width */
function bitmapUrl(levels, table, width) {
  const [height, stride] = [levels.length / width, 4 * Math.ceil(width / 4)];
  const file = new Uint8Array(DOTS_AT + stride * height);
  file.set([66, 77]);
  // Its size, nothing, where the dots start; then this header's size, the picture's, and 1 plane of 8 bits.
  file.set(new Uint8Array(Int32Array.of(file.length, 0, DOTS_AT, 40, width, -height, 1 | (8 << 16)).buffer), 2);
  for (let at = 0; at < table.length; at += 4) file.set([table[at + 2], table[at + 1], table[at]], PALETTE_AT + at);
  for (let row = 0; row < height; row++) file.set(levels.subarray(row * width, (row + 1) * width), DOTS_AT + row * stride);
  return `data:image/bmp;base64,${file.toBase64()}`;
}

/** @param {Uint8Array} levels Indices into `table`, from the top row down. @param {Uint8ClampedArray} table RGBA. @param {number} width */
export function levelsUrl(levels, table, width) {
  const isOpaque = table.every((byte, at) => at % 4 < 3 || byte === 255 || !levels.includes(at >> 2));
  if (isOpaque && levels.length <= MOST_BITMAP_DOTS && "toBase64" in Uint8Array.prototype) return bitmapUrl(levels, table, width);
  const [colors, pixels] = [new Uint32Array(table.buffer), new Uint32Array(levels.length)];
  for (let dot = 0; dot < levels.length; dot++) pixels[dot] = colors[levels[dot]];
  return pngUrl(pixels, width);
}
