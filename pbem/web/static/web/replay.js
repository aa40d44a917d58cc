// Steps through a match as one viewer saw it, or plays it event by event.

import { figures, heading, notesOf, openStack, particulars } from "./cards.js";
import { byId, element, latestOnly, pageData, put, request } from "./dom.js";
import { openMap } from "./map.js";
import { Sheet } from "./sheet.js";

const BEAT = 750;
const page = pageData("page");
const frames = new Map();
const slider = byId("step");
const map = await openMap();
const sheet = new Sheet(map);
const inspect = latestOnly();
let showing = 0;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const playing = () => byId("play").textContent === "Pause";

async function frameAt(step) {
  if (!frames.has(step)) frames.set(step, await request(`${step}/${page.query}`));
  return frames.get(step);
}

/** A position, with these events listed and their arrows on it. */
function draw(position, events, step) {
  const arrows = (layer) => events.map((event) => event.arrows[layer]).join("");
  map?.show({ stacks: position.stacks, marked: [], under: arrows(0), over: position.over + arrows(1) });
  const lines = events.map(({ text, heading, hexes, told }) =>
    element("li", { class: heading && "phase" },
      map && hexes.length ? element("button", { type: "button", onclick: () => point(hexes) }, text) : text,
      told && [" ", element("small", { class: "tag" }, `told only to ${told}`)]));
  put(byId("events"), lines.length ? lines : element("li", { class: "hint" }, step === 1 ? "The match is set up. Press Play or Next." : "Nothing that you could see."));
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

/** Open the card of a stack as it stands after this step or, with no hex, close it. */
async function openCard(hex, name) {
  const found = await inspect(hex && page.urls.inspect, { hex, step: slider.value });
  const piece = found?.pieces.find((each) => each.name === name) ?? found?.pieces[0];
  byId("card").hidden = !found;
  map?.choose([found && hex]);
  if (!found) return;
  put(byId("card"),
    heading(map.board.title(hex), map.board.grounds.get(hex), () => openCard(null)),
    piece && [openStack(found.pieces, piece.name, (other) => openCard(hex, other)), particulars(piece, page.sides[piece.side])],
    notesOf(found.markers), piece && figures(piece));
  sheet.raise(false);
  byId("panels").scrollTo(0, 0);
  map.uncover(hex);
}

/** Show a step. Gives false if another has been asked for meanwhile. */
async function show(step, { slowly = false } = {}) {
  const mine = ++showing;
  slider.value = step;
  openCard(null);
  byId("place").textContent = `Step ${step} of ${page.steps}`;
  byId("back").disabled = step === 1;
  byId("forward").disabled = step === page.steps;
  const [frame, before] = await Promise.all([frameAt(step), slowly && frameAt(Math.max(step - 1, 1))]);
  if (mine !== showing) return false;
  byId("when").textContent = document.querySelector(".heading span").textContent = frame.when;
  for (const [index, event] of slowly ? frame.events.entries() : []) {
    if (!event.hexes.length) continue;
    const sofar = frame.events.slice(0, index + 1);
    draw(partWay(before, frame, sofar), sofar);
    byId("events").lastChild.scrollIntoView({ block: "nearest" });
    point(event.hexes);
    await pause(BEAT);
    if (mine !== showing) return false;
  }
  draw(frame, frame.events, step);
  byId("score").textContent = frame.score ?? "";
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

if (map) map.onTap = (hex) => openCard(hex);
// Before the sides have set up there is nothing to see.
const isBare = ({ events, stacks }) => !events.length && !Object.keys(stacks).length;
while (page.first < page.steps && isBare(await frameAt(page.first))) page.first += 1;
map?.frame((await frameAt(page.first)).focus);
await show(page.first);
document.body.dataset.ready = "yes";
if (page.play && !matchMedia("(prefers-reduced-motion: reduce)").matches) play(page.first);
