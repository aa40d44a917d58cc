// The orders being written. Clicks and typing change the same text, and the server keeps it.

import { byId, element, latestOnly, put, say } from "./dom.js";

const TYPING_PAUSE = 500;

export class Draft {
  constructor(url, onPosition) {
    Object.assign(this, { url, onPosition, box: byId("order-text"), earlier: [], fetch: latestOnly() });
    this.text = this.box.value;
    this.box.addEventListener("input", () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.set(this.box.value), TYPING_PAUSE);
      this.buttons();
    });
    // On a phone the box shrinks when it loses the focus, which would move a button from under the finger.
    byId("drafting").addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
    byId("undo").onclick = () => this.undo();
    byId("clear").onclick = () => this.set("");
    byId("send-done")?.addEventListener("click", () => this.finish());
    byId("orders").addEventListener("submit", () => clearTimeout(this.timer));
  }

  async set(text, { undoing = false } = {}) {
    clearTimeout(this.timer);
    if (!undoing && text !== this.text) this.earlier.push(this.text);
    this.text = text;
    if (this.box.value !== text) this.box.value = text;
    await this.refresh({ save: "yes" });
  }

  /** Add a line, below a `next phase` if the draft has ended this one. */
  add(line) {
    const lines = [this.box.value.trimEnd(), this.position?.new_phase && "next phase", line];
    say(`Added: ${line}`);
    return this.set(lines.filter(Boolean).join("\n"));
  }

  /** Whether the rules have warned against the `done` that closes the draft, and will let the player insist. */
  get warned() {
    const lines = this.box.value.trimEnd().split("\n");
    const mayInsist = ({ line, words }) => line === lines.length && words.includes("done anyway");
    return /^\s*done$/i.test(lines.at(-1)) && this.position?.faults.some(mayInsist);
  }

  /** Send the draft, closing it with `done` unless it has ended the phase itself. */
  finish() {
    const text = this.box.value.trimEnd();
    if (this.warned) this.box.value = `${text} anyway`;
    else if (!/^\s*(done|pass)\b.*$/i.test(text.split("\n").at(-1))) this.box.value = `${text}\ndone`.trimStart();
    byId("orders").requestSubmit();
  }

  /** Take back the last change or, for a draft from an earlier visit, its last line. */
  undo() {
    return this.set(this.earlier.pop() ?? this.text.trimEnd().replace(/\n?.*$/, ""), { undoing: true });
  }

  async refresh(more = {}) {
    const position = await this.fetch(this.url, { text: this.text, step: byId("orders").elements.step.value, ...more });
    if (!position) return;
    this.position = position;
    this.explain(position);
    this.buttons();
    this.onPosition(position);
    if (document.activeElement !== this.box) this.box.scrollTop = this.box.scrollHeight;
  }

  explain({ faults, foreseen, uncertain }) {
    put(byId("faults"), faults.map((fault) => element("li", { class: fault.line ? "" : "wanting" }, fault.words)));
    byId("uncertain").hidden = !uncertain;
    byId("preview").hidden = !foreseen.length;
    put(byId("foreseen"), foreseen.map(({ line, order, notes, certain }) =>
      element("li", { value: line }, element("code", {}, order),
        !certain && notes.length && element("em", {}, "Only an estimate: it follows a die or an enemy choice."),
        notes.map((note) => element("span", {}, note)))));
  }

  buttons() {
    const empty = !this.box.value.trim();
    byId("undo").disabled = empty && !this.earlier.length;
    if (byId("send-done")) byId("send-done").textContent = this.warned ? "End the phase anyway" : "Send and end phase";
    byId("clear").disabled = empty;
    byId("send").disabled = empty && !byId("send").hasAttribute("data-may-be-empty");
  }
}
