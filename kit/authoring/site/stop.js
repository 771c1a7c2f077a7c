// Pyodide reads [0] of its interrupt buffer as Python runs, and raises KeyboardInterrupt if it finds 2.
// Shared memory would need headers that plain hosts don't send, so this buffer asks the service worker.
(session) => {
  const started = Date.now();
  let next = started + 300;
  return {
    get 0() {
      if (Date.now() < next) return 0;
      const request = new XMLHttpRequest();
      request.open("GET", `kit-stop?session=${session}&since=${started}`, false);
      try {
        request.send();
      } finally {
        next = Date.now() + 300;
      }
      return request.responseText === "stop" ? 2 : 0;
    },
    set 0(_signal) {},
  };
};
