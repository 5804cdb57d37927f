{# The way of loading first_row: each key's earliest row, unless the table has the key. load_dates.sql describes `load`. #}

{% macro get_vault_first_rows_sql(load, rows, repeated) -%}
{%- set others = load.columns | reject('in', load.key + [load.load_date]) | list -%}
select incoming.*
from (
    select *, {{ vault_ghost_apart(load) }} as purlin_ghost from {{ rows }} as offered
    {%- if repeated %}
    qualify row_number() over (
        partition by {{ load.key | join(', ') }}{{ ', ' ~ vault_ghost_apart(load) if load.natural_key }}
        order by {{ ([load.load_date] + ([] if load.refuses_ties else ['purlin_source'] + others)) | join(' nulls last, ') }} nulls last
    ) = 1
    {%- endif %}
) as incoming
left join (select *, {{ vault_ghost_apart(load) }} as purlin_ghost from {{ load.table }}) as stored
    on {{ vault_match('incoming', 'stored', load.key + (['purlin_ghost'] if load.natural_key else []), load.natural_key) }}
where stored.{{ load.load_date }} is null
{%- endmacro %}

{# A natural key may have the value of a ghost's, and is still another key. This tells them apart. #}
{% macro vault_ghost_apart(load) %}case when {{ load.load_date }} in ({{ load.ghost_dates | join(', ') }}) then {{ load.load_date }} end{% endmacro %}
