// The list of events: one row for each action, newest first, from the log and as they happen.

import { ask, fromTemplate, show, toast } from "./common.js";

const MOST_LIVE_ROWS = 300;
const TYPING_MILLISECONDS = 200;

export class History {
  #list = document.getElementById("events");
  #form = document.getElementById("search");
  #older = document.getElementById("older");
  #rows = new Map(); // by event id: the element, the event, and its first known position
  #search = 0; // so that the answer to an earlier search is dropped
  #mostRows = MOST_LIVE_ROWS;

  constructor() {
    let timer;
    this.#form.oninput = () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.reload(), TYPING_MILLISECONDS);
    };
    this.#form.onsubmit = (event) => event.preventDefault();
    this.#older.onclick = () => {
      this.#mostRows = this.#rows.size + MOST_LIVE_ROWS;
      this.#load({ before: Math.min(...[...this.#rows.values()].map(({ position }) => position)) });
    };
  }

  reload() {
    this.#search += 1;
    this.#mostRows = MOST_LIVE_ROWS;
    this.#rows.clear();
    this.#list.replaceChildren();
    this.#load({});
  }

  add(event) {
    const names = [event.source, event.action, ...event.zones].join(" ").toLowerCase();
    const { text, until = Infinity } = this.#filter();
    if (event.time > until || !text.toLowerCase().split(/\s+/).every((word) => names.includes(word))) return;
    this.#put(event, { hasPicture: true, hasFootage: true });
    while (this.#rows.size > this.#mostRows) {
      this.#rows.delete(this.#list.lastElementChild.dataset.id);
      this.#list.lastElementChild.remove();
      this.#older.hidden = false;
    }
  }

  #filter() {
    const { text, until } = this.#form.elements;
    const day = until.value && { until: new Date(`${until.value}T23:59:59.999`) / 1000 };
    return { text: text.value, ...day };
  }

  async #load(page) {
    const search = this.#search;
    const filter = this.#filter();
    try {
      const found = await ask(`events?${new URLSearchParams({ ...filter, ...page })}`);
      if (search !== this.#search) return;
      for (const event of found.events) {
        const hasPicture = event.snapshot || found.thumbnails.includes(event.id);
        this.#put(event, { hasPicture, hasFootage: event.clip || found.footages.includes(event.id) });
      }
      this.#older.hidden = !found.more;
      const emptiness = filter.text || filter.until ? "No event matches." : "No events yet.";
      show(document.getElementById("no-events"), this.#rows.size ? "" : emptiness);
    } catch (error) {
      toast(error.message);
    }
  }

  #put(event, { hasPicture, hasFootage }) {
    document.getElementById("no-events").hidden = true;
    const row = this.#rows.get(event.id) ?? this.#newRow(event);
    row.position = Math.min(row.position, event.position);
    if (hasPicture) showThumbnail(row.element, event);
    if (row.event.position > event.position) return;
    row.event = event;
    describe(row.element, event, hasFootage);
  }

  #newRow(event) {
    const row = { element: fromTemplate("event"), event, position: event.position };
    row.element.dataset.id = event.id;
    const next = [...this.#list.children].find(({ dataset }) => this.#rows.get(dataset.id).event.start < event.start);
    this.#list.insertBefore(row.element, next ?? null);
    this.#rows.set(event.id, row);
    return row;
  }
}

function showThumbnail(element, event) {
  const link = element.querySelector(".thumbnail");
  if (link.firstChild) return;
  link.href = `api/events/${event.position}/snapshot`;
  const image = Object.assign(new Image(), { alt: `Snapshot of ${event.action}`, loading: "lazy", src: link.href });
  image.onerror = () => {
    link.removeAttribute("href");
    image.remove();
  };
  link.append(image);
}

function describe(element, event, hasFootage) {
  const part = (selector) => element.querySelector(selector);
  const isOpen = event.type === "start";
  const start = new Date(event.start * 1000);
  const isToday = start.toDateString() === new Date().toDateString();
  element.classList.toggle("open", isOpen);
  part(".action").textContent = event.action;
  part(".score").textContent = `${Math.round(100 * event.score)}%`;
  part(".place").textContent = [event.source, ...event.zones].join(" · ");
  part("time").dateTime = start.toISOString();
  part("time").textContent = start.toLocaleString([], { timeStyle: "medium", ...(!isToday && { dateStyle: "medium" }) });
  part(".length").textContent = isOpen ? "now" : `${(event.time - event.start).toFixed(1)}\u00a0s`;
  Object.assign(part(".clip"), { hidden: !event.clip, href: `api/events/${event.position}/clip` });

  const mistake = part(".mistake");
  mistake.hidden = isOpen || !hasFootage;
  mistake.title = `This was no ${event.action}: keep it as an example of no action`;
  mistake.onclick = () =>
    ask("mistake", { position: event.position }).then(
      ({ path }) => {
        Object.assign(mistake, { disabled: true, textContent: "Kept" });
        toast(`Kept as ${path}. A taught action learns from it with “Learn again”.`);
      },
      (error) => toast(error.message));
}
