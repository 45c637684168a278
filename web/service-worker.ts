// Caches one release, whole, and answers from that alone. A page loads its parts late, and they must be of its release.

/// <reference lib="webworker" />

declare const self: ServiceWorkerGlobalScope;
/** A digest of the site, and each of its files with its own. `offline.mjs` fills them in. */
declare const RELEASE: string;
declare const FILES: Record<string, string>;

const family = `schemawright ${self.registration.scope} `;
const own = family + RELEASE;

self.addEventListener("install", (event) => {
  // The digests make this fail on a site that is only half uploaded, so that the release before it stays.
  const requests = Object.entries(FILES).map(
    ([path, integrity]) => new Request(path, { integrity, cache: "no-cache" }),
  );
  event.waitUntil(caches.open(own).then((cache) => cache.addAll(requests)));
});

self.addEventListener("activate", (event) => event.waitUntil(takeOver()));

async function takeOver(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(family) && name !== own);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

self.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));

async function answer(request: Request): Promise<Response> {
  const address = request.url.replace(/[?#].*/, "").replace(/index\.html$/, "");
  return (await caches.match(address, { cacheName: own, ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("message", (event) => event.waitUntil(switchIfAlone(event.ports[0])));

async function switchIfAlone(refusal: MessagePort): Promise<void> {
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tabs = windows.filter(({ url }) => url.startsWith(self.registration.scope));
  if (tabs.length > 1) refusal.postMessage(null);
  else await self.skipWaiting();
}

export {};
