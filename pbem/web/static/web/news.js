import { byId } from "./dom.js";

/** Reload the match when it changes; but never under a player who is in the middle of something. */
export function watchForNews({ urls, stamp, live }, { isOccupied = () => false, draftChanged = () => false } = {}) {
  let wait = 250;
  let leaving = false;
  const touched = new Set();
  document.addEventListener("input", ({ target }) => target.type !== "search" && touched.add(target));
  // Loading the page again would cancel a form that is on its way.
  addEventListener("submit", (event) => (leaving ||= !event.defaultPrevented));
  addEventListener("pageshow", () => (leaving = false));
  const look = async () => {
    const response = !document.hidden && (await fetch(urls.news).catch(() => null));
    const news = response?.ok && !response.redirected && (await response.json().catch(() => null));
    if (news && !leaving && (draftChanged(news.draft) || news.stamp !== stamp)) {
      const sending = document.querySelector("form[aria-busy=true]");
      if (!sending && !isOccupied() && ![...touched].some(isFilledIn)) return location.reload();
      if (byId("news")) byId("news").hidden = false;
    }
    wait = Math.min(wait * 1.25, 10000);
    setTimeout(look, wait);
  };
  if (live) setTimeout(look, wait);
}

const isFilledIn = (field) => field.isConnected && field.value !== field.defaultValue;
