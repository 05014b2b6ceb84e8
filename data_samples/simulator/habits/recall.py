"""One maker recalls its power supplies, and all are swapped in a few days, though none failed."""

from fleetgauge.data_samples.simulator.clock import DAY, HOUR, MINUTE
from fleetgauge.data_samples.simulator.fleet import H100
from fleetgauge.data_samples.simulator.habits.habit import Habit
from fleetgauge.data_samples.simulator.history import Outage
from fleetgauge.data_samples.simulator.maintenance import Maintenance
from fleetgauge.data_samples.simulator.operations import Operations

MANUFACTURER, PART = "maker-b", "psu"
WORDING = "PSU recall"
CAMPAIGN_S = 7 * DAY


class Recall(Habit):
    name = "recall"
    platforms = (H100,)
    least_days = 28

    def act(self, operations: Operations) -> None:
        def note_swap(outage: Outage) -> None:
            is_swap = isinstance(outage.origin, Maintenance) and outage.origin.part
            if is_swap and outage.ended_at < operations.history.ends_at:
                self.note(outage.ended_at, outage.node_id, part=PART)

        starts_at = self.moment_between(0.5, 0.7)
        for rack in self.scenario.cluster.racks:
            if rack.manufacturer == MANUFACTURER:
                at = starts_at + self.rng.randrange(CAMPAIGN_S)
                for node_id in rack.node_ids:
                    duration_s = self.rng.randint(20 * MINUTE, HOUR)
                    operations.book(Maintenance(at, node_id, WORDING, duration_s, part=PART))
        operations.on_outage.append(note_swap)
