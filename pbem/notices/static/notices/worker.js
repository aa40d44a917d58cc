// The service worker that shows a pushed nudge, and opens its match.

self.addEventListener("push", (event) => {
  const { title, words, link, tag } = event.data.json();
  event.waitUntil(self.registration.showNotification(words, { body: title, tag, data: link || "/" }));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(self.clients.openWindow(event.notification.data));
});
