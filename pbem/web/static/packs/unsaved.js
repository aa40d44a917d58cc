// Asks before the page is left with cells that have not been saved.
const form = document.querySelector(".pack-sheet").closest("form");
let unsaved = form.hasAttribute("data-refused");
form.addEventListener("input", () => { unsaved = true; });
form.addEventListener("submit", () => { unsaved = false; });
addEventListener("beforeunload", (event) => { if (unsaved) event.preventDefault(); });
