"""Words that lead from page to page."""

WORDS = {
    "all_contents": "All chapters…",
    "part_number": "Part {number}",
    "chapter_number": "Chapter {number}",
    "appendix_number": "Appendix {number}",
    "appendices": "Appendices",
    "pages": "Previous and next page",
    "previous": "Previous",
    "next": "Next",
    "start_reading": "Start reading",
    "downloads": "Downloads",
    "not_found": "There is no such page",
}
