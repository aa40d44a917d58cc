// The lesson's "Show me" types the step's orders into the box, so that the map draws them and the player sends them.

const [lesson, showMe, box] = ["lesson", "show-me", "order-text"].map((id) => document.getElementById(id));

if (showMe && box) {
  showMe.addEventListener("click", () => {
    box.value = lesson.dataset.orders;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  });
  showMe.disabled = false;
}
