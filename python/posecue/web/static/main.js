// Keeps the page connected, and hands each message to the part that shows it.

import { Camera } from "./camera.js";
import { ask, show } from "./common.js";
import { History } from "./history.js";

const RETRY_MILLISECONDS = 1000;
const history = new History();
let cameras = new Map();
let socket;

function showConnection(isLive) {
  const pill = document.getElementById("connection");
  pill.className = `pill ${isLive ? "good" : "bad"}`;
  show(pill, isLive ? "Live" : "Disconnected");
  if (!isLive) cameras.forEach((camera) => camera.disconnect());
}

function send(wish) {
  if (socket.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify(wish));
  return true;
}

async function loadSetup() {
  const setup = await ask("setup");
  show(document.getElementById("hint"), setup.hint);
  const names = setup.cameras.map(({ name }) => name);
  // Cameras that are still the same keep what was typed or drawn in them.
  if (JSON.stringify(names) !== JSON.stringify([...cameras.keys()])) {
    cameras = new Map(names.map((name, index) => [name, new Camera(name, index, send, loadSetup)]));
    const cards = [...cameras.values()].map(({ card }) => card);
    document.getElementById("cameras").replaceChildren(...cards);
  }
  for (const camera of setup.cameras) cameras.get(camera.name).configure(camera);
  if (setup.lesson) take(setup.lesson);
}

function take(message) {
  const camera = cameras.get(message.source);
  if (message.type === "lesson") {
    camera?.teaching.follow(message);
  } else if (message.type === "status") {
    camera?.showStatus(message);
    const trouble = message.log_error && `Events are not being logged: ${message.log_error}`;
    show(document.getElementById("trouble"), trouble);
  } else {
    camera?.showEvent(message);
    history.add(message);
  }
}

function connect() {
  socket = new WebSocket(new URL("api/live", location.href).href.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  socket.onopen = async () => {
    showConnection(true);
    await loadSetup().catch(() => socket.close());
    history.reload();
  };
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") return take(JSON.parse(data));
    const camera = [...cameras.values()][new DataView(data).getUint16(0)];
    camera?.showPicture(new Blob([data.slice(2)], { type: "image/jpeg" }));
  };
  socket.onclose = async () => {
    showConnection(false);
    const isRefused = await fetch("api/setup").then(({ status }) => status === 401, () => false);
    const advice = "The token has changed. Open the address that posecue printed when it started.";
    show(document.getElementById("trouble"), isRefused ? advice : "");
    setTimeout(connect, RETRY_MILLISECONDS);
  };
}

document.addEventListener("visibilitychange", () => cameras.forEach((camera) => camera.askForPicture()));
connect();
