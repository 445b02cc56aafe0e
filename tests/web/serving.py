"""Starts the real server on a free loopback port."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(home, *flags):
    """Gives the process, with `address` and `lan` as it printed them."""
    command = [sys.executable, "-m", "warlore", "serve", "--port", "0", "--json", *flags]
    # NiceGUI behaves differently if it sees that it is inside a test.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST")}
    environment["WARLORE_HOME"] = str(home)
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        try:
            vars(process).update(json.loads(process.stdout.readline()))
            yield process
        finally:
            process.terminate()
