// The form in which one order is written or adjusted, with a live preview.

import { heading, notesOf } from "./cards.js";
import { button, element, put } from "./dom.js";
import { controls, isComplete, print } from "./forms.js";

/** What the rules say of an order: its notes, or its fault with a button to insist where the player may. */
export function verdictOf({ notes, fault, remedy }, { uncertain, insist }) {
  return [
    notesOf(notes),
    uncertain && notes.length && element("p", { class: "hint" }, "Only an estimate: an earlier order awaits a die or an enemy choice."),
    fault && element("p", { class: "fault" }, fault, " ", remedy && button("Do it anyway", () => insist(remedy[1]), { class: "small" })),
  ];
}

/**
 * The card's content for a form. `describe(line)` asks the rules, and `finish(line)` takes the order.
 * With `changing`, the line is in the draft already, and can be kept even if the rules doubt it.
 * The rest is for `controls`.
 */
export function composer({ parts, help, name }, given, { describe, finish, close, changing, uncertain, pickHex, ...context }) {
  const values = structuredClone(given);
  const [line, preview] = [element("code"), element("div", { "aria-live": "polite" })];
  const done = button(changing ? "Change order" : "Add order", () => finish(line.textContent), { class: "primary" });
  const changed = async () => {
    line.textContent = print(parts, values);
    done.disabled = true;
    const answer = await describe(isComplete(parts, values) && line.textContent);
    if (!isComplete(parts, values)) return put(preview);
    if (!answer) return;
    put(preview, verdictOf(answer, { uncertain, insist: finish }));
    done.disabled = Boolean(answer.fault) && !changing;
  };
  const pick = pickHex && ((field, take) => pickHex(field, values, take));
  const content = [
    heading(parts[0].word ?? name, "", close),
    element("p", { class: "hint" }, help.replaceAll("`", "")),
    controls(parts, values, { ...context, changed, pickHex: pick }),
    element("div", { class: "proposal" }, line, preview, element("div", { class: "buttons" }, done)),
  ];
  changed();
  return content;
}
