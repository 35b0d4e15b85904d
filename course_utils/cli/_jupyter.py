"""Run JupyterLab so that settings left by other Python installations cannot spoil the course."""

import os
import secrets
import sysconfig
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ipykernel.kernelspec import RESOURCES, get_kernel_dict
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpec, KernelSpecManager
from jupyterlab.labapp import LabApp

from ..language import _


class CourseKernels(KernelSpecManager):
    """Make the kernel `python3` this Python, even if the user has registered another."""

    def get_kernel_spec(self, kernel_name: str, *args: Any, **kwargs: Any) -> KernelSpec:
        if kernel_name == NATIVE_KERNEL_NAME:
            return KernelSpec(resource_dir=RESOURCES, **get_kernel_dict())
        return super().get_kernel_spec(kernel_name, *args, **kwargs)


def serve(folder: Path, notebook: str, port: int | None, open_browser: bool) -> None:
    """Serve `folder` on localhost, behind a token and opened at `notebook`, until it is stopped."""
    # As if the environment were activated, so that `!dl-course ...` works in a cell.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    options = [
        "--ServerApp.ip=127.0.0.1",
        "--ServerApp.allow_root=True",
        f"--ServerApp.root_dir={folder}",
        f"--ServerApp.kernel_spec_manager_class={__name__}.{CourseKernels.__name__}",
        f"--LabApp.default_url=/lab/tree/{quote(notebook)}",
        "--log-level=WARN",
    ]
    if port is not None:
        options.append(f"--ServerApp.port={port}")
    if not open_browser:
        options.append("--no-browser")
    server = LabApp.initialize_server(argv=options)
    identity = server.identity_provider
    if not identity.token:  # switched off in the user's Jupyter settings
        identity.token, identity.token_generated = secrets.token_hex(24), True
    address = f"{server.connection_url}lab/tree/{quote(notebook)}?token={quote(identity.token)}"
    text = _("JupyterLab is at {address}\nKeep this window open. Ctrl-C twice stops it.")
    greeting = text.format(address=address)
    server.io_loop.add_callback(print, greeting, flush=True)  # once the server is listening
    server.start()
