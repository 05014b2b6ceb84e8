-- One row per GPU node and stretch of whole days in which nothing would have recorded a fault of it.
{{ config(meta={'published_as': 'fct_blind_spots'}) }}

select cluster, node, started_at, ended_at, leaves_out_blind_spots as is_left_out
from {{ ref('int_blind_spans') }}
inner join {{ ref('int_watched_clusters') }} using (cluster)
