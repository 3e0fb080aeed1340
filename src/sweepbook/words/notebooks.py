"""The words around a notebook's cells."""

WORDS = {
    "cell_code": "Show the code",
    "cell_output": "Show the output",
    "cell_whole": "Show this cell",
    "cell_image": "An image that the code above displays",
    "no_result": "There is no result at this setting.",
    "widget_coming": "The controls will appear here once their states are computed.",
    "widget_not_run": "This interactive output works only when the notebook is run.",
    "download_notebook": "Download this notebook",
}
