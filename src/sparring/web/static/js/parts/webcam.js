// The computer's camera: starts it, says why it gives no picture, and starts it again when it comes back.

import { h, sleep } from "../dom.js";
import { t } from "../i18n.js";

const [LONGEST, RETRY_MILLISECONDS] = [960, 2000];

function whyNot(error) {
  if (!navigator.mediaDevices) {
    return t("A browser gives the camera only to a page on its own computer. Open Sparring there, at 127.0.0.1.");
  }
  return {
    NotAllowedError: t("The browser may not use the camera. Allow it beside the address."),
    NotFoundError: t("There is no camera. Plug one in."),
  }[error.name] ?? t("The camera gives no picture. Close any program that is using it.");
}

export class Webcam {
  /** `onTrouble` gets a text while there is no picture, and null when there is. */
  constructor(signal, onTrouble) {
    this.signal = signal;
    this.onTrouble = onTrouble;
    this.video = h("video", { autoplay: true, playsinline: true, "aria-hidden": "true" });
    this.video.muted = true;
    this.canvas = h("canvas");
    signal.addEventListener("abort", () => this.stop());
  }

  stop() {
    this.video.srcObject?.getTracks().forEach((track) => track.stop());
  }

  /** Changes to the next camera, where there are several. */
  async next() {
    const cameras = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
    const used = this.video.srcObject?.getVideoTracks()[0].getSettings().deviceId;
    this.wanted = cameras[(cameras.findIndex(({ deviceId }) => deviceId === used) + 1) % cameras.length]?.deviceId;
    this.stop();
  }

  /** The picture as a JPEG, once there is one. */
  async picture() {
    while (!this.signal.aborted && !(this.video.srcObject?.active && this.video.videoWidth)) await this.start();
    const { videoWidth, videoHeight } = this.video;
    const scale = Math.min(1, LONGEST / Math.max(videoWidth, videoHeight));
    Object.assign(this.canvas, { width: Math.round(scale * videoWidth), height: Math.round(scale * videoHeight) });
    this.canvas.getContext("2d").drawImage(this.video, 0, 0, this.canvas.width, this.canvas.height);
    return new Promise((done) => this.canvas.toBlob(done, "image/jpeg", 0.88));
  }

  async start() {
    if (this.video.srcObject?.active) return sleep(100);
    try {
      const which = this.wanted ? { deviceId: { exact: this.wanted } } : { facingMode: "environment" };
      this.video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { width: { ideal: 1280 }, ...which } });
      if (this.signal.aborted) this.stop();
      this.onTrouble(null);
    } catch (error) {
      this.wanted = null;
      this.onTrouble(`${whyNot(error)} ${t("The game is kept, and goes on when the picture returns.")}`);
      await sleep(RETRY_MILLISECONDS);
    }
  }
}
