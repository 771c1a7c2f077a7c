// Where JupyterLab looks for an extension that it has loaded.
declare var _JUPYTERLAB: Record<string, object>;
