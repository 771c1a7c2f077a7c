"""The course as a static site, on JupyterLite: `kit site`."""
