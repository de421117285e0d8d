"""python -m benchmarks [sliders [course|stock] [LESSON DIGITS] | solvers]"""

import sys

from . import sliders, solvers

PARTS = {"sliders": sliders.main, "solvers": solvers.main}

if sys.argv[1:] and sys.argv[1] not in PARTS:
    sys.exit(f"Usage: {__doc__}")
for part in sys.argv[1:2] or PARTS:
    PARTS[part](sys.argv[2:])
