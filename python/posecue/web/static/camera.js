// One camera's card: its video, its health and its panels.

import { fromTemplate, sentence, show } from "./common.js";
import { Teaching } from "./teaching.js";
import { Zones } from "./zones.js";

const LARGEST_SIDE = 960;

export class Camera {
  #index; #send; #canvas; #zones;
  #isInView = false;
  #isWaiting = false;
  #open = new Map(); // actions by the ids of their events

  constructor(name, index, send, reloadSetup) {
    this.card = fromTemplate("camera");
    this.#index = index;
    this.#send = send;
    this.#canvas = this.#part("canvas");
    this.#canvas.setAttribute("aria-label", `Live video of ${name}`);
    this.#part(".name").textContent = name;
    this.#zones = new Zones(this.card, name);
    this.teaching = new Teaching(this.card, name, reloadSetup);
    this.#part(".draw").onclick = () => this.#toggle("draw");
    this.#part(".teach").onclick = () => this.#toggle("teach");
    this.card.addEventListener("keydown", ({ key }) => {
      const button = this.#part("[aria-expanded=true]");
      if (key === "Escape" && button) {
        button.click();
        button.focus();
      }
    });
    new IntersectionObserver((entries) => {
      this.#isInView = entries.at(-1).isIntersecting;
      this.askForPicture();
    }).observe(this.#canvas);
  }

  configure(setup) {
    const pills = setup.actions.map((action) =>
      Object.assign(document.createElement("li"), { className: "pill", textContent: action }));
    this.#part(".actions").replaceChildren(...pills);
    this.#zones.configure(setup);
    this.teaching.configure(setup);
    this.showStatus(setup.status);
    this.askForPicture();
  }

  showStatus(status) {
    const isOnline = status.state === "online";
    const state = this.#part(".state");
    state.className = `state pill ${{ online: "good", offline: "bad" }[status.state] ?? ""}`;
    state.textContent = sentence(status.state);
    const rates = [
      `${Math.round(status.input_fps)} fps in`,
      `${Math.round(status.processed_fps)} examined`,
      status.view === "moving" && "camera moving",
      status.dropped && `${status.dropped} dropped`,
      status.evidence_error && `no snapshots or clips: ${status.evidence_error}`,
    ];
    show(this.#part(".rates"), isOnline ? rates.filter(Boolean).join(" · ") : "");
    const isBlind = isOnline && ["turned", "covered"].includes(status.view);
    show(this.#part(".view"), isBlind ? sentence(status.view_note) : "");
    show(this.#part(".curtain"), isOnline ? "" : sentence(status.reason || status.state));
    this.#open = new Map([...this.#open].filter(([id]) => status.open_ids.includes(id)));
    this.#lightActions();
  }

  showEvent(event) {
    if (event.type === "start") this.#open.set(event.id, event.action);
    else this.#open.delete(event.id);
    this.#lightActions();
  }

  disconnect() {
    this.#isWaiting = false;
    this.showStatus({ state: "unknown", reason: "not connected; retrying", open_ids: [] });
    this.teaching.interrupt();
  }

  /** Each picture is asked for once the last is shown, so a slow screen only skips frames. */
  askForPicture() {
    if (this.#isWaiting || !this.#isInView || document.hidden) return;
    const { clientWidth, clientHeight } = this.#canvas;
    const wanted = Math.round(Math.max(clientWidth, clientHeight, 320) * devicePixelRatio);
    const motion = document.getElementById("motion").checked;
    this.#isWaiting = this.#send({ camera: this.#index, side: Math.min(wanted, LARGEST_SIDE), motion });
  }

  async showPicture(jpeg) {
    try {
      const bitmap = await createImageBitmap(jpeg);
      const shape = bitmap.width / bitmap.height;
      Object.assign(this.#canvas, { width: bitmap.width, height: bitmap.height });
      this.#canvas.getContext("2d").drawImage(bitmap, 0, 0);
      bitmap.close();
      this.#part(".screen").style.setProperty("--shape", shape.toFixed(2));
    } finally {
      this.#isWaiting = false;
      this.askForPicture();
    }
  }

  #toggle(name) {
    const isOpening = this.#part(`.${name}`).getAttribute("aria-expanded") === "false";
    for (const [button, panel] of [["draw", this.#zones], ["teach", this.teaching]]) {
      const isOpen = isOpening && button === name;
      this.#part(`.${button}`).setAttribute("aria-expanded", isOpen);
      panel.setOpen(isOpen);
    }
  }

  #lightActions() {
    const actions = new Set(this.#open.values());
    for (const pill of this.#part(".actions").children) {
      pill.classList.toggle("on", actions.has(pill.textContent));
    }
  }

  #part(selector) {
    return this.card.querySelector(selector);
  }
}
