"""Words in and about a figure."""

WORDS = {
    "plot": "A plot",
    "plot_of": "A plot of {y} against {x}",
    "pinned_apart": "The pinned state has other axes.",
    "pinned_label": "{label} (pinned)",
}
