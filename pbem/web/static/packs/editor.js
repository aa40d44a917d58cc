// The map editor's controls: fitting a scan to the grid, painting over it, and saving.

import { Easel } from "./easel.js";
import { post } from "./posting.js";
import { Review } from "./review.js";
import { Sheet } from "./sheet.js";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("editor-data").textContent);
const canvas = byId("easel");
const sheet = new Sheet(data.map);
export const easel = new Easel(canvas, sheet);
const numbers = [...document.querySelectorAll("#fit input[name=hex]")];

/** How near to a hexside a drag must pass to paint it, so that it does not catch the sides at each corner. */
const NEAR_SIDE = 0.3;
let drag = null;
let review = null;
/** Set while the place-name field holds a name that has not been given to a hex, so that nothing overwrites it. */
let isNaming = false;

const brush = () => sheet.brushes[document.querySelector("input[name=brush]:checked").value];
const fitting = () => Boolean(byId("fit")?.open);

function say(text) {
  byId("status").textContent = text;
}

function changed() {
  const count = sheet.countChanges();
  byId("save").disabled = !count;
  say(count ? `${count} unsaved ${count === 1 ? "change" : "changes"}.` : "No unsaved changes.");
  review?.show();
  easel.redraw();
}

function describe(hex) {
  const { terrain, features, name } = sheet.hexes[hex];
  const labels = [terrain, ...features].map((key) => easel.label(key));
  const proposed = easel.proposals.has(hex) ? `. Proposed: ${easel.label(easel.proposals.get(hex).terrain)}` : "";
  byId("under").textContent = `${hex}${name ? ` (${name})` : ""}: ${labels.join(", ")}${proposed}`;
}

/** A stroke that begins on the brush's own feature rubs it out. */
function paint(target) {
  if (!target) return;
  drag.erasing ??= sheet.has(brush(), target);
  sheet.paint(brush(), target, drag.erasing);
  easel.redraw();
}

/** Rivers are traced along hexsides, and roads are drawn from hex to hex. */
function paintAt(point) {
  const place = sheet.locate(point);
  if (!place) return;
  if (brush().kind !== "hexside") paint(place.hex);
  else if (brush().crosses) paint(sheet.between(drag.hex, place.hex));
  else if (place.margin < NEAR_SIDE && isMidSide(place.side, point)) paint(place.side);
  drag.hex = place.hex;
}

function isMidSide(side, { x, y }) {
  if (!side) return false;
  const [from, to] = side.split(" ").map((name) => sheet.centres[name]);
  return Math.hypot((from[0] + to[0]) / 2 - x, (from[1] + to[1]) / 2 - y) < 0.17;
}

function markLandmark(point) {
  const free = numbers.findIndex((_, index) => !easel.marks[index]);
  const index = free < 0 ? Math.max(0, numbers.indexOf(drag.focused)) : free;
  const { x, y } = easel.scan.matrix.inverse().transformPoint(point);
  if (x < 0 || y < 0 || x > easel.scan.image.width || y > easel.scan.image.height) return;
  easel.marks[index] = { x, y };
  easel.redraw();
  numbers[index].focus({ preventScroll: true });
  say(`Type the number of hex ${index + 1}.`);
}

function click(point) {
  const place = sheet.locate(point);
  if (fitting()) markLandmark(point);
  else if (place && drag.moving) choose(place.hex);
  else if (place && brush().kind === "hexside" && drag.erasing === undefined) paint(place.side);
}

function choose(hex) {
  byId("hex").value = hex;
  if (!isNaming) byId("place").value = sheet.hexes[hex].name;
  describe(hex);
}

canvas.addEventListener("pointerdown", (event) => {
  const moving = fitting() || !brush() || event.button !== 0 || event.shiftKey;
  const point = easel.pointOf(event);
  drag = { moving, from: point, last: point, start: [event.clientX, event.clientY], focused: document.activeElement };
  canvas.setPointerCapture(event.pointerId);
  event.preventDefault();
  sheet.beginStroke();
  if (!moving) paintAt(point);
});

canvas.addEventListener("pointermove", (event) => {
  const point = easel.pointOf(event);
  const place = fitting() ? null : sheet.locate(point);
  if (place) describe(place.hex);
  if (!drag) return;
  drag.moved ||= Math.hypot(event.clientX - drag.start[0], event.clientY - drag.start[1]) > 4;
  if (drag.moving) {
    easel.centreOn(easel.middle.x + drag.from.x - point.x, easel.middle.y + drag.from.y - point.y);
    return;
  }
  const [dx, dy] = [point.x - drag.last.x, point.y - drag.last.y];
  const steps = Math.ceil(Math.hypot(dx, dy) * 10);
  for (let step = 1; step <= steps; step++) {
    paintAt({ x: drag.last.x + (dx * step) / steps, y: drag.last.y + (dy * step) / steps });
  }
  drag.last = point;
});

canvas.addEventListener("pointerup", (event) => {
  if (!drag) return;
  if (!drag.moved && event.button === 0) click(easel.pointOf(event));
  if (!drag.moving) changed();
  drag = null;
});
canvas.addEventListener("pointercancel", () => {
  drag = null;
  changed();
});
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  easel.zoomBy(event.deltaY < 0 ? 1.2 : 1 / 1.2, easel.pointOf(event));
});

document.querySelector(".pack-editor aside").onchange = () => {
  easel.brush = brush();
  easel.redraw();
};
byId("zoom-in").onclick = () => easel.zoomBy(1.5);
byId("zoom-out").onclick = () => easel.zoomBy(1 / 1.5);
byId("show-all").onclick = () => easel.showAll();
byId("undo").onclick = () => {
  sheet.undo();
  changed();
};

byId("save").onclick = async () => {
  const [changes, markSaved] = [sheet.changes(), sheet.beginSaving()];
  byId("save").disabled = true;
  say("Saving...");
  const answer = await post(data.saveUrl, changes, say);
  if (answer) markSaved(answer.map);
  byId("save").disabled = !sheet.countChanges();
  if (answer) say(answer.said);
  review?.show();
  easel.redraw();
};

/** The same work by keyboard: go to a hex, paint it, or name it. */
byId("by-number").onsubmit = (event) => {
  event.preventDefault();
  const [hex, next] = byId("hex").value.toUpperCase().trim().split(/[\s,]+/).map((name) => name.padStart(4, "0"));
  if (!Object.hasOwn(sheet.hexes, hex)) return say(`Hex ${hex} is not on the map.`);
  easel.zoom = Math.max(easel.zoom, 60);
  easel.centreOn(...sheet.centres[hex]);
  sheet.beginStroke();
  if (event.submitter.value === "name") {
    sheet.change(hex, { name: byId("place").value.trim() });
    isNaming = false;
  }
  if (event.submitter.value === "paint") {
    if (!brush()) return say("Choose what to paint first.");
    const target = brush().kind === "hexside" ? sheet.between(hex, next) : hex;
    if (!target) return say("For a hexside, type two neighbouring hexes.");
    sheet.paint(brush(), target, sheet.has(brush(), target));
  }
  choose(hex);
  changed();
};

byId("place").oninput = () => (isNaming = byId("place").value !== "");
/** Enter would press the form's first button, which only goes to the hex. */
byId("place").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  byId("by-number").requestSubmit(byId("name"));
};

addEventListener("beforeunload", (event) => sheet.countChanges() && event.preventDefault());
addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && event.target.type !== "text") byId("undo").click();
});

async function setUpScan({ url, matrix }) {
  const image = Object.assign(new Image(), { src: url });
  await new Promise((loaded) => image.addEventListener("load", loaded));
  let fitted = Boolean(matrix);
  const show = () => {
    easel.setScan(image, matrix);
    sheet.isOnScan = fitted;
    byId("proposing").hidden = !fitted || fitting();
    Object.assign(easel, { scanOnly: fitting(), marks: [], opacity: fitted ? byId("opacity").value / 100 : 1 });
  };
  byId("opacity").oninput = show;
  byId("fit").ontoggle = show;
  byId("fit-form").onsubmit = async (event) => {
    event.preventDefault();
    const typed = numbers.map((input, index) => ({ hex: input.value, ...easel.marks[index] })).filter(({ hex }) => hex.trim());
    if (typed.some(({ x }) => x === undefined)) return say("Click the middle of each hex that you have numbered.");
    const answer = await post(data.fitUrl, typed, say);
    if (!answer) return;
    [matrix, fitted, byId("fit").open] = [answer.matrix, true, false];
    say(`The scan is fitted. The marks agree to within ${Math.max(0.1, answer.error).toFixed(1)} of a hex.`);
  };
  review = new Review(easel, { ask: (examples) => post(data.proposeUrl, examples, say), say, changed });
  review.show();
  show();
}

if (data.scan) await setUpScan(data.scan);
canvas.dataset.ready = "";
