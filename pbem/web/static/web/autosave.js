// Gets each change of the order box to the server. Until one has arrived, this browser keeps it and tries again.

import { byId, request } from "./dom.js";

const RETRY = 3000;

export class Autosave {
  /** `onAnswer` is given the server's answer to a change, or null if there was none. */
  constructor(page, onAnswer) {
    Object.assign(this, { onAnswer, url: page.urls.draft, fields: byId("orders").elements, prefix: `${page.storage} draft ` });
    // The server's name for the page would be shared by a copy that the Back button brings out of the cache.
    this.fields.page.value = crypto.getRandomValues(new Uint32Array(3)).join("-");
    addEventListener("online", () => this.send());
    document.addEventListener("visibilitychange", () => document.hidden && this.send({ leaving: true }));
  }

  /** Tell whether the stored draft is one that this page has neither shown nor written. */
  isForeign({ revision, page }) {
    return revision > Number(this.fields.seen.value) && page !== this.fields.page.value;
  }

  /** Note a change in this browser at once. With `keepOld` the server sets the text before it aside. */
  note(text, keepOld) {
    const { page, edit, seen, step } = this.fields;
    edit.value = Number(edit.value) + 1;
    this.change = { text, page: page.value, edit: edit.value, seen: seen.value, step: step.value, ...(keepOld && { keep_old: "yes" }) };
    localStorage.setItem(this.prefix + page.value, JSON.stringify(this.change));
  }

  async send({ leaving = false } = {}) {
    const { change } = this;
    clearTimeout(this.timer);
    if (!change) return;
    const answer = await request(this.url, change, { keepalive: leaving }).catch(() => null);
    if (!answer) this.timer = setTimeout(() => this.send(), RETRY);
    else if (!answer.refused && change === this.change) {
      this.change = null;
      localStorage.removeItem(this.prefix + change.page);
    }
    this.onAnswer(answer);
  }

  /** Send what earlier pages left unsaved; the server ignores what it has had. Gives the draft if that has changed it. */
  async recover() {
    let latest = null;
    for (const key of Object.keys(localStorage).filter((each) => each.startsWith(this.prefix))) {
      const stored = localStorage.getItem(key);
      const answer = stored && (await request(this.url, JSON.parse(stored)));
      if (localStorage.getItem(key) === stored) localStorage.removeItem(key);
      if (answer?.refused) return { ...answer, text: JSON.parse(stored).text };
      if (answer?.revision > Number(this.fields.seen.value)) latest = answer;
    }
    return latest;
  }
}
