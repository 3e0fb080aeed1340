"""From swept marks to pictures: one layout and one theme, drawn by Plotly on screen and matplotlib elsewhere."""
