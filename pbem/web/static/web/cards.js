// The pieces of the card that shows what is selected on the map.

import { button, drawn, element, put, shape } from "./dom.js";
import { step } from "./step.js";

const [MOST_BUTTONS, MOST_IN_ALL] = [9, 14];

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
  return element("p", { class: "particulars" }, element("strong", {}, piece.name), ` ${summary} `,
    (piece.status ?? []).map((status) => element("span", { class: "tag" }, status)));
}

/** What each of a counter's numbers means, and the way to the key. */
export function figures(piece) {
  const key = document.querySelector(".key");
  const openKey = () => {
    key.open = true;
    key.querySelector("summary").focus();
  };
  return [
    element("dl", { class: "figures" }, Object.entries(piece.details ?? {}).map(([name, value]) =>
      element("div", {}, element("dt", {}, name), " ", element("dd", {}, value)))),
    key && button("How to read a counter", openKey, { class: "key-link" }),
  ];
}

/** What the words on the marked hexes mean, where the game says. */
export function labelKey(options, meanings) {
  const labels = [...new Set(options.map((option) => option.label))].filter((label) => Object.hasOwn(meanings, label));
  return labels.length && element("ul", { class: "label-key" }, labels.map((label) =>
    element("li", {}, element("b", { class: "pill" }, label), " ", meanings[label])));
}

export const notesOf = (notes) => element("ul", { class: "notes" }, notes.map((note) => element("li", {}, note)));

/** A button for each option; or a menu for each kind of order, where there would be too many. */
export function offers(options, selection, { explained = true } = {}) {
  const wanted = step.among(options);
  const kinds = Map.groupBy(options, (option) => option.form);
  return element("div", { class: "offers" }, [...kinds.values()].map((kind) =>
    !kind.includes(wanted) && (kind.length > MOST_BUTTONS || (options.length > MOST_IN_ALL && kind.length > 2))
      ? menu(`${kind[0].text.split(" ")[0]}… (${kind.length} choices)`, kind, selection)
      : kind.map((option) => element("span", { class: "pair" },
        button(element("span", {}, selection.wording(option)), () => selection.take(option), {
          class: option === wanted ? "offer primary" : "offer", "data-order": option.text,
        }),
        selection.hasClauses(option) &&
          button("Adjust", () => selection.adjust(option), { class: "adjust", "aria-label": `Adjust ${option.text}` })))),
    explained && kinds.size && meanings([...kinds.values()].map(([option]) => option), selection.position.forms));
}

function meanings(options, forms) {
  return element("details", { class: "meanings" }, element("summary", {}, options.length > 1 ? "What do these do?" : "What does this do?"),
    element("dl", { class: "usage" }, options.map(({ text, form }) =>
      [element("dt", {}, text.split(" ")[0]), element("dd", {}, forms[form]?.help.replaceAll("`", ""))])));
}

/** Its options are made when it is first used, since a unit may have a thousand. */
export function menu(label, options, selection) {
  const fill = () => select.length > 1 || select.append(...options.map((option) => new Option(selection.wording(option), option.text)));
  const select = element("select", { "aria-label": label, onfocus: fill, onpointerdown: fill }, new Option(label));
  const chosen = () => options[select.selectedIndex - 1];
  const add = button("Choose", () => selection.take(chosen()), { disabled: true });
  const adjust = button("Adjust", () => selection.adjust(chosen()), { hidden: true });
  select.addEventListener("change", () => (add.disabled = adjust.hidden = !chosen()));
  return put(element("div", { class: "menu" }), select, add, adjust);
}
