"""The chapter's mathematics as plain numpy functions, shared by the illustrations and the skill."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
