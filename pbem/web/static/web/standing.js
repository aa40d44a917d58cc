// Fills each standing order's line from a form that is built from its declared syntax.

import { element, pageData, put } from "./dom.js";
import { controls, print } from "./forms.js";

const { forms, names } = pageData("page");

for (const form of document.querySelectorAll("[data-policy]")) {
  const kind = form.dataset.policy;
  const { parts } = forms[kind];
  const values = {};
  const group = (label, words) => words.length && element("optgroup", { label }, words.map((word) => new Option(word)));
  const subject = element("select", { "aria-label": "For whom", onchange: changed },
    new Option("the whole side", ""), group("Formations", names.formation), group("Units", names.unit));
  const ask = element("input", { type: "checkbox", onchange: changed });
  const policy = controls(parts, values, { names: (category) => names[category] ?? [], changed });

  function changed() {
    policy.hidden = ask.checked;
    const words = ["standing", ask.checked ? `${kind} ask` : print(parts, values), subject.value && `for ${subject.value}`];
    form.elements.text.value = words.filter(Boolean).join(" ");
  }

  put(form.querySelector("[data-controls]"), policy,
    element("div", { class: "phrase" }, element("span", { class: "word" }, "for"), subject,
      element("label", { class: "clause" }, ask, "ask me each time")));
  changed();
}
