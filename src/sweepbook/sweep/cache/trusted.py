"""What is known of libraries: which of them read files only where a build can see it."""


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


PACKAGES = _names("""
    numpy scipy pandas sympy mpmath gmpy2 sklearn skimage statsmodels patsy networkx xarray pint numba
    llvmlite numexpr bottleneck joblib threadpoolctl jax jaxlib ml_dtypes opt_einsum optax chex flax equinox
    diffrax torch functorch torchgen matplotlib mpl_toolkits pylab matplotlib_inline contourpy cycler
    kiwisolver fontTools PIL seaborn plotly narwhals IPython ipywidgets traitlets comm jedi psutil zmq tornado
    dateutil pytz tqdm yaml orjson msgpack markupsafe jinja2 regex brotli _brotli charset_normalizer rpds
    attr attrs typing_extensions packaging sweepbook
""")

UNSEEN_NAMES = _names("""
    ctypes ctypeslib multiprocessing dbm shelve distributed ProcessPoolExecutor Parallel
    read_parquet read_feather read_orc read_hdf read_sql read_sql_query read_sql_table read_spss HDFStore
    open_dataset open_mfdataset open_dataarray open_datatree open_zarr load_dataset load_dataarray
    mmread from_file jit.load ops.load_library
""")
"""The parts of Python and of those packages that hand work to compiled code or to another process."""

VARIABLES = _names("""
    JAX_ XLA_ NPY_ NUMBA_ SCIPY_ SKLEARN_ SYMPY_ PANDAS_ TORCH PYTORCH ATEN_ MKL_ OPENBLAS_ MPL MATPLOTLIB
    PYTHONPATH PYTHONHASHSEED PYTHONUTF8 LANG LC_ TZ HOME USERPROFILE
""")
"""The beginnings of the environment variables that they read."""

HOUSEKEEPING = _names("""
    matplotlib.font_manager threadpoolctl platform uuid ctypes.util loky joblib.externals.loky distributed
""")
"""The modules that start programs and open libraries only to learn about the machine, or for the build."""
