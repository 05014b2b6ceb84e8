{#
    One row per node, GPU and test whose latest run found a hardware failure, with no repair since.
    A failed test of several nodes blames none of them by itself.
#}
{% macro stored_failing_tests() %}
    with latest as (
        from fct_validations as tests
        where passed is not null and failure_kind is distinct from 'shared'
            and {{ in_chosen_cluster('tests') }}
        qualify started_at = max(started_at) over (partition by cluster, node, gpu, test)
    )

    select latest.*, sources.path
    from latest
    inner join dim_sources as sources using (source_id)
    where not latest.passed and latest.failure_kind = 'hardware' and not exists (
        from fct_repair_cycles as cycles
        where cycles.cluster = latest.cluster and cycles.node = latest.node
            and greatest(cycles.repaired_at, cycles.released_at) > latest.started_at
    )
    order by latest.cluster, latest.node, latest.test, latest.gpu
{% endmacro %}

{#
    One row per node and test that was slow twice or more, and last ran within `recent_days`.
    A known straggler is left out, as its jobs tell better what it costs.
#}
{% macro stored_slow_in_tests() %}
    select results.*
    from mart_node_benchmarks as results
    left join dim_clusters as clusters using (cluster)
    where results.verdict = 'slow' and results.slow_runs >= 2 and {{ in_chosen_cluster('results') }}
        and coalesce(results.last_run_at::date >= clusters.observed_to - recent_days::int, true)
        and not exists (
            from fct_stragglers as spells
            where spells.cluster = results.cluster and spells.node = results.node
                and spells.suspects = 1 and spells.ended_at is null
                and spells.last_slow_at::date >= clusters.observed_to - recent_days::int
        )
    order by results.cluster, results.node, results.test, results.level, results.fabric
{% endmacro %}

{# One row per open repair that has been validated, with nothing gone wrong on its node since. #}
{% macro stored_finished_repairs() %}
    select cycles.*, nodes.gpus, coalesce(outages.started_at, cycles.started_at) as out_since
    from fct_repair_cycles as cycles
    inner join dim_nodes as nodes using (cluster, node)
    left join open_outages() as outages using (cluster, node)
    where cycles.is_open and cycles.validated_at >= cycles.repaired_at
        and {{ in_chosen_cluster('cycles') }}
        and not exists (
            from recorded_faults() as faults
            where faults.cluster = cycles.cluster and faults.node = cycles.node
                and faults.started_at >= cycles.validated_at
        )
        and not exists (
            from fct_validations as tests
            where tests.cluster = cycles.cluster and tests.node = cycles.node
                and tests.started_at >= cycles.validated_at and not tests.passed
        )
        and not exists (
            from fct_actions_taken as taken
            where taken.cluster = cycles.cluster and taken.node = cycles.node
                and taken.started_at >= cycles.validated_at and taken.ended_at is null
        )
        -- nccl-tests passes at any speed.
        and not exists (
            from fct_check_nodes as runs
            where runs.cluster = cycles.cluster and runs.node = cycles.node
                and runs.started_at >= cycles.repaired_at and runs.is_suspect
        )
{% endmacro %}
