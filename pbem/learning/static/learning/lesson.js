// The lesson's panel on the match page.

const byId = (id) => document.getElementById(id);
const [showMe, box] = [byId("show-me"), byId("order-text")];

/** On a phone the explanation gives way to the map, once the player has begun the step. */
function foldExplanation() {
  if (matchMedia("(max-width: 760px)").matches) byId("lesson").querySelector("details").open = false;
}

if (showMe && box) {
  // The orders are typed into the box, so that the map draws them and the player sends them.
  showMe.addEventListener("click", () => {
    box.value = showMe.dataset.orders;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    foldExplanation();
  });
  showMe.disabled = false;
  byId("map")?.addEventListener("pointerup", foldExplanation, { once: true });
  // A step that stays in the phase must not tempt the player to end it.
  if (byId("send-done") && !/^(done|pass)\b/m.test(showMe.dataset.orders)) {
    byId("send-done").classList.remove("primary");
    byId("send").classList.add("primary");
  }
}
