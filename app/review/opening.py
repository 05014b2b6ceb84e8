"""The few plain sentences that a review opens with. Every word of them comes from its figures."""

from fleetgauge.analytics.firmware import Subject
from fleetgauge.analytics.review import Figure, Review
from fleetgauge.analytics.review.drivers import fewest_to_close
from fleetgauge.analytics.review.headline import RECENT_WEEKS
from fleetgauge.analytics.review.rollouts import Decision
from fleetgauge.analytics.review.weekly import BasisWeek
from fleetgauge.app import wording
from fleetgauge.app.review.figure_names import FIGURES
from fleetgauge.app.topics.goodput import sentences as goodput_wording
from fleetgauge.app.topics.hardware.actions import action_places
from fleetgauge.app.topics.reliability import change as recent_wording
from fleetgauge.app.wording import listed

_STANDINGS = {
    "met": "which meets",
    "missed": "which misses",
    "undecided": "with too few events to tell it from",
}
_ROLLOUT_SENTENCES = {
    "roll_back": "Roll back {}.",
    "hold": "Hold {}.",
    "proceed": "Proceed with {}.",
    "finished": "Finished rolling out {}.",
    "withdrawn": "Withdrew {}.",
}
_UNLIKE = ("clusters_differ", "log_coverage_differs")
# At this share of the target MTBI, one interruption is ten times the target rate.
_LITTLE = 0.1
_LEVELS = (
    "availability",
    "goodput",
    "targeted_goodput",
    "effective_tflops_per_gpu",
    "effective_tokens_per_gpu_s",
    "occupancy",
)


def summary(review: Review) -> list[str]:
    """A paragraph each: how are we doing and why, what did it cost, and what is there to do."""
    found = [_rate(review, figures) for figures in review.this_week.by_basis.values()]
    if not found:
        found = [
            " ".join(note.message for note in review.doubts if note.note == "nothing_observed")
        ]
    return list(filter(None, [*found, _levels(review), _decisions(review)]))


def warnings(review: Review) -> list[str]:
    """What to know before reading any figure."""
    found = [wording.STALE] if review.is_stale else []
    if review.partial:
        clusters: dict[str, list[str]] = {}
        for note in review.partial:
            clusters.setdefault(note.message, []).extend(filter(None, [note.cluster]))
        reasons = [
            f"Cluster{'s' * (len(names) > 1)} {listed(names)}: {text}" if names else text
            for text, names in clusters.items()
        ]
        found.append(
            f"This is a partial week, so compare its rates and not its counts. {' '.join(reasons)}"
        )
    for week in review.this_week.by_basis.values():
        if week.gpu_hours and week.gpu_hours < _LITTLE * week.target_mtbi_gpu_hours:
            found.append(
                f"Only {wording.whole(week.gpu_hours)} GPU-hours {wording.BASES[week.basis]} are "
                "on record this week, so one interruption puts the rate far past its target."
            )
    return found


def _rate(review: Review, week: BasisWeek) -> str:
    rate = next(f for f in review.headline if (f.name, f.basis) == ("per_8k_per_day", week.basis))
    who = listed(week.clusters) if len(review.this_week.by_basis) > 1 else "The fleet"
    who = f"Cluster {review.cluster}" if review.cluster else who
    count = wording.counted(week.interruptions, "interruption")
    if not week.gpu_hours and week.unknown_because != "little_watched":
        return f"{who} had {count}, but no GPU-hours are on record, so there is no rate."
    if week.incidents < week.interruptions:
        count += f" from {wording.counted(week.incidents, 'incident')}"
    hours = f"{wording.whole(week.gpu_hours)} GPU-hours {wording.BASES[week.basis]}"
    had = f"{who} had {count} in {hours}"
    if week.unknown_because:
        return f"{had}. {wording.no_verdict(week.unknown_because)}"
    standing = f"{_STANDINGS[week.verdict]} the target of {rate.target:g}"
    if week.verdict != "missed" and (rate.low or 0) > week.target_per_8k_per_day:
        standing += " once each incident counts as one"
    sentences = [
        f"{had}: {wording.rate(rate.value)} per 8K GPUs per day, {standing}.",
        _against_last_week(review, week, rate),
        *(recent_wording.lasting(each) for each in review.lasting if each.basis == week.basis),
    ]
    sentences += [
        f"Over {RECENT_WEEKS} weeks it was {wording.rate(f.value)}, "
        f"{_STANDINGS[f.standing]} the target."
        for f in review.headline
        if (f.name, f.basis) == ("recent_per_8k_per_day", week.basis)
        and rate.standing == "undecided"
        and f.standing in ("met", "missed")
    ]
    classes = [driver for driver in review.drivers if driver.basis == week.basis]
    if rate.standing == "missed":
        closing = fewest_to_close(classes)
        names = [f"{driver.failure_class} ({driver.interruptions:,})" for driver in closing]
        if len(closing) < len(week.by_class):
            sentences.append(f"Without {listed(names)} it would have been on target.")
    worst = next((each for each in review.incidents if each.basis == week.basis), None)
    if worst and worst.gpu_hours_lost:
        is_floor = any(a.of_unknown_cost for a in review.accounts if a.basis == week.basis)
        sentences.append(
            f"Interruptions cost {'at least ' * is_floor}{wording.whole(week.gpu_hours_lost)} "
            f"GPU-hours, of which the costliest incident ({worst.failure_class}, on "
            f"{worst.occurred_at:%A}) took {wording.whole(worst.gpu_hours_lost)}."
        )
    return " ".join(sentences)


def _against_last_week(review: Review, week: BasisWeek, rate: Figure) -> str:
    if rate.last_week is None or rate.value is None or rate.verdict == "unknown":
        return "Last week has no rate to compare with."
    before = wording.rate(rate.last_week)
    if before == wording.rate(rate.value):
        return "Last week's rate was the same."
    sign = 1 if rate.value > rate.last_week else -1
    text = f"That is {'up' if sign > 0 else 'down'} from {before} last week"
    if rate.verdict == "noise":
        text += ", a change within noise"
    else:
        classes = [driver for driver in review.drivers if driver.basis == week.basis]
        main = max(classes, key=lambda driver: sign * (driver.change or 0))
        text += f", by more than noise, led by {main.failure_class} ({main.change:+,.2f})"
    last = review.last_week.by_basis[week.basis]
    if any(
        n.note in _UNLIKE and n.cluster in week.clusters + last.clusters for n in review.cautions
    ):
        text += ", though the two weeks' records differ in what they cover"
    return f"{text}."


def _levels(review: Review) -> str:
    known = [f for f in review.headline if f.name in _LEVELS and f.value is not None]
    return " ".join(_level(review, figure) for figure in known)


def _level(review: Review, figure: Figure) -> str:
    naming, this = FIGURES[figure.name], review.this_week
    text = naming.full_label
    if figure.basis and len(this.by_basis) > 1:
        text += f" of {listed(this.by_basis[figure.basis].clusters)}"
    if figure.low is None or figure.high is None:
        text += f" was {naming.write(figure.value).text}"
    else:
        text += f" was {goodput_wording.span(figure.low, figure.high).text}"
    if figure.name == "goodput" and this.goodput:
        text += f" ({goodput_wording.method(this.goodput)})"
        if this.goodput.method == "estimated" and this.goodput.shares["startup"] > 0.5:
            text += ", as the jobs were short beside the assumed start-up"
    if figure.standing:
        verb = {"met": "meeting", "missed": "under", "undecided": "which may miss"}[figure.standing]
        text += f", {verb} its target of {naming.write(figure.target).text}"
    if figure.verdict in ("better", "worse"):
        text += (
            f", and {figure.verdict} than last week's {naming.write(figure.last_week).text} by "
            "more than noise"
        )
    return f"{text}."


def _decisions(review: Review) -> str:
    sentences = []
    outcomes = [(_outcome(each), each.change.subject) for each in review.decisions]
    for outcome, sentence in _ROLLOUT_SENTENCES.items():
        if names := [_rollout(review, subject) for own, subject in outcomes if own == outcome]:
            sentences.append(sentence.format(listed(names)))
    if short := [c.cluster for c in review.spare_cover if c.is_short]:
        sentences.append(f"Too few spare nodes are held for {listed(short)}.")
    if review.actions:
        urgent = sum(action.is_urgent for action in review.actions)
        sentences.append(
            f"As of the newest records, act on {action_places(review.actions)}"
            + (f", {urgent:,} at once." if urgent else ".")
        )
    if weeks := [str(each.week) for each in review.issue.restatements]:
        sentences.append(f"Figures published for {listed(weeks)} are restated.")
    return " ".join(sentences)


def _outcome(decision: Decision) -> str | None:
    stage = decision.comparison.reach.stage if decision.comparison else "running"
    is_to_do = stage == "running" or (stage, decision.action) == ("finished", "roll_back")
    return decision.action if is_to_do else stage


def _rollout(review: Review, subject: Subject) -> str:
    if subject.candidate is None:
        return subject.name
    name = f"{subject.name} {subject.candidate}"
    for each in review.versions:
        if f"{each.component} {each.version}".lower() == name.lower() and each.coverage:
            return f"{name} (on {wording.percent(each.coverage)} of nodes)"
    return name
