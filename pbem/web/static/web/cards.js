// The pieces of the card that shows what is selected on the map.

import { button, drawn, element, put, shape } from "./dom.js";

const MOST_BUTTONS = 7;

export function heading(title, detail, close) {
  return element("header", {},
    element("h2", {}, title, detail && element("small", {}, detail)),
    button("×", close, { class: "close", "aria-label": "Close" }));
}

export const counter = (piece) =>
  shape("svg", { viewBox: "-35 -35 78 70", class: "counter", "aria-hidden": "true" }, drawn(piece.counter));

/** An opened stack: each counter is a button. */
export function openStack(pieces, chosen, choose) {
  return element("div", { class: "stack", role: "group", "aria-label": "Units here" }, pieces.map((piece) =>
    button(counter(piece), () => choose(piece.name), {
      "aria-label": `${piece.name}, ${piece.kind}`, "aria-pressed": String(piece.name === chosen), "data-piece": piece.name,
    })));
}

export function particulars(piece, sideName) {
  const summary = [sideName, piece.kind, piece.formation, piece.box].filter(Boolean).join(" · ");
  const details = Object.entries(piece.details ?? {});
  return element("div", { class: "particulars" },
    element("p", {}, element("strong", {}, piece.name), ` ${summary} `,
      (piece.status ?? []).map((status) => element("span", { class: "tag" }, status))),
    details.length && element("details", {}, element("summary", {}, "Details"),
      element("dl", { class: "facts" }, details.map(([name, value]) =>
        element("div", {}, element("dt", {}, name), element("dd", {}, value))))));
}

export const notesOf = (notes) => element("ul", { class: "notes" }, notes.map((note) => element("li", {}, note)));

export const wording = (option) => (option.label ? `${option.text} (${option.label})` : option.text);

/** A button for each option; or a menu for each kind of order, where there would be too many. */
export function offers(options, take) {
  const kinds = Map.groupBy(options, (option) => option.form);
  return element("div", { class: "offers" }, [...kinds.values()].map((kind) =>
    kind.length > MOST_BUTTONS || (options.length > 2 * MOST_BUTTONS && kind.length > 2)
      ? menu(`${kind[0].text.split(" ")[0]}… (${kind.length} choices)`, kind, take)
      : kind.map((option) => button(wording(option), () => take(option), { class: "offer" }))));
}

/** Its options are made when it is first used, since a unit may have a thousand. */
export function menu(label, options, take) {
  const fill = () => select.length > 1 || select.append(...options.map((option) => new Option(wording(option))));
  const select = element("select", { "aria-label": label, onfocus: fill, onpointerdown: fill }, new Option(label));
  const chosen = () => options[select.selectedIndex - 1];
  const add = button("Choose", () => take(chosen()), { disabled: true });
  select.addEventListener("change", () => (add.disabled = !chosen()));
  return put(element("div", { class: "menu" }), select, add);
}
