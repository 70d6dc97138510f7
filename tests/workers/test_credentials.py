"""Who can use a cluster."""

import contextlib
import re
import shutil
import subprocess
from pathlib import Path

import httpx
import psutil
import pytest
from rigs.workers import Dask
from support import COMMAND, ROOT, UNDER_WINE

from sparring.workers.connection import connected

distributed = pytest.importorskip("distributed")
# Dask leaves the sockets of a refused peer to the garbage collector.
pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning", "ignore::ResourceWarning")


def listening(*processes):
    return {one.laddr for process in processes for one in process.net_connections() if one.status == psutil.CONN_LISTEN}


def pages(port):
    """The paths that one of Dask's HTTP servers answers."""
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as http:
        assert http.get("/health").status_code == http.get("/json/identity.json").status_code == 404
        return http.get("/sitemap.json").json()["paths"]


@pytest.fixture(scope="module")
def local():
    """A client of a local cluster, the addresses that the cluster listens on, and its worker's process."""
    before = listening(own := psutil.Process())
    with connected("local", 1) as client:
        (worker,) = map(psutil.Process, client.run(lambda: psutil.Process().pid).values())
        yield client, listening(own, worker) - before, worker


@pytest.mark.skipif(UNDER_WINE, reason="Wine names no process for a socket that listens")
def test_a_local_cluster_listens_on_loopback_and_serves_no_pages(local):
    client, addresses, _ = local
    ports = {int(address.rpartition(":")[2]) for address in (client.scheduler.address, *client.nthreads())}
    assert {address.ip for address in addresses} == {"127.0.0.1"}
    assert [pages(address.port) for address in addresses if address.port not in ports] == [["/sitemap.json"]] * 2


@pytest.mark.parametrize("scheme", ["tcp", "tls"])
def test_a_local_cluster_refuses_all_but_its_own_credentials(local, scheme):
    client = local[0]
    theirs = distributed.Security.temporary() if scheme == "tls" else distributed.Security()
    theirs.tls_ca_file = client.security.tls_ca_file  # So that it is the cluster that refuses.

    async def greet(address, security):
        comm = await distributed.comm.connect(address, timeout=2, **security.get_connection_args("client"))
        await comm.close()

    for address in (client.scheduler.address, *client.nthreads()):
        client.sync(greet, address, client.security)
        with pytest.raises((OSError, TimeoutError)):
            client.sync(greet, address.replace("tls", scheme), theirs)


def test_a_local_workers_key_is_out_of_sight(local):
    words = local[2].cmdline()
    (key,) = (Path(word.partition("=")[2]) for word in words if word.startswith("--tls-key="))
    assert "PRIVATE KEY" in key.read_text()
    assert "PRIVATE KEY" not in "".join(words)
    assert psutil.WINDOWS or key.parent.stat().st_mode & 0o077 == 0


@pytest.mark.skipif(psutil.WINDOWS or not shutil.which("openssl"), reason="it needs sh and openssl")
def test_the_manuals_credentials_admit_only_their_holder(tmp_path, monkeypatch):
    recipe = re.search(r"## Credentials.*?```sh\n(.*?)```", (ROOT / "docs" / "clusters.md").read_text("utf-8"), re.S)[1]
    subprocess.run(["sh", "-ec", recipe.replace("~", str(tmp_path))], check=True, capture_output=True)
    monkeypatch.setenv("DASK_CONFIG", str(tmp_path / ".config" / "dask"))

    def match(address):
        words = "match", "sticks", "first", "random", "--games", "2", "--cluster", address
        return subprocess.run([*COMMAND, *words], capture_output=True, text=True, check=False)

    with contextlib.closing(Dask(tmp_path / "dask", 1)) as cluster:
        assert cluster.address.startswith("tls://")
        assert match(cluster.address).returncode == 0
        monkeypatch.delenv("DASK_CONFIG")
        assert "credentials" in match(cluster.address.replace("tls", "tcp")).stderr
