"""Runs its two arguments as Python, and prints how long the second took.

The first loads the peer, so that it is not charged for starting Python or for importing.
"""

import sys
import time

set_up, work = sys.argv[1:]
names = {}
exec(set_up, names)
start = time.perf_counter()
exec(work, names)
print(f"\nwork-seconds={time.perf_counter() - start:.6f}", file=sys.stderr)
