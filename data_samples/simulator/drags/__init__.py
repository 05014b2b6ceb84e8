"""What slows jobs down. Each module here defines `drags(records)`, which yields `pace.Drag`s.

They decide the step times, so they may read `records.history` but not `records.trainings`.
"""
