"""How many racks should we order, and by when?"""

from fleetgauge.analytics.spares import OrderPlan
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Caveat, Facts, Table, Verdict
from fleetgauge.app.topics.spares import basis
from fleetgauge.app.topics.spares.cover import cover
from fleetgauge.app.wording import counted


def blocks(plan: OrderPlan) -> list[Block]:
    orders = (
        {
            "Order by": cells.when(order.order_by),
            "Racks": cells.whole(order.racks),
            "Needed on": cells.when(order.needed_on),
            "Arrives on": cells.when(order.arrives_on),
        }
        for order in plan.orders
    )
    periods = (
        {
            "From": cells.when(period.from_day),
            "GPUs by its end": cells.whole(period.active_gpus),
            "Fault rate": cells.percent(period.rate_factor, 0),
            "Racks needed": cells.whole(period.racks_needed),
            "On site": cells.whole(period.racks_on_site),
            "Cover by its end": cover(period.probability),
        }
        for period in plan.periods
    )
    return [
        Verdict(_answer(plan)),
        _facts(plan),
        Table.of("", orders, name="spares orders"),
        Table.of("", periods, name="spares cover by period"),
        *basis.blocks(plan.basis),
        *map(Caveat, plan.notes),
    ]


def _answer(plan: OrderPlan) -> str:
    aimed, why_short = basis.aimed_cover(plan), basis.why_short(plan)
    if not plan.orders:
        held = counted(plan.racks_on_hand, "rack")
        return f"Order nothing: {held} on hand give {aimed} cover to the horizon.{why_short}"
    first, later = plan.orders[0], plan.racks_to_order - plan.orders[0].racks
    answer = f"Order {counted(first.racks, 'rack')} by {first.order_by}"
    answer += f", and {later:,} more later," if later else ""
    answer += f" for {aimed} cover.{why_short}"
    if first.is_late:
        answer += (
            f" Cover falls short from {first.needed_on} until they come on {first.arrives_on}."
        )
    return answer


def _facts(plan: OrderPlan) -> Facts:
    spare = plan.spare_racks_on_hand
    on_site = (
        f"{counted(plan.racks_on_hand, 'rack')} on {plan.periods[0].from_day}: "
        f"{plan.racks_on_hand - spare:,} that the jobs fill, and {spare:,} spare"
    )
    until = None
    if plan.cover_until_delivery is not None:
        share = cover(plan.cover_until_delivery).text
        until = f"they cover {share} of the time before {plan.orders[0].arrives_on}"
    return Facts.of({"Taken to be on site": on_site, "Until delivery": until, "Age": plan.ageing})
