// Steps through a match as one viewer saw it, or plays it event by event.

import { byId, element, pageData, put, request } from "./dom.js";
import { openMap } from "./map.js";

const BEAT = 750;
const page = pageData("page");
const frames = new Map();
const slider = byId("step");
const map = await openMap();
let showing = 0;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const playing = () => byId("play").textContent === "Pause";

async function frameAt(step) {
  if (!frames.has(step)) frames.set(step, await request(`${step}/${page.query}`));
  return frames.get(step);
}

/** A position, with these events listed and their arrows on it. */
function draw(position, events) {
  const arrows = (layer) => events.map((event) => event.arrows[layer]).join("");
  map?.show({ stacks: position.stacks, under: arrows(0), over: position.over + arrows(1) });
  const lines = events.map(({ text, heading, hexes }) =>
    element("li", { class: heading && "phase" },
      map && hexes.length ? element("button", { type: "button", onclick: () => point(hexes) }, text) : text));
  put(byId("events"), lines.length ? lines : element("li", { class: "hint" }, "Nothing that you could see."));
}

/** Only whole steps are stored, so part-way through one, the hexes reached so far are shown as they end up. */
function partWay(before, after, events) {
  const stacks = { ...before.stacks };
  for (const name of events.flatMap(({ hexes }) => [hexes[0], hexes.at(-1)])) {
    if (name in after.stacks) stacks[name] = after.stacks[name];
    else delete stacks[name];
  }
  return { ...before, stacks };
}

function point(hexes) {
  map?.choose(hexes.slice(-1));
  map?.reveal(hexes.at(-1));
}

/** Show a step. Gives false if another has been asked for meanwhile. */
async function show(step, { slowly = false } = {}) {
  const mine = ++showing;
  slider.value = step;
  byId("place").textContent = `Step ${step} of ${page.steps}`;
  byId("back").disabled = step === 1;
  byId("forward").disabled = step === page.steps;
  const [frame, before] = await Promise.all([frameAt(step), slowly && frameAt(Math.max(step - 1, 1))]);
  if (mine !== showing) return false;
  byId("when").textContent = frame.when;
  for (const [index, event] of slowly ? frame.events.entries() : []) {
    if (!event.hexes.length) continue;
    const sofar = frame.events.slice(0, index + 1);
    draw(partWay(before, frame, sofar), sofar);
    byId("events").lastChild.scrollIntoView({ block: "nearest" });
    point(event.hexes);
    await pause(BEAT);
    if (mine !== showing) return false;
  }
  draw(frame, frame.events);
  map?.choose([]);
  if (!slowly) map?.reveal(frame.events.findLast((event) => event.hexes.length)?.hexes.at(-1));
  return true;
}

async function play(first) {
  byId("play").textContent = "Pause";
  for (let step = first; step <= page.steps; step++) {
    if (!(await show(step, { slowly: true }))) return;
    const mine = showing;
    await pause(frames.get(step).events.length ? BEAT : 0);
    if (mine !== showing) return;
  }
  byId("play").textContent = "Play";
}

function go(step) {
  byId("play").textContent = "Play";
  return show(step);
}

slider.oninput = () => go(slider.valueAsNumber);
byId("back").onclick = () => go(slider.valueAsNumber - 1);
byId("forward").onclick = () => go(slider.valueAsNumber + 1);
byId("play").onclick = () => {
  if (playing()) go(slider.valueAsNumber);
  else play(slider.valueAsNumber === page.steps ? page.first : slider.valueAsNumber);
};

map?.frame((await frameAt(page.first)).focus);
await show(page.first);
document.body.dataset.ready = "yes";
if (page.play && !matchMedia("(prefers-reduced-motion: reduce)").matches) play(page.first);
