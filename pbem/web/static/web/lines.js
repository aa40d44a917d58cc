// Lists the draft's lines, each with what it does and with buttons to adjust or remove it.

import { button, element } from "./dom.js";

const NO_FORM = /^(next phase|done|pass|hold|accept|stop if|else|draw|resign|cancel|correction|file)\b/i;

/** The lines of a text that are not blank, as { number, text }. */
export const linesOf = (text) =>
  text.split("\n").map((line, index) => ({ number: index + 1, text: line.trim() })).filter((line) => line.text);

export function lineList(lines, { foreseen = [], faults = [] }, { adjust, remove }) {
  const wrong = new Set(faults.map(({ line }) => line));
  const outcomes = Map.groupBy(foreseen.filter(({ line }) => !wrong.has(line)), ({ line }) => line);
  const orders = lines.filter(({ text }) => !text.startsWith("#")).map(({ number }) => number);
  const placeOf = (number) => orders.indexOf(number) + 1;
  return element("ol", { class: "lines" }, lines.map(({ number, text }) =>
    text.startsWith("#") ? element("li", { class: "remark" }, text.slice(1)) : element("li", { "data-line": placeOf(number), class: wrong.has(number) && "wrong" },
      element("code", {}, text),
      !NO_FORM.test(text) && button("Adjust", () => adjust(number), { class: "small", "aria-label": `Adjust line ${number}` }),
      button("×", () => remove(number), { class: "small", "aria-label": `Remove line ${number}` }),
      wrong.has(number) && placeOf(number) !== number && element("span", {}, `This is line ${number} of the box, where headings count too.`),
      /^done anyway$/i.test(text) && element("span", {}, "Ends the phase, even if the referee would warn of something left undone."),
      /^next phase$/i.test(text) && element("span", {}, "The lines below are for your next phase, which may be in the next turn."),
      (outcomes.get(number) ?? []).map(({ order, notes, certain }, _, all) => [
        all.length > 1 && order !== text && element("span", {}, element("code", {}, order)),
        !certain && notes.length && element("em", {}, "Only an estimate: it follows a die or an enemy choice."),
        notes.map((note) => element("span", {}, note)),
      ]))));
}
