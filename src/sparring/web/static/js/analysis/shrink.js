// Turns any picture that the browser can open into a small, upright JPEG.

import { h } from "../dom.js";
import { t } from "../i18n.js";

const LONGEST = 1400; // The server looks at no more pixels than this along a side.

/** A browser turns an `img` as its EXIF data says. */
function opened(file) {
  const src = URL.createObjectURL(file);
  const refusal = t("This browser cannot open the file as a picture. Choose a JPEG, PNG or WebP picture.");
  return new Promise((done, fail) => {
    const image = h("img", { src, onload: () => done(image), onerror: () => fail(new Error(refusal)) });
  }).finally(() => URL.revokeObjectURL(src));
}

/** What is transparent becomes white, as a diagram's paper is. */
function fitted(source, longest) {
  const scale = Math.min(1, longest / Math.max(source.width, source.height));
  const [width, height] = [source.width, source.height].map((length) => Math.max(1, Math.round(scale * length)));
  const canvas = h("canvas", { width, height });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "#fff", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, width, height);
  pen.drawImage(source, 0, 0, width, height);
  return canvas;
}

/** Gives the `jpeg` with its `width` and `height`. In a single step, a diagram's hatching would turn into stripes. */
export async function shrink(file) {
  const canvas = fitted(fitted(await opened(file), 2 * LONGEST), LONGEST);
  const jpeg = await new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.92));
  return { jpeg, width: canvas.width, height: canvas.height };
}
