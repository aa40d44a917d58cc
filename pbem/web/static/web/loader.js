// Loads tiles two at a time. The server draws each on first use, and a tap must not wait behind a screenful.

import { shape } from "./dom.js";

const AT_ONCE = 2;

export class Loader {
  waiting = [];
  loading = 0;

  image(href, place) {
    const node = shape("image", place);
    this.waiting.push([node, href]);
    queueMicrotask(() => this.next());
    return node;
  }

  next() {
    while (this.loading < AT_ONCE && this.waiting.length) {
      const [node, href] = this.waiting.shift();
      if (!node.isConnected) continue;
      const image = new Image();
      this.loading += 1;
      image.onload = image.onerror = ({ type }) => {
        if (type === "load") node.setAttribute("href", href);
        this.loading -= 1;
        this.next();
      };
      image.src = href;
    }
  }
}
