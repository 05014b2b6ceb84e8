"""What to do with which node. Each module of `rules` proposes actions, and these are ranked."""

from fleetgauge.analytics.actions.action import Action
from fleetgauge.analytics.actions.missing_inputs import blind_spots
from fleetgauge.analytics.actions.ranking import actions, actions_in

__all__ = ["Action", "actions", "actions_in", "blind_spots"]
