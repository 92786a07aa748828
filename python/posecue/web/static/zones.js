// Shows a camera's areas, and turns a drawn one into lines for the config file.

import { toast } from "./common.js";

const STEP = 0.02;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const fraction = (value) => Math.round(Math.min(Math.max(value, 0), 1) * 1000) / 1000;
const tomlKey = (name) => (/^[\w-]+$/.test(name) ? name : JSON.stringify(name).replaceAll("\x7f", "\\u007f"));
const tomlArea = (corners) => `[${corners.map(([x, y]) => `[${x}, ${y}]`).join(", ")}]`;

function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

export class Zones {
  #camera; #svg; #form;
  #setup = { zones: {}, ignored: [] };
  #corners = [];
  #cross = [0.5, 0.5];

  constructor(card, camera) {
    this.#camera = camera;
    this.#svg = card.querySelector(".areas");
    this.#form = card.querySelector(".zone-panel");
    this.#form.oninput = () => this.#draw();
    this.#form.onsubmit = (event) => event.preventDefault();
    this.#form.querySelector(".undo").onclick = () => this.#change(this.#corners.slice(0, -1));
    this.#form.querySelector(".clear").onclick = () => this.#change([]);
    this.#form.querySelector(".copy").onclick = () => this.#copy();
    this.#svg.onclick = (event) => this.#click(event);
    this.#svg.onkeydown = (event) => this.#press(event);
    new ResizeObserver(() => this.#draw()).observe(this.#svg.parentElement);
  }

  configure(setup) {
    this.#setup = setup;
    this.#draw();
  }

  setOpen(isOpen) {
    this.#form.hidden = !isOpen;
    const editing = { tabindex: 0, role: "application", "aria-label": "Corners of the zone" };
    for (const [name, value] of Object.entries(editing)) {
      if (isOpen) this.#svg.setAttribute(name, value);
      else this.#svg.removeAttribute(name);
    }
    this.#svg.setAttribute("aria-hidden", !isOpen);
    if (isOpen) this.#svg.focus();
    this.#draw();
  }

  #click({ clientX, clientY }) {
    if (this.#form.hidden) return;
    const { left, top, width, height } = this.#svg.getBoundingClientRect();
    this.#cross = [fraction((clientX - left) / width), fraction((clientY - top) / height)];
    this.#change([...this.#corners, this.#cross]);
  }

  #press(event) {
    const arrow = ARROWS[event.key];
    if (arrow) {
      const step = event.shiftKey ? 5 * STEP : STEP;
      this.#cross = this.#cross.map((value, axis) => fraction(value + arrow[axis] * step));
      this.#draw();
    } else if (event.key === "Enter" || event.key === " ") {
      this.#change([...this.#corners, this.#cross]);
    } else if (event.key === "Backspace") {
      this.#change(this.#corners.slice(0, -1));
    } else {
      return;
    }
    event.preventDefault();
  }

  #change(corners) {
    this.#corners = corners;
    this.#draw();
  }

  #lines() {
    if (this.#corners.length < 3) return "# Mark at least three corners.";
    const { zone, ignored } = this.#form.elements;
    const place = `# Under [cameras.${tomlKey(this.#camera)}]`;
    if (!ignored.checked) {
      return `${place}\nzones.${tomlKey(zone.value.trim() || "zone")} = ${tomlArea(this.#corners)}`;
    }
    const areas = [...this.#setup.ignored, this.#corners].map((area) => `    ${tomlArea(area)},\n`);
    return `${place}, instead of any earlier ignore\nignore = [\n${areas.join("")}]`;
  }

  async #copy() {
    getSelection().selectAllChildren(this.#form.querySelector("pre"));
    try {
      await navigator.clipboard.writeText(`${this.#lines()}\n`);
      toast("Copied. Paste the lines into the config file, and start posecue again.");
    } catch {
      toast("The lines are selected. Copy them into the config file.");
    }
  }

  #draw() {
    const { width, height } = this.#svg.getBoundingClientRect();
    const at = ([x, y]) => [x * width, y * height];
    const polygon = (corners, kind) => shape("polygon", { points: corners.map(at).join(" "), class: kind });
    const label = ([x, y], text, kind) => shape("text", { x: x * width, y: y * height, class: kind }, text);
    const middle = (corners) => [0, 1].map((axis) => corners.reduce((sum, c) => sum + c[axis], 0) / corners.length);

    const shapes = this.#setup.ignored.map((corners) => polygon(corners, "ignored"));
    for (const [name, corners] of Object.entries(this.#setup.zones)) {
      shapes.push(polygon(corners, "zone"), label(middle(corners), name, ""));
    }
    if (!this.#form.hidden) {
      const dots = this.#corners.map(at).map(([cx, cy]) => shape("circle", { cx, cy, r: 5 }));
      shapes.push(polygon(this.#corners, "draft"), ...dots, label(this.#cross, "+", "cross"));
    }
    this.#svg.replaceChildren(...shapes);
    this.#form.querySelector("pre").textContent = this.#lines();
    this.#form.querySelector(".copy").disabled = this.#corners.length < 3;
    this.#form.elements.zone.disabled = this.#form.elements.ignored.checked;
  }
}
