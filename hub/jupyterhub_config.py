"""JupyterHub for a school: each learner gets their own copy of the lessons. See docs/deployment.md."""

import os
import sysconfig

from kit.authoring.start import LAB_SETTINGS

c = get_config()  # noqa: F821

# Only this machine can connect. Put the school's HTTPS proxy in front, and have it keep the Host header.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# Learners log in with their accounts on this machine, if they are in this group.
c.PAMAuthenticator.allowed_groups = {"learners"}

# Runs as the learner at each start: missing lessons are copied, and their work is left alone.
# The kernels' sockets get a folder with a short path, since theirs may have only 107 characters.
START = """
kit start my-lessons --copy-only
export JUPYTER_RUNTIME_DIR="$HOME/.jupyter/run"
exec jupyterhub-singleuser "$@"
"""
c.Spawner.cmd = ["sh", "-c", START, "sh"]
c.Spawner.default_url = "/lab/tree/my-lessons/00_play.ipynb"
c.Spawner.environment = {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.defpath])}
c.Spawner.env_keep = ["KIT_LANGUAGE", "KIT_SOLUTIONS", "LANG", "LC_ALL"]
c.Spawner.args = [
    f"--LabApp.app_settings_dir={LAB_SETTINGS}",
    # The lesson view and the menus speak the language of KIT_LANGUAGE.
    "--ServerApp.jpserver_extensions=kit.authoring.menus=True",
    # Over TCP, kernels that start at the same moment pick each other's ports, and hang.
    "--KernelManager.transport=ipc",
    # Give the memory back when a learner has left.
    "--MappingKernelManager.cull_idle_timeout=1800",
    "--ServerApp.shutdown_no_activity_timeout=1800",
]

# Everybody logs in within the same minute. By default the hub refuses a login while 100 servers are starting.
c.JupyterHub.concurrent_spawn_limit = 300
c.Spawner.start_timeout = c.Spawner.http_timeout = 300
