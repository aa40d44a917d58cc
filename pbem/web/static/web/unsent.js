// Keeps unsent chat and unsaved notes in this browser, so that they outlast whatever loads the page again.

/** `data-stored` is what the server last had from such a field. The text is forgotten once it is found there. */
export function keepUnsent(prefix) {
  for (const field of document.querySelectorAll("textarea[data-stored]")) {
    const [key, { stored }, { seen }] = [`${prefix} ${field.id}`, field.dataset, field.form.elements];
    const kept = JSON.parse(localStorage.getItem(key));
    const keep = (posted) => localStorage.setItem(key, JSON.stringify({ text: field.value, seen: seen?.value, posted }));
    if (kept && (kept.posted ? stored.trim().startsWith(kept.text.trim()) : kept.text === field.defaultValue)) {
      localStorage.removeItem(key);
    } else if (kept) {
      field.value = kept.text;
      if (seen) seen.value = kept.seen;
    }
    const note = field.form.querySelector("[data-unsent]");
    const mark = () => (note.hidden = field.value === field.defaultValue);
    mark();
    field.addEventListener("input", () => {
      keep(false);
      mark();
    });
    field.form.addEventListener("submit", () => keep(true));
  }
}
