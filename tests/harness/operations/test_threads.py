import os
import subprocess
import sys

SCRIPT = """
import mdscheck, threadpoolctl
from mdscheck.judging.trial import Trial

judge = Trial.of
def watched(*args):
    trial = judge(*args)
    import scipy.linalg  # as the judge does, unless it finds its result in the cache
    print(*(pool["num_threads"] for pool in threadpoolctl.threadpool_info()))
    return trial
Trial.of = watched
mdscheck.run("numpy", pattern="sizes/dominant-negative[n=101", jobs=1)
"""


def test_the_judge_of_a_large_table_keeps_every_blas_to_one_thread():
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True, check=True)
    assert set(done.stdout.split()) == {"1"}
