"""What slows jobs. Each module defines `slowdowns(records)`, which yields `pace.Slowdown`s.

They decide the step times, so they may read `records.history` but not `records.trainings`.
"""
