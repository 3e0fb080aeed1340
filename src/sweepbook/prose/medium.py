"""What an output can show, as its writer declares it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Medium:
    """Block templates get this as `output`, and its name as `medium`."""

    name: str
    interactive: bool = False
    """Scripts run, folds open, and any address can be followed."""
    mathml_only: bool = False
    """Formulas are bare MathML, with none of KaTeX's HTML."""
    xhtml: bool = False
    """Pages must be well-formed XML."""
    paged: bool = False
    """There are page numbers to refer to."""
    template_folder: str = ""
    """A block's template is looked for under this folder first."""
