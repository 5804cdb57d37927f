{#
  One row for each change: 'insert' opens a version, 'update' and 'delete' close the one with that id.
  A version starts at its updated_at, unless that is not after the key's past: then it starts now.
  With a tally, which only DuckDB has, source_sql is the snapshot's own query and must run once.
  With closes_by_key, 'update' and 'delete' have no id, and the stored ids are not read for them.
#}
{% macro snapshot_staging_table(strategy, source_sql, target_relation) %}{{ adapter.dispatch('snapshot_staging_table', 'dbt')(strategy, source_sql, target_relation) }}{% endmacro %}
{% macro default__snapshot_staging_table(strategy, source_sql, target_relation) -%}
  {%- set meta, columns = dbt.snapshot_column_names(), adapter.get_column_schema_from_query(strategy.columns_of or source_sql, flatten=false) -%}
  {%- set keys = dbt.unique_key_parts(strategy.unique_key) -%}
  {%- set parts = keys if strategy.every_row_has_a_key else keys + [dbt.snapshot_keyless_content(keys, columns)] -%}
  {%- set names, identity = columns | map(attribute='quoted') | join(', '), dbt.numbered_keys(parts) -%}
  {%- set marks_deletes = strategy.hard_deletes == 'new_record' -%}
  {#- A row that --empty or --sample leaves out has not been deleted. -#}
  {%- set closes_deletes = (marks_deletes or strategy.hard_deletes == 'invalidate' or strategy.invalidate_hard_deletes) and not (flags.EMPTY or invocation_args_dict.sample) -%}
  {#- Where the source is read once, the same join must find the deleted rows. #}
  {%- set joins_fully = strategy.tally and closes_deletes -%}
  {%- set time_type = adapter.get_column_schema_from_query('select ' ~ meta.dbt_valid_from ~ ' from ' ~ target_relation)[0].dtype -%}
  {%- set is_time = adapter.type_class(time_type) in ('date', 'timestamp', 'timestamp_tz') -%}
  {%- if closes_deletes and adapter.type_class(time_type) in ('integer', 'decimal', 'float') -%}
    {%- do exceptions.raise_compiler_error('hard_deletes ends a version at the time of the run, but updated_at is ' ~ time_type ~ ': make it a timestamp, or ignore deletes') -%}
  {%- endif -%}
  {%- set now = 'cast(' ~ snapshot_get_time() ~ ' as ' ~ time_type ~ ')' if is_time or closes_deletes else 'purlin_past_end' -%}
  {#- What sets a version's id apart from its predecessor's, should the clock stand still. #}
  {%- set past_mark = '(select count(*) from ' ~ target_relation ~ ')' if strategy.closes_by_key else 'purlin_past_id' -%}
with source_data as (
  select *, {{ identity }}{{ ', true as purlin_is_there' if joins_fully }} from (
{{ source_sql }}
  ) as snapshot_query
),
snapshotted_data as {{ 'not materialized ' if strategy.tally }}(
  select *, {{ identity }}, {{ 'true' if strategy.closes_by_key else meta.dbt_scd_id }} as purlin_past_id
  from {{ target_relation }} where {{ dbt.snapshot_is_current(meta.dbt_valid_to) }}
),
compared as (
  {{ dbt.get_snapshot_comparison_sql(strategy, parts, joins_fully) }}
),
differing as {{ 'materialized ' if joins_fully }}(select * from compared where purlin_is_change),
changed as (
  select *, {{ dbt.snapshot_version_id(strategy, columns) }} as purlin_new_id, {{ strategy.updated_at }} as purlin_changed_at
  from differing{{ ' where purlin_is_there' if joins_fully }}
),
{#- A long history is mostly closed versions, which matter only to a key that has no current one. #}
closed_data as (
  select {{ dbt.numbered_key_names(parts, 'closed') | join(', ') }}, max(closed.purlin_ended_at) as purlin_ended_at
  from (select {{ identity }}, {{ meta.dbt_valid_to }} as purlin_ended_at from {{ target_relation }} where not {{ dbt.snapshot_is_current(meta.dbt_valid_to) }}) as closed
  join changed on {{ dbt.snapshot_same_identity(parts, 'closed', 'changed') }} and changed.purlin_past_start is null
  group by {{ range(1, parts | length + 1) | join(', ') }}
),
versions as {{ 'not materialized ' if strategy.tally }}(
  select *, case when purlin_in_order then purlin_changed_at else greatest({{ now }}, coalesce(purlin_past_end, {{ now }})) end as purlin_starts_at
  from (
    select *, purlin_past_end is null and (purlin_past_id is null or purlin_changed_at is not null) or purlin_changed_at > purlin_past_end as purlin_in_order
    from (
      select changed.*, coalesce(purlin_past_start, closed_data.purlin_ended_at) as purlin_past_end
      from changed left join closed_data on {{ dbt.snapshot_same_identity(parts, 'changed', 'closed_data') }}
    ) as with_past
  ) as dated
)
{%- if closes_deletes %},
vanished as (
  select *, greatest({{ now }}, coalesce({{ meta.dbt_valid_from }}, {{ now }})) as purlin_gone_at from snapshotted_data
  {%- if joins_fully %}
  where exists (
    select 1 from differing where purlin_is_there is null
    {%- for key in dbt.numbered_key_names(parts, 'snapshotted_data') %} and purlin_stored_key_{{ loop.index }} is not distinct from {{ key }}{% endfor %}
  )
  {%- else %}
  where not exists (select 1 from source_data where {{ dbt.snapshot_same_identity(parts, 'source_data', 'snapshotted_data') }})
  {%- endif %}
    {{- " and " ~ meta.dbt_is_deleted ~ " is distinct from 'True'" if marks_deletes }}
)
{%- endif %}
select 'insert' as dbt_change_type, {{ names }},
  case when purlin_in_order then purlin_new_id else {{ snapshot_hash_arguments(['purlin_new_id', past_mark, snapshot_get_time()]) }} end as {{ meta.dbt_scd_id }},
  purlin_changed_at as {{ meta.dbt_updated_at }}, purlin_starts_at as {{ meta.dbt_valid_from }},
  {{ dbt.snapshot_open_end('purlin_starts_at') }} as {{ meta.dbt_valid_to }}{{ ", 'False' as " ~ meta.dbt_is_deleted if marks_deletes }}
from versions
union all
select 'update', {{ names }}, {{ 'null' if strategy.closes_by_key else 'purlin_past_id' }}, purlin_changed_at, purlin_starts_at, purlin_starts_at{{ ", 'False'" if marks_deletes }}
from versions where purlin_past_id is not null
{%- if closes_deletes %}
union all
select 'delete', {{ names }}, {{ 'null' if strategy.closes_by_key else meta.dbt_scd_id }}, purlin_gone_at, purlin_gone_at, purlin_gone_at{{ ", 'False'" if marks_deletes }} from vanished
{%- endif %}
{%- if marks_deletes and closes_deletes %}
union all
select 'insert', {{ names }}, {{ snapshot_hash_arguments([meta.dbt_scd_id, snapshot_get_time()]) }},
  purlin_gone_at, purlin_gone_at, {{ dbt.snapshot_open_end('purlin_gone_at') }}, 'True'
from vanished
{%- endif %}
{%- endmacro %}

{# Each row of source_data beside its current version. If it joins fully, deleted rows are there too, and their keys are tallied. #}
{% macro get_snapshot_comparison_sql(strategy, parts, joins_fully) -%}
  {%- set meta, marks_deletes = dbt.snapshot_column_names(), strategy.hard_deletes == 'new_record' -%}
  {%- set new_keys, stored_keys = dbt.numbered_key_names(parts, 'source_data'), dbt.numbered_key_names(parts, 'snapshotted_data') -%}
  {%- set is_change -%}
    snapshotted_data.purlin_past_id is null or {{ strategy.row_changed }}{{ " or snapshotted_data." ~ meta.dbt_is_deleted ~ " = 'True'" if marks_deletes }}
  {%- endset -%}
  select source_data.*, snapshotted_data.purlin_past_id, snapshotted_data.{{ meta.dbt_valid_from }} as purlin_past_start,
    {%- for key in stored_keys if joins_fully %} {{ key }} as purlin_stored_key_{{ loop.index }},{% endfor %}
    {#- As a filter, the tally could be moved below a join of the query, and miss the rows that it repeats. #}
    {% if joins_fully -%}
      {{ dbt.tallied(strategy.tally, 'if(purlin_is_there, ' ~ dbt.key_hash(new_keys) ~ ', ' ~ dbt.key_hash(stored_keys) ~ ')', 'if(purlin_is_there, ' ~ is_change ~ ', true)') }}
    {%- else -%}
      {{ dbt.tallied(strategy.tally, dbt.key_hash(new_keys), is_change) if strategy.tally else is_change }}
    {%- endif %} as purlin_is_change
  from source_data
  {{ 'full' if joins_fully else 'left' }} join snapshotted_data on {{ dbt.snapshot_same_identity(parts, 'source_data', 'snapshotted_data') }}
  {{- " where purlin_is_there or snapshotted_data." ~ meta.dbt_is_deleted ~ " is distinct from 'True'" if joins_fully and marks_deletes }}
{%- endmacro %}

{# The changes, of which one opens a version for each key. More do where the table has several current versions of it. #}
{% macro get_one_new_version_sql(changes, keys) -%}
select * from {{ changes }}
qualify dbt_change_type <> 'insert' or not {{ dbt.key_is_present(keys) }}
  or row_number() over (partition by dbt_change_type, {{ keys | join(', ') }} order by {{ dbt.snapshot_column_names().dbt_valid_from }} desc) = 1
{%- endmacro %}
