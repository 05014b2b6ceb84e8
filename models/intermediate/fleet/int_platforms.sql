-- One row per platform. A row of the workspace's catalogue replaces the built-in one of its name.
{{ config(meta={'published_as': 'dim_platforms'}) }}
{% set columns = 'platform, domain_gpus, tray_gpus, slice_gpus, racks_per_domain, description, cooling' %}

with added as (
    select {{ columns }} from {{ ref('stg_raw_platform_catalogue') }}
)

select {{ columns }} from added
union all
select {{ columns }} from {{ ref('platforms') }}
where platform not in (select platform from added)
