"""Words that the EPUB and the PDF add."""

WORDS = {
    "cover": "Cover",
    "introduction": "Introduction",
    "answers": "Answers",
    "answer_number": "Answer {number}",
    "on_page": "page {page}",
    "back_to_question": "Back to the question",
    "controls": "Controls",
    "range": "{first} to {last}",
    "other_settings": "At other settings",
    "side_by_side": "The same figure at {count} settings.",
    "open_state": "Open this figure on the web, and move its controls",
    "accessibility": "Figures have text alternatives, formulas are MathML, and nothing needs a script.",
}
