"""Prints the table of docs/habits.md. A decision is a module with `measure(first_seed, share)`."""

import argparse
import sys
from importlib import import_module

DECISIONS = ("firmware", "suppliers", "spares", "parts", "actions", "forecast")
# Nothing was tuned on the seeds from here on. To work on a method, give another --first-seed.
HELD_OUT_SEED = 700_000


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=DECISIONS, default=DECISIONS)
    parser.add_argument("--first-seed", type=int, default=HELD_OUT_SEED)
    parser.add_argument("--share", type=float, default=1, help="of the usual number of fleets")
    options = parser.parse_args()
    met = []
    for decision in options.only:
        print(f"\n## {decision.capitalize()}\n")
        print("| habit | measure | fleets | result | goal |\n|---|---|---|---|---|")
        module = import_module(f"benchmarks.habits.{decision}")
        for each in module.measure(options.first_seed, options.share):
            print(each.row, flush=True)
            met.append(each.is_met)
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
