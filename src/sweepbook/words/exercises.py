"""Words of the exercises that the page checks."""

WORDS = {
    "work_it_out": "Work it out",
    "find_a_setting": "Find a setting",
    "your_answer": "Your answer",
    "answer_within": "to within {tolerance}",
    "check_answer": "Check",
    "another_one": "Another one",
    "answer_right": "Right: {answer}.",
    "answer_wrong": "Not {typed}. Try again, or open the answer.",
    "answer_close": "{typed} is close, but not close enough. Keep more digits as you work.",
    "answer_unread": "That does not read as a number. Work it out to a decimal, such as 0.25 or 1e-3.",
    "setting_reached": "You have reached it.",
    "setting_not_reached": "Move the controls until you reach it.",
    "setting_found": "{name}: you have reached it.",
    "one_solution": "One solution",
    "to_controls": "Go to the controls",
    "exercise_solved": "Solved",
    "exercise_progress": "Solved {count} of {total}",
    "start_again": "Start again",
}
