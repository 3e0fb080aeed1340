"""The words around a notebook's cells."""

WORDS = {
    "cell_code": "Code",
    "cell_output": "Output",
    "cell_whole": "Code and output",
    "cell_image": "An image that the code above displays",
    "cell_sound": "A sound, which the web edition plays.",
    "no_result": "There is no result at this setting.",
    "widget_coming": "The controls will appear here once their states are computed.",
    "widget_not_run": "This interactive output works only when the notebook is run.",
    "download_notebook": "Download this notebook",
}
