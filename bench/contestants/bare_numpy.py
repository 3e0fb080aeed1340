"""Every state computed and thrown away: what no tool can beat. Arguments: MODEL FOLDER."""

import sys
from itertools import product

from models import MODELS

model = MODELS[sys.argv[1]]
for state in product(*model.stops.values()):
    model.curves(*state)
