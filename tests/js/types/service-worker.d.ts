// TypeScript takes `self` for any kind of worker. These make it a service worker.
interface WorkerGlobalScope {
  clients: Clients;
}

interface WorkerGlobalScopeEventMap {
  fetch: FetchEvent;
  message: ExtendableMessageEvent;
}
