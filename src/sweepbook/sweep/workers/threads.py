"""One thread for linear algebra wherever a model runs: with more, sums are rounded differently."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


@contextmanager
def one_thread() -> Iterator[None]:
    """The variables reach the libraries that load later, and threadpoolctl those that are loaded."""
    earlier = {name: os.environ.get(name) for name in VARIABLES}
    with ExitStack() as stack:
        if set(earlier.values()) != {"1"}:
            from threadpoolctl import threadpool_limits

            stack.enter_context(threadpool_limits(1))
        os.environ.update(dict.fromkeys(VARIABLES, "1"))
        try:
            yield
        finally:
            for name, value in earlier.items():
                if value is None:
                    os.environ.pop(name, None)
                else:
                    os.environ[name] = value
