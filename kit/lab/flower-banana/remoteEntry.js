// JupyterLab loads extensions by module federation. This file alone speaks that, so the rest are plain modules.
{
  const main = new URL("main.js", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;
  let scope;
  const packageNamed = async (name) => (await Object.values(scope[name])[0].get())();
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["flower-banana"] = {
    init(shared) {
      scope = shared;
    },
    async get() {
      const plugin = await (await import(main)).plugin(packageNamed);
      return () => ({ __esModule: true, default: plugin });
    },
  };
}
