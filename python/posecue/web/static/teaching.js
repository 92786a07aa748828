// Starts and follows a lesson, and lists what a camera has been taught.

import { ask, fromTemplate, sentence, show, toast } from "./common.js";

export class Teaching {
  #camera; #form; #prompt; #reloadSetup;
  #begun = Promise.resolve(); // so that cancelling cannot overtake beginning

  constructor(card, camera, reloadSetup) {
    this.#camera = camera;
    this.#reloadSetup = reloadSetup;
    this.#form = card.querySelector(".teach-panel");
    this.#prompt = card.querySelector(".prompt");
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      const { action, seconds, force } = this.#form.elements;
      this.#begin({ name: action.value, seconds: seconds.valueAsNumber, force: force.checked });
    };
    this.#form.querySelector(".cancel").onclick = () =>
      this.#begun.then(() => ask("cancel", {})).catch((error) => toast(error.message));
  }

  configure({ taught }) {
    this.#form.querySelector(".taught").replaceChildren(...taught.map((name) => this.#row(name)));
  }

  setOpen(isOpen) {
    this.#form.hidden = !isOpen;
    if (isOpen) this.#form.elements.action.focus();
  }

  follow({ phase, text, share }) {
    const isOver = phase === "done" || phase === "failed";
    const [start, cancel] = [".start", ".cancel"].map((name) => this.#form.querySelector(name));
    const hadFocus = [start, cancel].includes(document.activeElement);
    this.#prompt.hidden = cancel.hidden = isOver;
    start.hidden = !isOver;
    if (hadFocus) (isOver ? start : cancel).focus({ preventScroll: true });
    show(this.#prompt.querySelector("strong"), text);
    this.#prompt.querySelector("progress").value = share;

    const result = this.#form.querySelector(".result");
    result.classList.toggle("bad", phase === "failed");
    show(result, isOver ? `${sentence(text)}.` : "");
    if (phase === "done") this.#reloadSetup();
    if (isOver && this.#form.hidden) toast(result.textContent);
  }

  interrupt() {
    if (!this.#prompt.hidden) this.follow({ phase: "failed", text: "the connection was lost", share: 0 });
  }

  #begin(request) {
    this.follow({ phase: "waiting", text: "Getting ready", share: 0 });
    this.#prompt.parentElement.scrollIntoView({ block: "nearest" });
    this.#begun = ask("teach", { camera: this.#camera, ...request }).catch((error) =>
      this.follow({ phase: "failed", text: error.message, share: 0 }));
  }

  #row(name) {
    const row = fromTemplate("taught");
    row.querySelector(".name").textContent = name;
    const [again, remove] = row.querySelectorAll("button");
    again.setAttribute("aria-label", `Learn ${name} again`);
    again.onclick = () => this.#begin({ name, again: true });
    remove.setAttribute("aria-label", `Remove ${name}`);
    remove.onclick = () => {
      if (!confirm(`Remove “${name}” from the model? Its clips are kept.`)) return;
      ask("remove", { camera: this.#camera, name }).then(this.#reloadSetup, (error) => toast(error.message));
    };
    return row;
  }
}
