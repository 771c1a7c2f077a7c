// Where JupyterLab looks for an extension that it has loaded.
declare var _JUPYTERLAB: Record<string, object>;
/** Set by the site, which keeps the work in the browser. */
declare var kitKeeper: import("#lab/carrying.js").Keeper | undefined;
