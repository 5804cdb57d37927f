{# The way of loading changes: each row that differs from the one before it in its key's history. load_dates.sql describes `load`. #}

{% macro vault_version_key(load) %}{{ (load.key + load.members + [load.load_date]) | join(', ') }}{% endmacro %}

{# The rows that win their ties, identical ones once. #}
{% macro get_vault_winners_sql(load, rows) -%}
select distinct {{ load.columns | join(', ') }}
from (
    select * from {{ rows }} as incoming
    {%- if load.winner_first %}
    qualify rank() over (partition by {{ vault_version_key(load) }} order by {{ load.winner_first | join(', ') }}) = 1
    {%- endif %}
) as winners
{%- endmacro %}

{% macro get_vault_tie_sql(load, rows) -%}
select {{ vault_version_key(load) }} from {{ rows }} as incoming group by {{ vault_version_key(load) }} having count(*) > 1 limit 1
{%- endmacro %}

{% macro get_vault_business_keys_sql(load, hash) -%}
{{ load.key_origin }} where {{ load.key[0] }} = {{ vault_stored_hash(load.hashing, adapter.quote_text(hash if hash is string else hash.hex())) }} limit 1
{%- endmacro %}

{# Rows with purlin_era, the era in which their load date was first loaded. #}
{% macro vault_with_eras(load, rows) -%}
{%- if load.era == 1 -%}
(select *, 1 as purlin_era from {{ rows }} as incoming)
{%- else -%}
(select incoming.*, coalesce(eras.era, {{ load.era }}) as purlin_era from {{ rows }} as incoming
left join (select load_date, min(era) as era from {{ vault_noted_dates(load) }} as noted group by 1) as eras on eras.load_date = incoming.{{ load.load_date }})
{%- endif %}
{%- endmacro %}

{# A row for whose key and load date something else is stored. A column counts only if the batch was loaded with it.
   A set that lacks one of its stored members is something else too. #}
{% macro get_vault_rewrite_sql(load, rows) -%}
{%- set compared = [load.hashdiff] if load.full_deliveries else load.members + load.payload + [load.record_source] + ([] if load.members else [load.hashdiff]) -%}
{%- set version = 'incoming.' ~ (load.key + load.members + [load.load_date]) | join(', incoming.') -%}
{%- set sized = '(select *, count(*) over (partition by ' ~ (load.key + [load.load_date]) | join(', ') ~ ') as purlin_set_size from ' ~ rows ~ ' as members)' -%}
select {{ version }}
from {{ vault_with_eras(load, sized if load.members else rows) }} as incoming
join {{ load.table }} as stored on {{ vault_match('incoming', 'stored', load.key, load.natural_key) }} and incoming.{{ load.load_date }} = stored.{{ load.load_date }}
where {{ vault_is_delivery(load, 'incoming.' ~ load.load_date) }}
group by {{ version }}
having max(case when true
    {%- for column in compared %}
    and (incoming.purlin_era < {{ load.since[column] }} or {{ vault_match('incoming', 'stored', [column], true) }})
    {%- endfor %}
    then 1 else 0 end) = 0
    {%- if load.members %}
    or count(distinct {{ vault_checksum(['stored.' ~ load.members | join(', stored.')]) }}) > max(incoming.purlin_set_size)
    {%- endif %}
limit 1
{%- endmacro %}

{# A set that has none of the members with which its batch had it before, when it was left out as unchanged.
   That is the second half of a set, and storing it alone would end the first half's members. #}
{% macro get_vault_split_set_sql(load, rows, batches) -%}
{%- set date = load.load_date -%}
{%- set version = 'incoming.' ~ (load.key + [date]) | join(', incoming.') -%}
select {{ version }}
from (select * from {{ rows }} as offered where {{ date }} in (select load_date from {{ vault_gone_dates(load, rows, batches) }} as gone)) as incoming
join (select *, {{ vault_key_checksum(load) }} as purlin_key_hash from {{ load.table }}) as stored
    on {{ vault_match('incoming', 'stored', load.key) }} and stored.{{ date }} < incoming.{{ date }}
join {{ vault_noted_dates(load) }} as noted on noted.load_date = incoming.{{ date }} and noted.least_key = stored.purlin_key_hash
group by {{ version }}
having max(case when {{ vault_match('incoming', 'stored', load.members, true) }} then 1 else 0 end) = 0
limit 1
{%- endmacro %}

{# What tells two versions of a key apart, as it was in an era. The stored hashdiff does, unless it has been computed
   differently since, or is that of a set, whose formula differs from tool to tool. #}
{% macro vault_state(load, era) %}
  {% if not load.members and era >= load.since[load.hashdiff] %}{{ return(load.hashdiff) }}{% endif %}
  {% set payload = [] %}
  {% for column in load.payload if load.since[column] <= era %}{% do payload.append({'quoted': column, 'data_type': load.types[column]}) %}{% endfor %}
  {% set hash = vault_hash(load.hashing, 'hashdiff', payload) if payload else "''" %}
  {% if not load.members %}{{ return(hash) }}{% endif %}
  {{ return('sum(' ~ vault_checksum(load.members + [hash]) ~ ') over (partition by ' ~ load.key | join(', ') ~ ', ' ~ load.load_date ~ ')') }}
{% endmacro %}

{# Incoming rows among the stored rows of their keys. purlin_changes is 1 for those that start a version that is not stored. #}
{% macro vault_timeline(load, rows, era) -%}
{%- set key, date, state = load.key | join(', '), load.load_date, vault_state(load, era) -%}
{%- set in_order = 'over (' ~ vault_timeline_order(load) ~ ')' -%}
{%- set timeline -%}
select *, case
    when purlin_stored = 0 and lag({{ date }}) {{ in_order }} is null then 1
    when purlin_stored = 0 and lag({{ date }}) {{ in_order }} < {{ date }} and lag(purlin_state) {{ in_order }} is distinct from purlin_state then 1
    else 0
end as {{ 'purlin_starts' if load.members else 'purlin_changes' }}
from (
    select {{ load.columns | join(', ') }}, {{ state }} as purlin_state, 0 as purlin_stored
    from {{ rows }} as incoming
    union all
    select {% for column in load.columns %}{{ column if column in load.key + [date] else 'null' }}, {% endfor %}{{ state }}, 1
    from (
        select stored.* from {{ load.table }} as stored
        join (select distinct {{ key }} from {{ rows }} as incoming) as touched on {{ vault_match('touched', 'stored', load.key, load.natural_key) }}
    ) as history
) as merged
{%- endset -%}
{%- if load.members -%}
(select *, max(purlin_starts) over (partition by {{ key }}, {{ date }}) as purlin_changes from ({{ timeline }}) as members)
{%- else -%}
({{ timeline }})
{%- endif %}
{%- endmacro %}

{% macro vault_timeline_order(load) %}partition by {{ load.key | join(', ') }} order by {{ load.load_date }}, purlin_stored desc{% endmacro %}

{% macro get_vault_changes_sql(load, rows) -%}
select * from {{ vault_timeline(load, rows, load.era) }} as timeline where purlin_changes = 1{{ ' and ' ~ vault_is_no_stored_ghost(load) if load.natural_key }}
{%- endmacro %}

{# The rows without those of an earlier era's batches that were no change by that era's columns. One that follows a late
   row of a later era stays, since that row has the later columns to compare with. #}
{% macro get_vault_not_loaded_in_era_sql(load, rows, era) -%}
{%- set date, in_order = load.load_date, 'over (' ~ vault_timeline_order(load) ~ ')' -%}
select {{ load.columns | join(', ') }}
from (
    select *, case when lag({{ date }}) {{ in_order }} < {{ date }} and lag(purlin_stored) {{ in_order }} = 0 then lag(purlin_era) {{ in_order }} end as purlin_era_before
    from {{ vault_with_eras(load, vault_timeline(load, rows, era)) }} as timeline
) as followed
where purlin_stored = 0
qualify purlin_changes = 1 or purlin_era <> {{ era }} or max(purlin_era_before) over (partition by {{ load.key | join(', ') }}, {{ date }}) > {{ era }}
{%- endmacro %}

{# The first load date at which one of the changes goes in before a batch that has been loaded. #}
{% macro get_vault_first_late_change_sql(load, changes) -%}
select {{ load.load_date }} from {{ changes }} as incoming
where {{ vault_is_delivery(load, load.load_date) }} and {{ load.load_date }} < (select max(load_date) from {{ vault_loaded_dates(load) }} as loaded)
order by 1 limit 1
{%- endmacro %}

{# A row that differs from what was known of its key, while a batch that might have undone that is gone: the batch's
   load date, and then the row's key and load date. Without a ledger, any later date may have been such a batch. #}
{% macro get_vault_unplaceable_sql(load, rows, offered, batches) -%}
{%- set key, date = load.key | join(', '), load.load_date -%}
select gone.load_date, late.{{ (load.key + [date]) | join(', late.') }}
from (
    select *, max(case when purlin_stored = 1 then purlin_state end) over (partition by {{ key }}, purlin_stored_so_far) as purlin_known
    from (
        select *, lead({{ date }}) over ({{ vault_timeline_order(load) }}) as purlin_next,
            sum(purlin_stored) over ({{ vault_timeline_order(load) }}) as purlin_stored_so_far
        from {{ vault_timeline(load, rows, load.era) }} as timeline
    ) as counted
) as late
join {{ vault_gone_dates(load, offered, batches) }} as gone on gone.load_date > late.{{ date }}
    {%- if load.dates %} and (late.purlin_next is null or gone.load_date < late.purlin_next){% endif %}
where late.purlin_stored = 0 and late.purlin_state <> late.purlin_known and {{ vault_is_delivery(load, 'late.' ~ date) }}
order by late.{{ date }}, gone.load_date limit 1
{%- endmacro %}

{# Full deliveries, with an inactive row wherever a key is missing from the batch after one that had it.
   What is stored says which keys a loaded batch had, so that the batch itself may be gone. #}
{% macro get_vault_disappearances_sql(load, rows) -%}
{%- set key, date, source, active = load.key[0], load.load_date, load.record_source, load.hashdiff -%}
with deliveries as (
    select load_date, loaded, lead(load_date) over (order by load_date) as next_date,
        lead(loaded) over (order by load_date) as next_loaded, lead(record_source) over (order by load_date) as next_source
    from (
        select load_date, max(loaded) as loaded, min(record_source) as record_source
        from (
            select {{ date }} as load_date, 0 as loaded, {{ source }} as record_source from {{ rows }} as incoming
            union all select load_date, 1, null from {{ vault_loaded_dates(load) }} as loaded_dates
        ) as all_dates
        group by 1
    ) as each_date
), stored_active as (
    select * from ({{ vault_spans(load.table, load.key, date) }}) as spans where {{ active }}
), awaited as (
    select present.{{ key }}, deliveries.next_date, coalesce(deliveries.next_source, present.{{ source }}) as next_source, deliveries.next_loaded
    from {{ rows }} as present
    join deliveries on deliveries.load_date = present.{{ date }} and deliveries.next_date is not null
    union
    select stored_active.{{ key }}, deliveries.next_date, deliveries.next_source, deliveries.next_loaded
    from stored_active
    join (select * from deliveries where loaded = 1 and next_loaded = 0) as deliveries on {{ vault_span_holds('stored_active', date, 'deliveries.load_date') }}
)
select {{ key }}, {{ date }}, {{ source }}, {{ active }} from {{ rows }} as incoming
union all
select awaited.{{ key }}, awaited.next_date, awaited.next_source, false
from awaited
left join {{ rows }} as present on present.{{ key }} = awaited.{{ key }} and present.{{ date }} = awaited.next_date
left join stored_active on stored_active.{{ key }} = awaited.{{ key }} and awaited.next_loaded = 1 and {{ vault_span_holds('stored_active', date, 'awaited.next_date') }}
where present.{{ key }} is null and stored_active.{{ key }} is null
{%- endmacro %}
