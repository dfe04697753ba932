"""The table of robots that ship. `tremaux.backends.custom` opens any other."""

from pkgutil import resolve_name

from tremaux.backends.backend import Backend

# Each is imported on demand, so that a run on the grid starts quickly.
KINDS = {
    "grid": "tremaux.backends.plain:GridBackend",
    "physics": "tremaux.backends.described:PhysicsBackend",
    "serial": "tremaux.backends.described:SerialBackend",
    "text": "tremaux.backends.text:TextBackend",
    "replay": "tremaux.backends.plain:ReplayBackend",
}


def backend_of(kind: str) -> type[Backend]:
    backend: type[Backend] = resolve_name(KINDS[kind])
    return backend
