"""What both of the app's programs run."""

import os
import sys
from pathlib import Path

from multiplane.__main__ import main, windowed_main

if sys.platform == "linux":
    # The loader has read it. A browser or file manager that we start must not get our libraries.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original

if Path(sys.executable).stem == "multiplane-gui":
    windowed_main()
else:
    main()
