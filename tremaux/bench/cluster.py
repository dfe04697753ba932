"""The same batch on Dask. Each of Dask's threads keeps a worker process, as a local pool would.

So an explorer that spins or crashes never takes a Dask worker with it.
"""

import logging
import pickle
import threading
import uuid
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from tremaux.bench.batch import Chunk, Plan
from tremaux.bench.pool import Task
from tremaux.bench.rows import Rows
from tremaux.bench.worker import Workers
from tremaux.robot.errors import InputError, RobotFault, TremauxError
from tremaux.terminal.console import warn
from tremaux.version import __version__

_CONNECT_S = 10
_INSTALL = f"The scheduler and every worker need Tremaux {__version__}."


class DaskPool:
    def __init__(self, plan: Plan, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                '--scheduler needs Dask. In the Tremaux checkout, run: pip install ".[cluster]"'
            ) from None
        for name in "distributed", "distributed.client":
            logging.getLogger(name).setLevel(logging.CRITICAL)  # we report what matters
        self._address = address
        try:
            self._client: Any = Client(address, timeout=_CONNECT_S, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(
                f"no Dask scheduler answers at {address} ({str(error).rstrip('.')}). "
                "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
            ) from None
        # Bytes, which Dask neither searches for tasks nor unpacks before the release is checked.
        self._plan = pickle.dumps(plan)
        self._token = uuid.uuid4().hex
        self._threads = 0
        self._closed = threading.Event()
        self._count_threads()
        if not self._threads:
            warn(f"Waiting for a worker. Start one with: dask worker {address}")
        threading.Thread(target=self._keep_count, daemon=True).start()

    @property
    def workers(self) -> int:
        if self._client.status != "running":
            raise self._lost()
        return self._threads

    def _count_threads(self) -> None:
        with suppress(Exception):  # `workers` notices a lost scheduler
            self._threads = sum(self._client.nthreads().values())

    def _keep_count(self) -> None:
        while not self._closed.wait(1):
            self._count_threads()

    def submit(self, chunk: Chunk) -> Task:
        order = __version__, self._token, self._plan, pickle.dumps(chunk)
        try:
            task: Task = self._client.submit(
                _run_chunk, *order, key=f"bench-{uuid.uuid4().hex}", priority=-chunk.runs.start
            )
        except Exception:
            raise self._lost() from None
        return task

    def result(self, task: Any) -> Rows:
        try:
            rows: Rows = pickle.loads(task.result())
        except TremauxError as error:
            raise type(error)(str(error)) from None
        except (CancelledError, OSError):
            raise self._lost() from None
        except Exception as error:
            why = f"{type(error).__name__}: {str(error).rstrip('.')}"
            raise RobotFault(f"the cluster could not run the batch ({why}). {_INSTALL}") from None
        task.release()
        return rows

    def _lost(self) -> RobotFault:
        return RobotFault(f"the Dask scheduler at {self._address} has gone.")

    def close(self) -> None:
        self._closed.set()
        if self._client.status == "running":
            with suppress(Exception):
                self._client.run(_close_workers, self._token, callback_timeout=_CONNECT_S)
        with suppress(Exception):
            self._client.close(timeout=2)


# The rest runs on Dask's workers.
_workers: dict[str, Workers | None] = {}
_lock = threading.Lock()


def _run_chunk(release: str, token: str, plan: bytes, chunk: bytes) -> bytes:
    if release != __version__:
        raise InputError(f"a Dask worker has Tremaux {__version__}. Install {release} on it.")
    with _lock:
        if token not in _workers:
            _workers[token] = Workers(pickle.loads(plan))
        if (workers := _workers[token]) is None:
            return b""  # the batch is over, and nobody waits for this
    try:
        return pickle.dumps(workers.run(pickle.loads(chunk)))
    except RobotFault:
        if _workers[token] is None:
            return b""
        raise


def _close_workers(token: str) -> None:
    with _lock:
        workers, _workers[token] = _workers.get(token), None
    if workers:
        workers.close()
