// The orders being written. Clicks and typing change the same text, and the server keeps it.

import { Autosave } from "./autosave.js";
import { byId, element, latestOnly, put, say } from "./dom.js";

const TYPING_PAUSE = 500;

export class Draft {
  constructor(page, onPosition) {
    Object.assign(this, { url: page.urls.sketch, onPosition, box: byId("order-text"), earlier: [], fetch: latestOnly() });
    this.text = this.noted = this.box.value;
    this.autosave = new Autosave(page, (answer) => this.saved(answer));
    this.box.addEventListener("input", () => {
      this.note();
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.set(this.box.value), TYPING_PAUSE);
    });
    // On a phone the box shrinks when it loses the focus, which would move a button from under the finger.
    byId("drafting").addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
    byId("undo").onclick = () => this.undo();
    byId("clear").onclick = () => this.set("");
    byId("show-set-aside").onclick = () => {
      byId("draft-replaced").hidden = true;
      byId("set-aside").querySelector("details").open = true;
      byId("set-aside").scrollIntoView();
    };
    byId("send-done")?.addEventListener("click", () => this.finish());
    byId("orders").addEventListener("submit", () => {
      clearTimeout(this.timer);
      this.note();
    });
    document.addEventListener("click", (event) => this.ignoreSecondClick(event), { capture: true });
  }

  /** Take in what an earlier page left unsaved, and draw the position. */
  async open() {
    const recovered = await this.autosave.recover().catch(() => null);
    if (recovered && !this.autosave.change) {
      this.text = this.noted = this.box.value = recovered.text;
      if (!recovered.refused) {
        this.box.defaultValue = recovered.text;
        byId("orders").elements.seen.value = recovered.revision;
      }
      this.saved(recovered);
    }
    await this.refresh();
  }

  /** By the second click of a double click, the next unit's order may be under the pointer. */
  ignoreSecondClick(event) {
    if (event.detail < 2) this.added = false;
    else if (this.added) event.stopPropagation();
  }

  note(keepOld = false) {
    if (this.box.value !== this.noted) this.autosave.note(this.box.value, keepOld);
    this.noted = this.box.value;
    this.buttons();
  }

  async set(text, { undoing = false, keepOld = false } = {}) {
    clearTimeout(this.timer);
    if (!undoing && text !== this.text) this.earlier.push(this.text);
    this.text = text;
    if (this.box.value !== text) this.box.value = text;
    this.note(keepOld);
    await Promise.all([this.autosave.send(), this.refresh().catch(() => (this.undrawn = true))]);
  }

  /** Show what became of a change: the server's answer, or null if it gave none. */
  saved(answer) {
    byId("draft-offline").hidden = Boolean(answer);
    Object.assign(byId("draft-refused"), { hidden: !answer?.refused, textContent: `Not saved: ${answer?.refused}.` });
    if (!answer || answer.refused) return;
    byId("draft-earlier").hidden = !answer.earlier;
    byId("draft-foreign").hidden = true;
    if (answer.replaced) byId("draft-replaced").hidden = false;
    if (answer.replaced || !byId("set-aside").querySelector("[open]")) byId("set-aside").innerHTML = answer.set_aside;
    if (this.undrawn) this.refresh().catch(() => {});
  }

  /** Tell whether another page or a mail has changed the stored draft, and say so if it has. */
  changedElsewhere(stored) {
    byId("draft-foreign").hidden = !this.autosave.isForeign(stored);
    return !byId("draft-foreign").hidden;
  }

  /** Add a line, below a `next phase` if the draft has ended this one. */
  add(line) {
    const text = this.box.value.trimEnd();
    const behind = this.drawn !== this.text;
    // Until the map has caught up with the box, it still offers the order that was just added.
    if (behind && text.split("\n").at(-1) === line) return;
    const newPhase = this.position?.new_phase && !(behind && /^next phase$/m.test(text.slice(this.drawn.length)));
    this.added = true;
    say(`Added: ${line}`);
    return this.set([text, newPhase && "next phase", line].filter(Boolean).join("\n"));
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

  async refresh() {
    const { text } = this;
    const position = await this.fetch(this.url, { text });
    if (!position) return;
    Object.assign(this, { position, drawn: text, undrawn: false });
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
    byId("draft-unsent").hidden = !this.box.dataset.held || this.box.value.trim() === this.box.dataset.held;
    byId("clear").disabled = empty;
    byId("send").disabled = empty && !byId("send").hasAttribute("data-may-be-empty");
  }
}
