// Builds a form from an order's declared syntax, and prints the order that it holds.

import { button, element, put } from "./dom.js";

const isEmpty = (value) => value == null || value.length === 0;

export const fieldsOf = (parts) => parts.flatMap((part) => (part.optional ? fieldsOf(part.optional) : part.field ? part : []));

function isUsed(clause, values) {
  if (clause.flag) return Boolean(values[clause.flag]);
  return clause.optional.some((part) =>
    part.optional ? isUsed(part, values) : !isEmpty(values[part.field]) && values[part.field] !== String(part.default));
}

/** The line of text for these values. A field that is still empty shows as its placeholder. */
export function print(parts, values) {
  const words = parts.map((part) => {
    if (part.optional) return isUsed(part, values) ? print(part.optional, values) : "";
    if (part.word) return part.word;
    return isEmpty(values[part.field]) ? String(part.default ?? part.hint) : [values[part.field]].flat().join(" ");
  });
  return words.filter(Boolean).join(" ");
}

export function isComplete(parts, values) {
  return parts.every((part) => {
    if (part.optional) return !isUsed(part, values) || isComplete(part.optional, values);
    return part.word || part.default != null || !isEmpty(values[part.field]);
  });
}

/**
 * Controls that edit `values`. `names(category)` lists what a field may name, `changed()` is called after each edit,
 * `suggest(part)` lists likely words for a free field, and `pickHex(field, take)` lets the next tap on the map fill one.
 */
export function controls(parts, values, context) {
  return element("div", { class: "phrase" }, partControls(parts, values, context, false));
}

function partControls(parts, values, context, optional) {
  return parts.map((part) => {
    if (part.word) return element("span", { class: "word" }, part.word);
    if (part.field) return fieldControl(part, values, context, optional);
    if (part.flag) return flagControl(part, values, context);
    return hasChoice(part) && element("div", { class: "clause" }, partControls(part.optional, values, context, true));
  });
}

/** Tell whether a clause can say anything. Some hold only words that a player may leave out. */
export const hasChoice = (part) => Boolean(part.flag || part.field || part.optional?.some(hasChoice));

/** A checkbox for a clause's words. Filling in what follows them ticks it. */
function flagControl(part, values, context) {
  const tick = (checked) => {
    box.checked = values[part.flag] = checked;
    context.changed();
  };
  const box = element("input", { type: "checkbox", checked: Boolean(values[part.flag]), onchange: () => tick(box.checked) });
  const [words, rest] = [part.optional.filter((each) => each.word), part.optional.filter((each) => !each.word)];
  const changed = () => tick(box.checked || isUsed({ optional: rest }, values));
  return element("div", { class: "clause" },
    element("label", {}, box, element("span", { class: "word" }, words.map(({ word }) => word).join(" "))),
    partControls(rest, values, { ...context, changed }, true));
}

function fieldControl(part, values, context, optional) {
  const node = element("span", { class: "field" });
  const label = part.field.replaceAll("_", " ");
  const names = part.category && part.category !== "hex" ? context.names(part.category) : null;
  const choices = part.choices ?? (!part.hex && names);
  const suggestions = choices || part.number ? [] : [...new Set([...(names ?? part.suggestions ?? []), ...(context.suggest?.(part) ?? [])])];
  if (part.choices && !part.many && !optional) values[part.field] ??= String(part.default ?? part.choices[0]);
  const held = () => [values[part.field] ?? []].flat();
  const set = (value) => {
    values[part.field] = value;
    context.changed();
  };
  const redrawn = (value) => {
    set(value);
    draw();
    // Focusing a text box would bring up a phone's keyboard.
    node.querySelector("select, button")?.focus({ preventScroll: true });
  };
  const take = (word) => redrawn(part.many ? [...held(), word] : word);
  const small = (text, name, onclick) => button(text, onclick, { class: "small", "aria-label": name });

  function menu() {
    const chosen = part.many ? "" : String(values[part.field] ?? part.default ?? "");
    const blank = part.many ? `add ${label}…` : !part.default && (optional || !chosen) && `${label}…`;
    const offered = [...new Set([...choices, chosen])].filter((word) => word && !(part.many && held().includes(word)));
    return element("select", { "aria-label": label, onchange: ({ target }) => take(target.value) },
      blank && element("option", { value: "" }, blank),
      offered.map((word) => element("option", { selected: word === chosen }, word)));
  }

  function box() {
    const oninput = ({ target }) => set(part.many ? target.value.split(/[\s,]+/).filter(Boolean) : target.value.trim());
    const size = part.text ? 28 : part.many ? 12 : part.number ? 2 : part.category ? 5 : Math.max(part.hint.length, 12);
    const placeholder = part.number ? String(part.default ?? "") : part.default || (part.text ? "your own words" : part.hint.toLowerCase());
    const mode = part.number && "numeric";
    const input = element("input", { "aria-label": label, value: held().join(" "), placeholder, size, inputmode: mode, oninput });
    const count = (change) => () => {
      const number = Number(held().at(-1) || part.default || 0) + change;
      const counted = number < 0 ? [] : [String(number)];
      input.value = (part.many ? [...held().slice(0, -1), ...counted] : counted).join(" ");
      oninput({ target: input });
    };
    return [
      part.number && small("−", `Lower ${label}`, count(-1)), input, part.number && small("+", `Raise ${label}`, count(1)),
      part.number && part.many && small("and", `Another of ${label}`, () => take("1")),
      part.hex && context.pickHex && button("Pick on map", () => context.pickHex(part.field, take), { class: "small" }),
      suggestions.length && element("select", { class: "suggestions", "aria-label": `Choose ${label}`, onchange: ({ target }) => take(target.value) },
        new Option("choose…"), suggestions.map((word) => new Option(word))),
      !part.number && held().some(Boolean) && small("×", `Clear ${label}`, () => redrawn(part.many ? [] : "")),
    ];
  }

  /** A field that is a phrase of its own, such as a target with its share of the fire, has a form within the form. */
  function nested() {
    const inner = {};
    const add = small("Add", `Add to ${label}`, () => take(print(part.parts, inner)));
    const changed = () => (add.disabled = !isComplete(part.parts, inner));
    const fields = partControls(part.parts, inner, { ...context, changed }, false);
    changed();
    return [fields, add];
  }

  function draw() {
    const chips = (part.parts || (choices && part.many)) && held().map((word) =>
      button(`${word} ×`, () => redrawn(held().filter((each) => each !== word)), { class: "chip", "aria-label": `Remove ${word}` }));
    put(node, chips, part.parts ? nested() : choices ? menu() : box());
  }

  draw();
  return node;
}
