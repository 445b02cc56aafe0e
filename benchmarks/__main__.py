"""Run every benchmark, or those named, and print the figures as Markdown."""

import importlib
import pkgutil
import sys

import benchmarks

if __name__ == "__main__":
    every = [m.name for m in pkgutil.iter_modules(benchmarks.__path__) if m.name[0] != "_"]
    for name in sys.argv[1:] or every:
        print(f"\n### {name}\n\n| Workload | Measured | Target |\n| --- | --- | --- |")
        for figure in importlib.import_module(f"benchmarks.{name}").figures():
            print(f"| {' | '.join(figure)} |", flush=True)
