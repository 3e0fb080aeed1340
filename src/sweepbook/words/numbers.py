"""Words in tables of numbers."""

WORDS = {
    "points_of": "Points of",
    "panel_number": "Panel {number}",
    "mark_number": "mark {number}",
    "column_low": "low",
    "column_high": "high",
    "column_to_x": "to x",
    "column_to_y": "to y",
    "column_text": "text",
    "column_color": "colour",
    "column_size": "size",
    "column_red": "red",
    "column_green": "green",
    "column_blue": "blue",
    "rounded_to": "{name}, rounded to",
    "further_rows": "Show more rows ({shown} of {total} so far)",
}
