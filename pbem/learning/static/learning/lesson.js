// "Show me" types the step's orders into the box, so that the map draws them and the player sends them.

const showMe = document.getElementById("show-me");
const box = document.getElementById("order-text");

if (showMe && box) {
  showMe.disabled = false;
  showMe.addEventListener("click", () => {
    box.value = showMe.dataset.orders;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    box.scrollIntoView({ block: "nearest" });
  });
}
