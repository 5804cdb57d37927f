{# The way of loading first_row: each key's earliest row, unless the table has the key. load_dates.sql describes `load`. #}

{# By natural key, a ghost is told by its load date alone: a real key may have a ghost's value, and sources of different
   types give their ghosts different ones. #}
{% macro get_vault_first_rows_sql(load, rows, repeated) -%}
{%- set others = load.columns | reject('in', load.key + [load.load_date]) | list -%}
{%- set identity = ['purlin_ghost'] if load.natural_key else [] -%}
{%- for column in load.key %}{% do identity.append('case when purlin_ghost is null then ' ~ column ~ ' end' if load.natural_key else column) %}{% endfor -%}
select incoming.*
from (
    select * from (select *, {{ load.ghost_date }} as purlin_ghost from {{ rows }} as offered) as marked
    {%- if load.natural_key %}
    where {{ vault_is_no_stored_ghost(load) }}
    {%- endif %}
    {%- if repeated %}
    qualify row_number() over (
        partition by {{ identity | join(', ') }}
        order by {{ ([load.load_date] + ([] if load.refuses_ties else ['purlin_source'] + others)) | join(' nulls last, ') }} nulls last
    ) = 1
    {%- endif %}
) as incoming
left join (select *, {{ load.ghost_date }} as purlin_ghost from {{ load.table }}) as stored
    on {{ vault_match('incoming', 'stored', load.key + (['purlin_ghost'] if load.natural_key else []), load.natural_key) }}
where stored.{{ load.load_date }} is null
{%- endmacro %}
