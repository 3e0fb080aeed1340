"""The chapter skill: check a curve, apply an operator or discover a law, on the reader's own problem."""

NAME = "mathllms-ch13-scientific-models"


class BadInput(Exception):
    """Something in a problem or its data cannot be used. The message says where, and what to do."""


class MissingFacts(Exception):
    """Facts that only the user can give: a question for each key of the problem file."""

    def __init__(self, questions: dict[str, str]) -> None:
        super().__init__(questions)
        self.questions = questions
