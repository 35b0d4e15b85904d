"""`dl-course lab` on a machine where another Jupyter has left its settings."""

import json
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.browser.driver import running_lab, write_json

pytestmark = pytest.mark.slow


def get(address, path):
    connection = HTTPConnection(address.netloc, timeout=60)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


def test_token_host_and_kernel_are_the_course_s(tmp_path, monkeypatch):
    private = tmp_path / "jupyter"
    write_json(
        private / "config/jupyter_server_config.json",
        {"ServerApp": {"ip": "127.0.0.2", "token": ""}, "IdentityProvider": {"token": ""}},
    )
    write_json(
        private / "data/kernels/python3/kernel.json",
        {"argv": ["another-python"], "display_name": "Another", "language": "python"},
    )
    monkeypatch.setenv("JUPYTER_PATH", str(private / "data"))

    with running_lab(tmp_path / "chapters", private) as printed:
        address = urlsplit(printed)
        assert (address.hostname, address.path) == ("127.0.0.1", "/lab/tree/00_start_here.ipynb")
        assert get(address, "/api/contents")[0] == 403
        assert get(address, f"/api/contents/00_start_here.ipynb?{address.query}")[0] == 200
        kernels = json.loads(get(address, f"/api/kernelspecs?{address.query}")[1])
        assert kernels["kernelspecs"]["python3"]["spec"]["argv"][0] == sys.executable
