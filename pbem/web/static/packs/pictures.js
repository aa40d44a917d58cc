// Lets the owner give a counter another of the module's pictures, from the row that has its values.

import { post } from "./posting.js";

const byId = (id) => document.getElementById(id);
const dialog = byId("pictures");
let chosen = null;

function filter() {
  const words = byId("picture-search").value.toLowerCase().split(/\s+/);
  for (const button of dialog.querySelectorAll(".pack-gallery button")) {
    button.hidden = !words.every((word) => button.textContent.toLowerCase().includes(word));
  }
}

function show(button, url) {
  const image = Object.assign(new Image(), { src: url, alt: "" });
  button.replaceChildren(url ? image : button.dataset.face);
}

for (const button of document.querySelectorAll("button[data-counter]")) {
  button.onclick = () => {
    chosen = button;
    byId("picture-title").textContent = button.ariaLabel;
    byId("picture-fault").textContent = "";
    dialog.showModal();
  };
}
for (const button of dialog.querySelectorAll("button[data-key]")) {
  button.onclick = async () => {
    const { counter, face } = chosen.dataset;
    const answer = await post(dialog.dataset.url, { counter, face, key: button.dataset.key }, (why) => (byId("picture-fault").textContent = why));
    if (!answer) return;
    for (const each of document.querySelectorAll("button[data-counter]")) {
      if (each.dataset.counter === counter) show(each, answer[each.dataset.face]);
    }
    dialog.close();
  };
}
byId("picture-search").oninput = filter;
byId("picture-close").onclick = () => dialog.close();
