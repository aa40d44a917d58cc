// What any page may need from the browser: its time zone, and a phrase that the server did not choose.

for (const input of document.querySelectorAll("[data-time-zone]")) {
  input.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

for (const input of document.querySelectorAll("[data-random]")) {
  input.value ||= [...crypto.getRandomValues(new Uint32Array(4))].map((number) => number.toString(36)).join(" ");
}

// A page that the Back button brings out of the browser's memory has spent keys: its forms would get their old answers.
addEventListener("pageshow", ({ persisted }) => {
  for (const key of persisted ? document.querySelectorAll("[name=form_key]") : []) {
    key.value = `${key.value.split(".")[0]}.${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
  }
});
