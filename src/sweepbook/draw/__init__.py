"""From swept marks to pictures: one layout and one theme, for Plotly and matplotlib alike."""
