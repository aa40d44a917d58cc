// The service worker that shows a pushed notice, and opens its match.

self.addEventListener("push", (event) => {
  const { title, words, link, tag } = event.data.json();
  // Without `renotify`, a notice that replaces an earlier one of the same match would arrive in silence.
  const options = { body: title, tag, renotify: true, data: link || "/" };
  event.waitUntil(self.registration.showNotification(words, options));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(self.clients.openWindow(event.notification.data));
});
