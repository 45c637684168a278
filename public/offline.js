// Installs the service worker, and tells the page when the studio is cached and when a new release is.

const HOUR = 3_600_000;

/** @type {(name: string, detail?: unknown) => void} */
const announce = (name, detail) => void dispatchEvent(new CustomEvent(`schemawright-${name}`, { detail }));

/**
 * Reloads the page into the release that `worker` has cached. Gives false while other tabs run the old one.
 * @type {(worker: ServiceWorker) => Promise<boolean>}
 */
const switchTo = (worker) =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(false);
    worker.addEventListener("statechange", () => worker.state === "activated" && location.reload());
    worker.postMessage("take over", [port2]);
  });

/** @returns {Promise<void>} */
export async function keepOffline() {
  // Pages served over plain HTTP have no service workers, and private windows may refuse one.
  const registration = await navigator.serviceWorker?.register("service-worker.js").catch(() => null);
  if (!registration) return;
  const offer = () => {
    const { waiting, active } = registration;
    if (waiting && active) announce("update", () => switchTo(registration.waiting ?? waiting));
  };
  const watch = () => registration.installing?.addEventListener("statechange", offer);
  registration.addEventListener("updatefound", watch);
  watch();
  offer();
  setInterval(() => registration.update().catch(() => null), HOUR);
  await navigator.serviceWorker.ready;
  announce("cached");
}
