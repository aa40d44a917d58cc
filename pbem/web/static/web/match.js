// The match page: wires the map, the draft and the side panel together.

import { listChoices } from "./choices.js";
import { button, byId, element, pageData, put, request } from "./dom.js";
import { Draft } from "./draft.js";
import { lineList, linesOf } from "./lines.js";
import { openMap } from "./map.js";
import { watchForNews } from "./news.js";
import { Overlays } from "./overlays.js";
import { Selection } from "./selection.js";
import { Sheet } from "./sheet.js";
import { step } from "./step.js";
import { openTabs } from "./tabs.js";
import { keepUnsent } from "./unsent.js";

let lastVisited = null;
let ordered = new Set();
const page = pageData("page");
const openTab = openTabs(byId("tabs"), location.hash.slice(1) || page.tab);
keepUnsent(page.storage);
// The box is watched from the start, since a player may type in it while the map loads.
const draft = byId("orders") && new Draft(page, (position) => opened.then(() => show(position)));
const { promise: opened, resolve: open } = Promise.withResolvers();
watchForNews(page, {
  isOccupied: () => !byId("card").hidden || Boolean(draft?.earlier.length && draft.text) || document.activeElement.matches("select"),
  draftChanged: (stored) => document.body.dataset.ready && draft?.changedElsewhere(stored),
});

const map = await openMap();
const sheet = new Sheet(map);
addEventListener("hashchange", () => {
  openTab(location.hash.slice(1));
  sheet.raise(true);
});
const overlays = map && new Overlays(page, map);
const selection = new Selection(page, map, draft, () =>
  overlays?.update({ text: draft?.opening ?? "", piece: selection.piece ?? "" }));
selection.onShow = (hex) => {
  sheet.raise(false);
  byId("panels").scrollTo(0, 0);
  const way = byId("card").querySelector(".ways [aria-pressed=true]");
  way?.parentNode.scrollTo(0, way.offsetTop - way.offsetHeight);
  byId("card").querySelector(".offer.primary")?.scrollIntoView({ block: "nearest" });
  map?.uncover(hex);
};
if (map) map.onTap = (hex) => (sheet.isUp && sheet.overlap ? byId("grip").click() : selection.tap(hex));
open();

// Even if a saved draft cannot be previewed, the position is shown.
await draft?.open().catch(() => {});
if (!selection.position) show(await request(page.urls.sketch, {}));
if (location.hash) sheet.raise(true);
const focus = step.hexes.length ? [...step.hexes, ...step.mentioned] : [...step.mentioned, ...selection.position.focus];
map?.resume(`${page.urls.match} ${page.viewer} ${page.when} ${step.hexes}`, focus, step.hexes);
byId("staff")?.addEventListener("click", async () => {
  await draft.proposed((await request(page.urls.staff, {})).text);
  map?.revealAny(selection.position.focus);
  byId("preview").open = true;
  byId("panels").scrollTo(0, 0);
});
byId("show-set-aside")?.addEventListener("click", () => {
  sheet.raise(true);
  byId("set-aside").scrollIntoView();
});
byId("next-unit")?.addEventListener("click", () => nextUnit());
byId("unit-filter").addEventListener("input", listUnits);
byId("tabs").addEventListener("opened", listUnits);
document.addEventListener("keydown", shortcut);
for (const link of document.querySelectorAll("[data-hexes]")) {
  link.addEventListener("click", () => {
    const hexes = link.dataset.hexes.split(" ");
    sheet.raise(false);
    link.closest("#standings")?.removeAttribute("open");
    map.choose(hexes);
    map.reveal(hexes.at(-1));
  });
}
byId("all-news")?.addEventListener("click", () => {
  openTab("report");
  sheet.raise(true);
  byId("since").scrollIntoView();
});
byId("tabs").addEventListener("opened", ({ detail }) => (sheet.node.dataset.tab = detail));
byId("grip")?.addEventListener("click", () => sheet.isUp || openTab(page.tab));
document.body.dataset.ready = "yes";

/** A plan is filled in like a form: once a unit has its order, the next one that has none is chosen. */
function show(position) {
  const before = !ordered.has(selection.piece) && selection.piece;
  ordered = new Set(position.foreseen.flatMap(({ order }) => order.split(" ")));
  map?.show(position);
  sheet.node.classList.toggle("guided", step.orders > 0 && !step.endsPhase && Boolean(byId("send-done")));
  sheet.node.classList.toggle("planning", Boolean(position.plan));
  selection.reset(position);
  map?.pointOut(step.isOpen ? step.hexes.filter((hex) => !draft?.text || step.names(hex)) : position.entries ?? []);
  if (draft) {
    listLines(position);
    listChoices(position, { selection, ordered, goTo });
    if (byId("prompt")) showPrompt(position.prompt);
  }
  listUnits();
  if (position.plan && ordered.has(before) && position.actors.some((name) => !ordered.has(name))) nextUnit(before);
}

/** The map moves only once the answer is in, or new tiles would keep the server from giving it. */
async function goTo(name) {
  await selection.select(name);
  if (!step.names(name)) map?.reveal(selection.hex, 180);
}

function listLines(position) {
  const lines = linesOf(draft.text);
  const actions = { adjust: (number) => selection.adjustLine(number), remove: (number) => draft.replace(number, null) };
  byId("preview").hidden = !lines.length;
  sheet.node.classList.toggle("drafted", lines.length > 0);
  put(byId("foreseen"), lineList(lines, position, actions));
  if (draft.added) byId("foreseen").querySelector("li:last-child")?.scrollIntoView({ block: "nearest" });
}

/** A long prompt is cut to a few lines until the player asks for the rest. */
function showPrompt(words) {
  const [prompt, more] = [byId("prompt"), byId("more")];
  prompt.textContent = words;
  prompt.classList.add("cut");
  more.hidden = prompt.scrollHeight <= prompt.clientHeight + 2;
  if (more.hidden) prompt.classList.remove("cut");
  more.onclick = () => {
    prompt.classList.remove("cut");
    more.hidden = true;
    sheet.raise(true);
  };
}

function nextUnit(after = selection.piece ?? lastVisited) {
  const { actors } = selection.position;
  const start = actors.indexOf(after) + 1;
  const queue = [...actors.slice(start), ...actors.slice(0, start)];
  lastVisited = queue.find((name) => !ordered.has(name)) ?? queue[0];
  if (lastVisited) goTo(lastVisited);
}

function listUnits() {
  if (byId("panel-units").hidden) return;
  const wanted = byId("unit-filter").value.toLowerCase();
  const words = (piece) => [piece.kind, piece.values, ...(piece.status ?? [])].filter(Boolean).join(" · ");
  const fits = (piece) => [piece.name, piece.formation, piece.hex, words(piece)].join(" ").toLowerCase().includes(wanted);
  const mineFirst = (one, another) => (another.side === page.viewer) - (one.side === page.viewer);
  const groups = Map.groupBy(selection.position.pieces.filter(fits).sort(mineFirst), (piece) =>
    [page.sides[piece.side], piece.formation].filter(Boolean).join(" · "));
  put(byId("unit-list"), !groups.size && element("p", { class: "hint" }, "No units."), [...groups].map(([title, pieces]) => [
    element("h3", {}, title),
    element("ul", { class: "units" }, pieces.map((piece) => element("li", {},
      button(piece.name, () => goTo(piece.name), { class: "link" }),
      element("span", {}, words(piece)), element("span", { class: "where" }, piece.hex ?? piece.box)))),
  ]));
}

function shortcut(event) {
  if (event.target.matches("input, textarea, select") || event.altKey) return;
  const command = event.ctrlKey || event.metaKey;
  if (event.key === "Escape") selection.clear();
  else if (command && event.key === "z") draft?.undo();
  else if (!command && event.key === "n") nextUnit();
}
