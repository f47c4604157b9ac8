import os
import shutil

import pytest

# There is a worker on each core, so more BLAS threads would only wait for each other. This must come before numpy.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """No test reads or writes the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MDSCHECK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def absent():
    """Skip for lack of something optional. With MDSCHECK_REQUIRE_ALL set, as in CI, fail."""

    def give_up(reason):
        (pytest.fail if os.environ.get("MDSCHECK_REQUIRE_ALL") else pytest.skip)(reason)

    return give_up


@pytest.fixture(scope="session")
def need(absent):
    return lambda program: shutil.which(program) or absent(f"{program} is not installed")
