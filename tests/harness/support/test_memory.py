import psutil
import pytest

from mdscheck import MdscheckError
from mdscheck.support.memory import require_memory, room_in_groups


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_more_than_the_machine_has_is_refused_with_both_figures():
    require_memory(50 << 20, "a little")
    with pytest.raises(MdscheckError, match=r"a lot needs [\d,.]+ GB, and [\d,.]+ [MG]B is available"):
        require_memory(2 * psutil.virtual_memory().total, "a lot")


def test_the_limit_of_a_group_above_counts_and_cached_files_give_way(tmp_path):
    stat = "anon 300\nactive_file 150\ninactive_file 50\n"
    write(tmp_path, {"groups": "0::/jobs/mine\n"})
    write(tmp_path / "jobs", {"memory.max": "1000\n", "memory.current": "500\n", "memory.stat": stat})
    write(tmp_path / "jobs/mine", {"memory.max": "max\n", "memory.current": "500\n", "memory.stat": stat})
    assert list(room_in_groups(tmp_path / "groups", tmp_path)) == [700]


def test_a_container_of_version_1_sees_its_group_as_the_root(tmp_path):
    write(tmp_path, {"groups": "5:cpu,cpuacct:/docker/1f\n4:memory:/docker/1f\n0::/\n"})
    files = {"memory.limit_in_bytes": "900", "memory.usage_in_bytes": "800", "memory.stat": "total_inactive_file 20"}
    write(tmp_path / "memory", files)
    assert list(room_in_groups(tmp_path / "groups", tmp_path)) == [120]


def test_a_system_without_groups_has_no_limit(tmp_path):
    assert list(room_in_groups(tmp_path / "groups", tmp_path)) == []
