"""Words about matplotlib and Plotly figures."""

WORDS = {"enlarge": "Enlarge", "pinned_figure": "Pinned: {state}"}
