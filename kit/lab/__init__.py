"""What the kit adds to Jupyter. The folder flower-banana is a JupyterLab extension, and needs no build."""

from pathlib import Path

EXTENSION = Path(__file__).with_name("flower-banana")
