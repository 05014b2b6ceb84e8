"""A repair's ticket is closed long after the node is back at work, often with the week's others."""

from fleetgauge.data_samples.simulator.clock import DAY, HOUR, timestamp
from fleetgauge.data_samples.simulator.fleet import H100
from fleetgauge.data_samples.simulator.habits.habit import Habit, repaired_fault
from fleetgauge.data_samples.simulator.history import Outage
from fleetgauge.data_samples.simulator.operations import Operations

BULK_SHARE = 0.5
MEAN_DELAY_S = DAY
WEEK_S = 7 * DAY
FRIDAY_AFTERNOON_S = 4 * DAY + 16 * HOUR


class LateTickets(Habit):
    name = "late-tickets"
    platforms = (H100,)

    def act(self, operations: Operations) -> None:
        history = operations.history

        def open_ticket(outage: Outage) -> None:
            fault, back_at = repaired_fault(outage), outage.ended_at
            if not (fault and fault.cause.part) or fault in history.tickets:
                return
            if self.rng.random() < BULK_SHARE:
                closed_at = back_at + (FRIDAY_AFTERNOON_S - back_at) % WEEK_S
            else:
                closed_at = back_at + int(self.rng.expovariate(1) * MEAN_DELAY_S)
            history.tickets[fault] = closed_at
            if back_at < history.ends_at:
                closed = timestamp(history.if_past(closed_at)) or None
                self.note(back_at, outage.node_id, closed_at=closed)

        operations.on_outage.append(open_ticket)
