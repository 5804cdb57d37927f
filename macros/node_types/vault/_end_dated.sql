{%- set terms, declared = vault_terms(), vault_declaration(node.from) %}
{%- set option = 'hashkey' if 'hashkey' in node else 'reference_keys' %}
{%- set keys = vault_quoted(node.from, vault_key_names(node.from, node[option]), option) %}
{%- set load_date = vault_time_column(node.from, purlin.settings.vault.columns.ldts, 'from') %}
{%- set apart = [vault_ghost_date_in(node.from, load_date)] if option == 'reference_keys' or 'reference_keys' in declared else [] %}
{%- set sets = 'hashdiff' not in declared or 'multi_active_keys' in declared or node[option] is not none -%}

select
    {%- for column in node.from.columns if column.quoted | lower not in (terms.ledts | lower, terms.is_current | lower) %}
    {{ column.quoted }},
    {%- endfor %}
    coalesce({{ dbt.dateadd('microsecond', -1, 'purlin_next') | trim }}, {{ terms.last }}) as {{ terms.ledts }},
    purlin_next is null as {{ terms.is_current }}
from (
{{ vault_spans(node.from, keys + apart, load_date, sets) }}
) as spans
