{# One row per flap of a backend link in the period. #}
{% macro stored_network_flaps() %}
    from fct_network_flaps as flaps
    where {{ in_chosen_cluster('flaps') }} and {{ in_chosen_period('occurred_at') }}
        and {{ link_is_of_platform() }}
{% endmacro %}

{#
    One row per cluster and tier, with the days of the period on which its links were watched.

    A switch's export often covers days where the hosts' logs cover months. So a tier is watched
    from the first flap to the last in the kinds of record that show it, and as far as kernel logs
    go if they are among those.
#}
{% macro stored_network_windows() %}
    with flaps as (
        select flaps.*, sources.format = 'link_events' as is_exported
        from fct_network_flaps as flaps
        inner join dim_sources as sources using (source_id)
        where {{ in_chosen_cluster('flaps') }}
    ),

    tiers as (
        select distinct cluster, tier, is_exported from flaps where {{ link_is_of_platform() }}
    ),

    seen as (
        select cluster, is_exported, occurred_at as first_at, occurred_at as last_at from flaps
        union all
        select cluster, false, min(watched_from), max(watched_to) - interval 1 second
        from fct_log_coverage
        where log = 'kernel'
        group by cluster
    )

    select
        tiers.cluster, tiers.tier,
        greatest(min(seen.first_at)::date, from_day::date) as observed_from,
        least(max(seen.last_at)::date + 1, to_day::date) as observed_to
    from tiers
    inner join seen using (cluster, is_exported)
    group by tiers.cluster, tiers.tier
    having observed_from < observed_to
{% endmacro %}

{#
    One row for all flaps outside outages, or per tier, building or both. Each flap counts over the
    days on which its tier was watched. `burst_size` is what one link's flaps of a day add to the
    rate, on average.
#}
{% macro stored_flap_rates() %}
    with flaps as (
        select
            flaps.* replace (
                if(by_tier, flaps.tier, null) as tier,
                if(by_building, flaps.building, null) as building
            ),
            1 / (windows.observed_to - windows.observed_from) as weight
        from network_flaps(from_day, to_day, only_cluster, only_platform) as flaps
        inner join network_windows(from_day, to_day, only_cluster, only_platform) as windows
            on windows.cluster = flaps.cluster and windows.tier is not distinct from flaps.tier
        where not flaps.is_in_outage
    ),

    bursts as (
        select
            *,
            count(*) over (partition by tier, building, cluster, node, link, occurred_at::date)
                as in_burst
        from flaps
    )

    select
        tier, building,
        count(*) as flaps,
        count(distinct (cluster, node, link)) as links,
        sum(weight) as per_day,
        sum(in_burst * weight * weight) / sum(weight) as burst_size,
        count(chance) as judged,
        count(stop_id) as followed,
        count(distinct stop_id) as stops,
        count(distinct stop_id) filter (is_network_interruption) as network_interruptions,
        sum(chance) as by_chance
    from bursts
    group by all
    order by flaps desc, tier, building
{% endmacro %}

{# A link between switches has no platform of its own, and takes that of a cluster with just one. #}
{% macro link_is_of_platform() -%}
    ({{ on_chosen_platform('flaps') }} or (flaps.platform is null and flaps.cluster in (
        select cluster from dim_nodes group by 1 having bool_and(platform = only_platform::varchar)
    )))
{%- endmacro %}
