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
 * and `pickHex(take)`, where there is a map, lets the next tap fill a field.
 */
export function controls(parts, values, context) {
  return element("div", { class: "phrase" }, partControls(parts, values, context, false));
}

function partControls(parts, values, context, optional) {
  return parts.map((part) => {
    if (part.word) return element("span", { class: "word" }, part.word);
    if (part.field) return fieldControl(part, values, context, optional);
    const inner = partControls(part.optional, values, context, true);
    if (!part.flag) return element("div", { class: "clause" }, inner);
    const onchange = ({ target }) => {
      values[part.flag] = target.checked;
      context.changed();
    };
    const box = element("input", { type: "checkbox", checked: Boolean(values[part.flag]), onchange });
    return element("label", { class: "clause" }, box, inner);
  });
}

function fieldControl(part, values, context, optional) {
  const node = element("span", { class: "field" });
  const label = part.field.replaceAll("_", " ");
  const choices = part.choices ?? (part.category && !part.hex && context.names(part.category));
  if (part.choices && !part.many && !optional) values[part.field] ??= String(part.default ?? part.choices[0]);
  const held = () => [values[part.field] ?? []].flat();
  const set = (value) => {
    values[part.field] = value;
    context.changed();
  };
  const redrawn = (value) => {
    set(value);
    draw();
    node.querySelector("select, input").focus({ preventScroll: true });
  };
  const take = (word) => redrawn(part.many ? [...held(), word] : word);

  function menu() {
    const chosen = part.many ? "" : String(values[part.field] ?? part.default ?? "");
    const blank = part.many ? `add ${label}…` : part.default == null && (optional || !chosen) && `${label}…`;
    const offered = [...new Set([...choices, chosen])].filter((word) => word && !(part.many && held().includes(word)));
    return element("select", { "aria-label": label, onchange: ({ target }) => take(target.value) },
      blank && element("option", { value: "" }, blank),
      offered.map((word) => element("option", { selected: word === chosen }, word)));
  }

  function box() {
    const oninput = ({ target }) => set(part.many ? target.value.split(/[\s,]+/).filter(Boolean) : target.value.trim());
    const size = part.many ? 14 : part.number ? 3 : part.category ? 6 : Math.max(part.hint.length, 12);
    const placeholder = String(part.default ?? part.hint.toLowerCase());
    const mode = part.number && "numeric";
    return element("input", { "aria-label": label, value: held().join(" "), placeholder, size, inputmode: mode, oninput });
  }

  function draw() {
    const chips = choices && part.many && held().map((word) =>
      button(`${word} ×`, () => redrawn(held().filter((each) => each !== word)), { class: "chip", "aria-label": `Remove ${word}` }));
    const pick = !choices && part.category && context.pickHex && button("Pick on map", () => context.pickHex(take), { class: "small" });
    put(node, chips, choices ? menu() : box(), pick);
  }

  draw();
  return node;
}
