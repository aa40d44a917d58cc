// Subscribes this browser to Web Push.

const form = document.getElementById("push");
const trouble = form.querySelector("[role=alert]");

function activated(registration) {
  const coming = registration.installing ?? registration.waiting;
  if (registration.active || !coming) return registration;
  return new Promise((resolve, reject) => {
    coming.addEventListener("statechange", () => {
      if (coming.state === "activated") resolve(registration);
      if (coming.state === "redundant") reject(new Error("Its service worker did not start."));
    });
  });
}

async function subscribe() {
  if (!("PushManager" in window)) throw new Error("It needs https, and a browser with Web Push.");
  if ((await Notification.requestPermission()) !== "granted") throw new Error("Allow notifications for this site.");
  const { pushManager } = await activated(await navigator.serviceWorker.register(form.dataset.worker));
  // An earlier subscription may be for another key of the site's.
  await (await pushManager.getSubscription())?.unsubscribe();
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: form.dataset.key });
}

form.querySelector("button").addEventListener("click", async () => {
  try {
    form.elements.subscription.value = JSON.stringify(await subscribe());
    form.submit();
  } catch (error) {
    trouble.textContent = `This browser cannot take notices. ${error.message}`;
    trouble.hidden = false;
  }
});
