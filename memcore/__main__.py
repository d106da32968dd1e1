import os
import sys

if not __package__:
    # Run by path, as `python CLONE/memcore`. The package's parent belongs on the path instead.
    sys.path[0] = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

from memcore.cli import main

sys.exit(main())
