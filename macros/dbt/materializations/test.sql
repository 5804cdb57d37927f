{% macro get_test_sql(main_sql, fail_calc, warn_if, error_if, limit) -%}
  {{ adapter.dispatch('get_test_sql', 'dbt')(main_sql, fail_calc, warn_if, error_if, limit) }}
{%- endmacro %}
{% macro default__get_test_sql(main_sql, fail_calc, warn_if, error_if, limit) -%}
select {{ fail_calc }} as failures, {{ fail_calc }} {{ warn_if }} as should_warn, {{ fail_calc }} {{ error_if }} as should_error
from (
{{ main_sql }}
{{ 'limit ' ~ limit if limit is not none }}
) as dbt_internal_test
{%- endmacro %}

{% macro get_unit_test_sql(main_sql, expected_fixture_sql, expected_column_names) -%}
  {{ adapter.dispatch('get_unit_test_sql', 'dbt')(main_sql, expected_fixture_sql, expected_column_names) }}
{%- endmacro %}
{% macro default__get_unit_test_sql(main_sql, expected_fixture_sql, expected_column_names) -%}
{#- An expected query may read dbt_internal_unit_test_actual. -#}
with {% for side, rows in [('actual', main_sql), ('expected', expected_fixture_sql)] -%}
dbt_internal_unit_test_{{ side }} as (select {{ expected_column_names | join(', ') }}, '{{ side }}' as {{ adapter.quote('actual_or_expected') }} from (
{{ rows }}
) as {{ side }}_rows){{ ',' if loop.first }}
{% endfor -%}
select * from dbt_internal_unit_test_actual union all select * from dbt_internal_unit_test_expected
{%- endmacro %}
