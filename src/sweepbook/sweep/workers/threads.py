"""One thread for linear algebra wherever a model runs: with more, sums are rounded differently."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


@contextmanager
def variables_set(**values: str) -> Iterator[None]:
    earlier = {name: os.environ[name] for name in values.keys() & os.environ.keys()}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            os.environ.pop(name, None)
        os.environ.update(earlier)


@contextmanager
def one_thread() -> Iterator[None]:
    """The variables reach the libraries that load later, and threadpoolctl those that are loaded."""
    with ExitStack() as stack:
        if any(os.environ.get(name) != "1" for name in VARIABLES):
            from threadpoolctl import threadpool_limits

            stack.enter_context(threadpool_limits(1))
        stack.enter_context(variables_set(**dict.fromkeys(VARIABLES, "1")))
        yield
