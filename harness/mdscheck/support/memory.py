"""Refusing work that will not fit in memory, before the system ends the process for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mdscheck.errors import MdscheckError

_TRIVIAL = 32 << 20
"""Fewer bytes than Python and numpy take to start are granted without asking the system."""

_MEMBERSHIP = Path("/proc/self/cgroup")
_MOUNT = Path("/sys/fs/cgroup")


@dataclass(frozen=True)
class _Controller:
    """Where one version of Linux's control groups, which containers use, keeps its figures on memory."""

    folder: str
    limit: str
    usage: str
    cached: tuple[str, ...]
    """The entries of memory.stat for cached files. They count as used, but give way on demand."""


_CONTROLLERS = {
    "": _Controller("", "memory.max", "memory.current", ("active_file", "inactive_file")),
    "memory": _Controller(
        "memory", "memory.limit_in_bytes", "memory.usage_in_bytes", ("total_active_file", "total_inactive_file")
    ),
}
"""Versions 2 and 1, by their name in the list of a process's groups."""


def require_memory(needed: int, purpose: str) -> None:
    """Refuse unless ``needed`` more bytes are available. ``purpose`` is such as "a table of 30,000 objects"."""
    if needed > _TRIVIAL and needed > (available := available_memory()):
        raise MdscheckError(
            f"not enough memory: {purpose} needs {_size(needed)}, and {_size(available)} is available. "
            "Close other programs, or use a machine with more memory."
        )


def available_memory() -> int:
    """The bytes that this process can still take without swapping, and within its container's limit."""
    import psutil

    return min([int(psutil.virtual_memory().available), *room_in_groups(_MEMBERSHIP, _MOUNT)])


def room_in_groups(membership: Path, mount: Path) -> Iterator[int]:
    """The bytes left under the limit of each control group in the file ``membership``, and of each above it."""
    if not membership.is_file():
        return
    for line in membership.read_text(errors="replace").splitlines():
        _, name, path = line.split(":", 2)
        if controller := _CONTROLLERS.get(name):
            group = PurePosixPath(path.lstrip("/"))
            # Inside a container, its own group is mounted as the root, and the path may not exist.
            for level in (group, *group.parents):
                if (room := _room(mount / controller.folder / level, controller)) is not None:
                    yield room


def _room(group: Path, controller: _Controller) -> int | None:
    try:
        limit, usage = (int((group / name).read_text()) for name in (controller.limit, controller.usage))
        figures = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
    except (OSError, ValueError):  # no such group, or a limit of "max"
        return None
    return max(0, limit - usage + sum(int(figures.get(name, 0)) for name in controller.cached))


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"
