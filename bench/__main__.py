"""Runs every benchmark, or those named. Each gets a process of its own, as some set Django up."""

import os
import platform
import subprocess
import sys
from pathlib import Path

modules = [path.stem for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))]
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
for name in sys.argv[1:] or modules:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"bench.{name}"], check=True)
