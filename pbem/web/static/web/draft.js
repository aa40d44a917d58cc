// The orders being written. Clicks and typing change the same text, and the server keeps it.

import { Autosave } from "./autosave.js";
import { button, byId, element, latestOnly, put, say } from "./dom.js";
import { step } from "./step.js";

const TYPING_PAUSE = 500;
const CLOSING = /^\s*(done|pass)\b/i;

const ordersIn = (text) => text.split("\n").filter((line) => /^\s*[^#\s]/.test(line) && !CLOSING.test(line) && line.trim() !== "next phase");

export class Draft {
  constructor(page, onPosition) {
    Object.assign(this, { url: page.urls.sketch, onPosition, box: byId("order-text"), earlier: [], fetch: latestOnly() });
    this.text = this.noted = this.box.value;
    const refusals = [...document.querySelectorAll(".message.refusal")];
    this.refusal = { text: this.text, reasons: refusals.map((node) => node.textContent) };
    this.explain({ faults: [] });
    for (const node of refusals) node.remove();
    this.autosave = new Autosave(page, (answer) => this.saved(answer));
    this.box.addEventListener("input", () => {
      this.note();
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.set(this.box.value), TYPING_PAUSE);
    });
    // A phone's keyboard goes when the box loses the focus, which would move a button from under the finger.
    byId("drafting").addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
    byId("undo").onclick = () => this.undo();
    byId("clear").onclick = () => this.set("");
    byId("show-set-aside").onclick = () => {
      byId("draft-replaced").hidden = true;
      byId("set-aside").querySelector("details").open = true;
    };
    byId("send").addEventListener("click", () => (byId("orders").elements.ending.value = ""));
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
    if (text !== this.refusal.text) this.refusal.reasons = [];
    this.text = text;
    byId("draft-idle").hidden = byId("draft-displaced").hidden = true;
    if (this.box.value !== text) this.box.value = text;
    this.note(keepOld);
    await Promise.all([this.autosave.send(), this.refresh().catch(() => (this.undrawn = true))]);
  }

  /** Put the staff's lines in the box, and say so if they hold no order or displace the player's. */
  async proposed(text) {
    this.added = false;
    const displaced = ordersIn(this.box.value).some((line) => !ordersIn(text).includes(line));
    await this.set(text, { keepOld: true });
    byId("draft-displaced").hidden = !displaced;
    byId("preview").scrollTop = 0;
    byId("draft-idle").hidden = ordersIn(text).length > 0;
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

  /** The drawn text without the lines that close it. The map shows the position after this. */
  get opening() {
    return this.position ? this.drawn.split("\n").slice(0, this.position.open_lines).join("\n") : this.text;
  }

  /** Add a line above any closing `done`, and below a `next phase` if the draft's orders have ended this one. */
  add(line) {
    const whole = this.box.value.trimEnd();
    const drawnClosing = this.drawn?.slice(this.opening.length).trim() ?? "";
    const closing = whole.endsWith(drawnClosing) ? drawnClosing : "";
    const text = whole.slice(0, whole.length - closing.length).trimEnd();
    const behind = this.drawn !== this.text;
    // Until the map has caught up with the box, it still offers the order that was just added.
    if (behind && text.split("\n").at(-1) === line) return;
    const newPhase = this.position?.new_phase && !(behind && /^next phase$/m.test(text.slice(this.opening.length)));
    const isNeedless = closing.toLowerCase() === "pass" || CLOSING.test(line);
    this.added = true;
    say(`Added: ${line}`);
    return this.set([text, newPhase && "next phase", line, !isNeedless && closing].filter(Boolean).join("\n"));
  }

  /** Put another line in place of one or, with null, remove it. */
  replace(number, line) {
    this.added = true;
    say(line ? `Changed to: ${line}` : `Line ${number} removed.`);
    return this.set(this.box.value.split("\n").toSpliced(number - 1, 1, ...(line ? [line] : [])).join("\n"));
  }

  /** Whether the rules have warned against ending the phase after this draft, and will let the player insist. */
  get warned() {
    const reasons = [...this.refusal.reasons, ...(this.position?.faults ?? []).map(({ words }) => words)];
    return this.box.value === this.text && reasons.some((words) => /^Line \d+, "(done|pass)":.*anyway/s.test(words));
  }

  /** Send the draft with a closing `done`. That stays out of the box, so a refusal leaves the draft open to a fix. */
  finish() {
    const lines = this.box.value.trimEnd().split("\n");
    const [isClosed, { warned }] = [CLOSING.test(lines.at(-1)), this];
    if (warned && isClosed) this.box.value = lines.with(-1, "done anyway").join("\n");
    byId("orders").elements.ending.value = isClosed ? "" : warned ? "done anyway" : "done";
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

  /** Show each fault once, whether the preview found it or the referee gave it for refusing this very text. */
  explain({ faults, uncertain }) {
    const isListed = (reason) => faults.some(({ words }) => words.toLowerCase().startsWith(reason.toLowerCase()));
    const { reasons } = this.refusal;
    put(byId("faults"),
      reasons.length && element("li", { class: "lead" }, "Nothing was sent."),
      reasons.filter((reason) => !isListed(reason)).map((reason) => element("li", {}, reason)),
      faults.map(({ line, words, remedy }) => element("li", { class: line ? "" : "wanting" }, words, " ",
        remedy && button("Do it anyway", () => this.replace(...remedy), { class: "small" }))));
    byId("uncertain").hidden = !uncertain;
  }

  /** The id of the button to make green. There is none while the natural move is still to be made on the map. */
  get naturalButton() {
    const [given, isClosed] = [ordersIn(this.box.value).length, CLOSING.test(this.box.value.trimEnd().split("\n").at(-1))];
    const canAct = !this.position || this.position.actors?.length > 0;
    if (!byId("send-done")) return (this.box.value.trim() || !canAct || !byId("prompt")) && "send";
    if (isClosed || this.warned) return "send-done";
    if (step.isOpen) return step.endsPhase && (given || !step.orders) ? "send-done" : given && "send";
    return canAct || this.position.uncertain ? given && "send" : "send-done";
  }

  buttons() {
    for (const id of ["send", "send-done"]) byId(id)?.classList.toggle("primary", id === this.naturalButton);
    const empty = !this.box.value.trim();
    byId("undo").disabled = empty && !this.earlier.length;
    if (byId("send-done")) byId("send-done").textContent = this.warned ? "End the phase anyway" : "Send and end phase";
    byId("draft-unsent").hidden = !this.box.dataset.held || this.box.value.trim() === this.box.dataset.held;
    if (byId("line-count")) byId("line-count").textContent = empty ? "" : this.box.value.match(/^ *[^#\s]/gm)?.length ?? "";
    byId("clear").disabled = empty;
    byId("send").disabled = empty && !byId("send").hasAttribute("data-may-be-empty");
  }
}
