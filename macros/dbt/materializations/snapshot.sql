{% macro build_snapshot_table(strategy, sql) %}{{ adapter.dispatch('build_snapshot_table', 'dbt')(strategy, sql) }}{% endmacro %}
{% macro default__build_snapshot_table(strategy, sql) -%}
  {%- set meta = dbt.snapshot_column_names() -%}
select *,
  {{ dbt.snapshot_version_id(strategy, adapter.get_column_schema_from_query(strategy.columns_of or sql, flatten=false)) }} as {{ meta.dbt_scd_id }},
  {{ strategy.updated_at }} as {{ meta.dbt_updated_at }},
  {{ strategy.updated_at }} as {{ meta.dbt_valid_from }},
  {{ dbt.snapshot_open_end(strategy.updated_at) }} as {{ meta.dbt_valid_to }}
  {{- ", 'False' as " ~ meta.dbt_is_deleted if strategy.hard_deletes == 'new_record' }}
from (
{{ sql }}
) as source_data
{%- endmacro %}

{#
  One row for each change: 'insert' opens a version, 'update' and 'delete' close the one with that id.
  A version starts at its updated_at, unless that is not after the key's past: then it starts now.
  With a tally, which only DuckDB has, source_sql is the snapshot's own query and must run once.
  With closes_by_key, an 'update' has no id, and the stored ids are not read for it.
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
  {%- set time_type = adapter.get_column_schema_from_query('select ' ~ meta.dbt_valid_from ~ ' from ' ~ target_relation)[0].dtype -%}
  {%- set is_time = adapter.type_class(time_type) in ('date', 'timestamp', 'timestamp_tz') -%}
  {%- if closes_deletes and adapter.type_class(time_type) in ('integer', 'decimal', 'float') -%}
    {%- do exceptions.raise_compiler_error('hard_deletes ends a version at the time of the run, but updated_at is ' ~ time_type ~ ': make it a timestamp, or ignore deletes') -%}
  {%- endif -%}
  {%- set now = 'cast(' ~ snapshot_get_time() ~ ' as ' ~ time_type ~ ')' if is_time or closes_deletes else 'purlin_past_end' -%}
  {#- What sets a version's id apart from its predecessor's, should the clock stand still. #}
  {%- set past_mark = '(select count(*) from ' ~ target_relation ~ ')' if strategy.closes_by_key else 'purlin_past_id' -%}
  {%- set is_change -%}
    snapshotted_data.purlin_past_id is null or {{ strategy.row_changed }}{{ " or snapshotted_data." ~ meta.dbt_is_deleted ~ " = 'True'" if marks_deletes }}
  {%- endset -%}
with source_data as {{ 'materialized ' if strategy.tally and closes_deletes }}(
  select *, {{ identity }} from (
{{ source_sql }}
  ) as snapshot_query
),
snapshotted_data as (
  select *, {{ identity }}, {{ 'true' if strategy.closes_by_key else meta.dbt_scd_id }} as purlin_past_id
  from {{ target_relation }} where {{ dbt.snapshot_is_current(meta.dbt_valid_to) }}
),
compared as (
  select source_data.*, snapshotted_data.purlin_past_id, snapshotted_data.{{ meta.dbt_valid_from }} as purlin_past_start,
    {#- As a filter, the tally could be moved below a join of the query, and miss the rows that it repeats. #}
    {{ dbt.tally_key(strategy.tally, dbt.numbered_key_names(keys, 'source_data'), is_change) if strategy.tally else is_change }} as purlin_is_change
  from source_data
  left join snapshotted_data on {{ dbt.snapshot_same_identity(parts, 'source_data', 'snapshotted_data') }}
),
changed as (
  select *, {{ dbt.snapshot_version_id(strategy, columns) }} as purlin_new_id, {{ strategy.updated_at }} as purlin_changed_at
  from compared where purlin_is_change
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
  where not exists (select 1 from source_data where {{ dbt.snapshot_same_identity(parts, 'source_data', 'snapshotted_data') }})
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
select 'delete', {{ names }}, {{ meta.dbt_scd_id }}, purlin_gone_at, purlin_gone_at, purlin_gone_at{{ ", 'False'" if marks_deletes }} from vanished
{%- endif %}
{%- if marks_deletes and closes_deletes %}
union all
select 'insert', {{ names }}, {{ snapshot_hash_arguments([meta.dbt_scd_id, snapshot_get_time()]) }},
  purlin_gone_at, purlin_gone_at, {{ dbt.snapshot_open_end('purlin_gone_at') }}, 'True'
from vanished
{%- endif %}
{%- endmacro %}

{# The changes, of which one opens a version for each key. More do where the table has several current versions of it. #}
{% macro get_one_new_version_sql(changes, keys) -%}
select * from {{ changes }}
qualify dbt_change_type <> 'insert' or not {{ dbt.key_is_present(keys) }}
  or row_number() over (partition by dbt_change_type, {{ keys | join(', ') }} order by {{ dbt.snapshot_column_names().dbt_valid_from }} desc) = 1
{%- endmacro %}

{#
  For a project's own snapshot materialization: stages the changes and gives their table, which post_snapshot drops.
  New columns are added first, because the staging query reads every column from both sides.
#}
{% macro build_snapshot_staging_table(strategy, sql, target_relation) %}
  {% set stored = get_list_of_column_names(adapter.get_columns_in_relation(target_relation)) | map('lower') | list %}
  {% for column in adapter.get_column_schema_from_query(sql, flatten=false) if column.name | lower not in stored %}
    {% do create_columns(target_relation, [column]) %}
  {% endfor %}
  {% set staging = make_temp_relation(target_relation).incorporate(type='table') %}
  {% set changes = snapshot_staging_table(strategy, sql, target_relation) %}
  {% call statement('build_snapshot_staging_relation') %}{{ create_table_as(true, staging, changes) }}{% endcall %}
  {{ return(staging) }}
{% endmacro %}

{% macro post_snapshot(staging_relation) %}{% do adapter.dispatch('post_snapshot', 'dbt')(staging_relation) %}{% endmacro %}
{% macro default__post_snapshot(staging_relation) %}{% do drop_relation(staging_relation) %}{% endmacro %}

{# Warns if the times of versions and the time of the run, which closes deleted rows, are of different types. #}
{% macro check_time_data_types(sql) %}
  {% set updated_at = dbt.snapshot_column_names().dbt_updated_at %}
  {% set own, clock = adapter.get_column_schema_from_query('select ' ~ updated_at ~ ', ' ~ snapshot_get_time() ~ ' as dbt_clock from (\n' ~ sql ~ '\n) as versions') %}
  {% if own.dtype != clock.dtype %}
    {% do exceptions.warn('in the snapshot ' ~ model.name ~ ', updated_at is ' ~ own.dtype ~ ' but the time of a run is ' ~ clock.dtype ~ ': cast updated_at') %}
  {% endif %}
{% endmacro %}

{% macro snapshot_merge_sql(target, source, insert_cols) %}{{ adapter.dispatch('snapshot_merge_sql', 'dbt')(target, source, insert_cols) }}{% endmacro %}
{% macro default__snapshot_merge_sql(target, source, insert_cols) -%}
  {%- set meta = dbt.snapshot_column_names() -%}
update {{ target }} as DBT_INTERNAL_DEST
set {{ meta.dbt_valid_to }} = DBT_INTERNAL_SOURCE.{{ meta.dbt_valid_to }}
from {{ source }} as DBT_INTERNAL_SOURCE
where DBT_INTERNAL_SOURCE.{{ meta.dbt_scd_id }} = DBT_INTERNAL_DEST.{{ meta.dbt_scd_id }}
  and DBT_INTERNAL_SOURCE.dbt_change_type <> 'insert'
  and {{ dbt.snapshot_is_current('DBT_INTERNAL_DEST.' ~ meta.dbt_valid_to) }};
insert into {{ target }} ({{ insert_cols | join(', ') }})
select {{ insert_cols | join(', ') }} from {{ source }} where dbt_change_type = 'insert'
{%- endmacro %}

{# Where each key has one current version, the key finds it. Carrying every id through the comparison costs a sixth of a large load. #}
{% macro get_snapshot_merge_by_key_sql(target, source, insert_cols, unique_key) -%}
  {%- set valid_to, keys = dbt.snapshot_column_names().dbt_valid_to, dbt.unique_key_parts(unique_key) -%}
update {{ target }} set {{ valid_to }} = DBT_INTERNAL_SOURCE.purlin_ends_at
from (select {{ dbt.numbered_keys(keys) }}, {{ valid_to }} as purlin_ends_at from {{ source }} where dbt_change_type = 'update') as DBT_INTERNAL_SOURCE
where {{ dbt.is_a_new_key(keys) }} and {{ dbt.snapshot_is_current(valid_to) }};
{{ snapshot_merge_sql(target, source, insert_cols) }}
{%- endmacro %}

{# An expression for each column that can be cast to text. #}
{% macro snapshot_content(columns) %}{{ return(adapter.dispatch('snapshot_content', 'dbt')(columns)) }}{% endmacro %}
{% macro default__snapshot_content(columns) %}{{ return(columns | map(attribute='quoted') | list) }}{% endmacro %}

{% macro snapshot_is_current(valid_to) -%}
  ({{ valid_to }} is null{{ ' or ' ~ valid_to ~ ' = ' ~ config.get('dbt_valid_to_current') if config.get('dbt_valid_to_current') }})
{%- endmacro %}

{# The end of a current version, in the type of its start. #}
{% macro snapshot_open_end(start) %}coalesce(nullif({{ start }}, {{ start }}), {{ config.get('dbt_valid_to_current') or 'null' }}){% endmacro %}

{# A row with no key at all is known by its content, so it is neither added again nor replaced by another. #}
{% macro snapshot_keyless_content(keys, columns) -%}
  case when {{ dbt.key_is_present(keys) }} then '' else {{ dbt.snapshot_exact_hash(dbt.snapshot_content(columns)) }} end
{%- endmacro %}

{# An identity has a single part only where no source row lacks it. #}
{% macro snapshot_same_identity(parts, left, right) -%}
  {% for _ in parts %}{{ left }}.purlin_unique_key_{{ loop.index }} {{ '=' if parts | length == 1 else 'is not distinct from' }} {{ right }}.purlin_unique_key_{{ loop.index }}{{ ' and ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# The strategy's id, except where two keys could share it: it reads NULL as '' and joins parts with '|'. #}
{% macro snapshot_version_id(strategy, columns) -%}
  {%- set keys = dbt.unique_key_parts(strategy.unique_key) -%}
  case when not {{ dbt.key_is_present(keys) }} then {{ dbt.snapshot_exact_hash(dbt.snapshot_content(columns) + [strategy.updated_at]) }}
  {%- for key in keys if keys | length > 1 %}
    when coalesce(cast({{ key }} as varchar), '|') like '%|%' then {{ dbt.snapshot_exact_hash(keys + [strategy.updated_at]) }}
  {%- endfor %}
    else {{ strategy.scd_id }} end
{%- endmacro %}

{% macro snapshot_exact_hash(values) -%}
  md5({% for value in values %}coalesce(md5(cast({{ value }} as varchar)), '-'){{ ' || ' if not loop.last }}{% endfor %})
{%- endmacro %}
