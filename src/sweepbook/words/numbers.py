"""The words of the table of points."""

WORDS = {
    "rounded_to": "{name}, rounded to",
    "column_size": "size",
    "column_red": "red",
    "column_green": "green",
    "column_blue": "blue",
}
