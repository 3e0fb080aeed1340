"""Telling an author which package to add, when their code imports one that is not installed."""

_PACKAGES = {
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "docx": "python-docx",
    "fitz": "pymupdf",
    "IPython": "ipython",
    "osgeo": "gdal",
    "PIL": "pillow",
    "pywt": "pywavelets",
    "serial": "pyserial",
    "skfem": "scikit-fem",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "umap": "umap-learn",
    "yaml": "pyyaml",
}
"""The well-known packages whose names are not the ones that they are imported by."""


def install_hint(error: BaseException) -> str:
    """A sentence to add to the error's message, or "" if it is not about a missing package."""
    if not isinstance(error, ModuleNotFoundError) or not error.name or "." in error.name:
        return ""
    package = _PACKAGES.get(error.name, error.name)
    return (
        f". If that is a library, add the package '{package}' to the environment that runs Sweepbook, "
        f"as with `pip install {package}`."
    )
