import { byId } from "./dom.js";

/** Show the match afresh when it changes; but never under a player who has written something. */
export function watchForNews({ urls, stamp, live }) {
  let wait = 250;
  const look = async () => {
    const response = !document.hidden && (await fetch(urls.news).catch(() => null));
    const news = response?.ok && !response.redirected && (await response.json());
    if (news && news.stamp !== stamp) {
      const writing = [...document.querySelectorAll("textarea")].some((box) => box.value !== box.defaultValue);
      if (!writing) return reload(urls.match);
      byId("news").hidden = false;
    }
    wait = Math.min(wait * 1.25, 10000);
    setTimeout(look, wait);
  };
  if (live) setTimeout(look, wait);
}

/** A page that answered a form is fetched by its own address, or the browser would post the form again. */
function reload(url) {
  if (url.startsWith(location.pathname)) location.reload();
  else location.replace(url);
}
