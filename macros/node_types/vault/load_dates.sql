{# The statements with which a vault table keeps track of its batches. A batch is the rows of one load date.

   `load` is what vault_load_with gives, in which names are quoted:
     rows, extra_columns   the SELECT of all that the sources offer, and its columns beyond the table's
     key, natural_key      what identifies a row or a history; in a natural key, NULL matches NULL
     load_date, record_source, hashdiff, members, payload   the other columns, by role
     ghost_dates           the two load dates that are no deliveries
     ghost_date            an expression: the load date of a ghost, and NULL for any other row
     winner_first          ORDER BY terms that decide between rows of one key and load date
     refuses_ties          whether first_row fails for rows that they leave undecided, as changes always does
     key_origin            a SELECT of the business keys behind the hash key, for messages, or none
     formulas              for each column, a text that changes whenever the way it is computed does
   The runner adds `table` and its `columns`; `dates`, the ledger's table or none, and `contents_id`, the table's id in it;
   and `era` and `since`. An era lasts as long as the formulas do, and `since` has the era from which each column can be compared.
   `forget_after` is set when rows have been deleted from the table: the ledger's later load dates no longer count. #}

{% macro vault_noted_dates(load) -%}
(select * from {{ load.dates }} where contents_id = {{ adapter.quote_text(load.contents_id) }}
{%- if load.forget_after %} and load_date <= {{ vault_moment(load.forget_after) }}{% endif %})
{%- endmacro %}

{# A table of full deliveries has no ghosts, so one may be dated at the beginning of time. #}
{% macro vault_is_delivery(load, date) %}{{ date }} not in ({{ load.ghost_dates[1 if load.full_deliveries else 0:] | join(', ') }}){% endmacro %}

{# A ghost's natural key changes with its column's type, and that makes no new ghost. #}
{% macro vault_is_no_stored_ghost(load) -%}
({{ load.ghost_date }} is null or {{ load.load_date }} not in (select {{ load.load_date }} from {{ load.table }} where {{ load.ghost_date }} is not null))
{%- endmacro %}

{# It is never negative and fits the ledger's BIGINT, though one warehouse's hash has a sign and the other's has none. #}
{% macro vault_key_checksum(load) %}cast(abs({{ vault_checksum(load.key + load.members) }} % {{ vault_key_checksums() }}) as bigint){% endmacro %}
{% macro vault_key_checksums() %}{{ 2 ** 62 }}{% endmacro %}

{# Every load date that the table has been given, as far as anything remembers. #}
{% macro vault_loaded_dates(load) -%}
(select distinct {{ load.load_date }} as load_date from {{ load.table }} where {{ vault_is_delivery(load, load.load_date) }}
{%- if load.dates %}
union select load_date from {{ vault_noted_dates(load) }} as noted where {{ vault_is_delivery(load, 'load_date') }}
{%- endif %})
{%- endmacro %}

{# Joins summed-up batches to the notes that say they have been loaded just as they are. #}
{% macro vault_join_settled(load, batches) -%}
left join (select distinct load_date, row_count, checksum from {{ vault_noted_dates(load) }} as noted where settled and era = {{ load.era }}) as settled_dates
    on {{ vault_match(batches, 'settled_dates', ['load_date', 'row_count', 'checksum']) }}
{%- endmacro %}

{# The source's batches, and whether each can be skipped. It reads no hash, so a stage computes none. #}
{% macro get_vault_survey_sql(load, may_skip) -%}
select surveyed.load_date, {{ 'settled_dates.load_date is not null' if may_skip else 'false' }} as skipped
from (
    select {{ load.load_date }} as load_date, count(*) as row_count, cast(sum(purlin_checksum) as decimal(38, 0)) as checksum
    from (
{{ load.rows }}
    ) as offered
    group by 1
) as surveyed
{{ vault_join_settled(load, 'surveyed') if may_skip }}
{%- endmacro %}

{% macro get_vault_survey_totals_sql(load, survey) -%}
select count(*) - count(load_date), count(delivery), min(delivery), max(delivery)
from (select load_date, case when {{ vault_is_delivery(load, 'load_date') }} then load_date end as delivery from {{ survey }}) as surveyed
{%- endmacro %}

{% macro get_vault_pending_dates_sql(load, survey, most) -%}
select load_date from {{ survey }} where not skipped order by load_date limit {{ most }}
{%- endmacro %}

{# The rows of some load dates, or if `listed` is false, of all from the first on. Literals let the warehouse skip the others
   before it hashes them. A batch newer than any that was surveyed is a stage's clock that has been renewed meanwhile. #}
{% macro get_vault_batch_rows_sql(load, dates, listed, newest) -%}
select * from (
{{ load.rows }}
) as offered
where {{ load.load_date }} >= {{ vault_moment(dates[0]) }}
{%- if listed %}
    and ({{ load.load_date }} in ({% for date in dates %}{{ vault_moment(date) }}{{ ', ' if not loop.last }}{% endfor %})
    {%- if newest %} or {{ load.load_date }} > {{ vault_moment(newest) }}{% endif %})
{%- endif %}
{%- endmacro %}

{# What the ledger is to know of the batches that were read. With `keys`, that includes enough about their keys to tell
   later whether a batch that has changed has only grown. #}
{% macro get_vault_batches_sql(load, rows, keys) -%}
select load_date, sum(row_count) as row_count, cast(sum(checksum) as decimal(38, 0)) as checksum,
    count(key_hash) as key_count, cast(sum(key_hash) as decimal(38, 0)) as key_checksum, min(key_hash) as least_key, max(key_hash) as greatest_key
from (
    select {{ load.load_date }} as load_date, {{ vault_key_checksum(load) if keys else 'cast(null as bigint)' }} as key_hash,
        count(*) as row_count, sum(purlin_checksum) as checksum
    from {{ rows }} as incoming
    group by 1, 2
) as keyed
group by 1
{%- endmacro %}

{% macro get_vault_repeated_keys_sql(load, batches) %}select load_date from {{ batches }} where row_count > key_count limit 1{% endmacro %}

{# A load date that was read, and is no newer than one that was loaded before. #}
{% macro get_vault_overlap_sql(load, batches) -%}
select load_date from {{ batches }}
where {{ vault_is_delivery(load, 'load_date') }} and load_date <= (select max(load_date) from {{ vault_loaded_dates(load) }} as loaded)
limit 1
{%- endmacro %}

{# The load dates whose rows are not all among `rows`. A batch that has grown counts as whole if it still has every key
   that its notes name: its least, its greatest, and those that were left out of the table. #}
{% macro vault_gone_dates(load, rows, batches) -%}
{%- if load.dates -%}
{%- set keys = '(select distinct ' ~ load.load_date ~ ' as load_date, ' ~ vault_key_checksum(load) ~ ' as key_hash from ' ~ rows ~ ' as incoming)' -%}
(select loaded.load_date from {{ vault_loaded_dates(load) }} as loaded
left join {{ batches }} as batches on batches.load_date = loaded.load_date
where batches.load_date is null
union
select noted.load_date from {{ vault_noted_dates(load) }} as noted
join {{ batches }} as batches on batches.load_date = noted.load_date
left join {{ keys }} as low on low.load_date = noted.load_date and low.key_hash = noted.least_key
left join {{ keys }} as high on high.load_date = noted.load_date and high.key_hash = noted.greatest_key
where batches.key_checksum <> noted.key_checksum and (batches.key_count <= noted.key_count or low.key_hash is null or high.key_hash is null))
{%- else -%}
{{ vault_loaded_dates(load) }}
{%- endif %}
{%- endmacro %}

{% macro get_vault_newest_stored_sql(load) -%}
select coalesce(max({{ load.load_date }}), {{ load.ghost_dates[0] }}) from {{ load.table }} where {{ vault_is_delivery(load, load.load_date) }}
{%- endmacro %}

{# For a table whose rows somebody else has changed: no batch may be skipped until it has been loaded again. #}
{% macro get_vault_distrust_sql(load) -%}
{%- if load.forget_after -%}
delete from {{ load.dates }} where contents_id = {{ adapter.quote_text(load.contents_id) }} and load_date > {{ vault_moment(load.forget_after) }};
{% endif -%}
update {{ load.dates }} set settled = false where contents_id = {{ adapter.quote_text(load.contents_id) }} and settled
{%- endmacro %}

{# Only a batch's last form may be skipped. After a late change, so may no later batch that could not be looked at again. #}
{% macro get_vault_unsettle_sql(load, batches, late_date) -%}
update {{ load.dates }} set settled = false
where contents_id = {{ adapter.quote_text(load.contents_id) }} and settled and (
    load_date in (select batches.load_date from {{ batches }} as batches {{ vault_join_settled(load, 'batches') }} where settled_dates.load_date is null)
    {%- if late_date %}
    or load_date > {{ vault_moment(late_date) }} and load_date not in (select load_date from {{ batches }})
    {%- endif %}
)
{%- endmacro %}

{% macro get_vault_note_batches_sql(load, batches) -%}
{%- set sums = ['load_date', 'row_count', 'checksum', 'key_count', 'key_checksum', 'least_key', 'greatest_key'] -%}
insert into {{ load.dates }} (contents_id, era, settled, {{ sums | join(', ') }})
select {{ adapter.quote_text(load.contents_id) }}, {{ load.era }}, true, batches.{{ sums | join(', batches.') }}
from {{ batches }} as batches
{{ vault_join_settled(load, 'batches') }}
where settled_dates.load_date is null
{%- endmacro %}

{# Gives a row unless all that was read is among the `added` rows. Those of full deliveries include disappearances. #}
{% macro get_vault_any_left_out_sql(load, batches, added) -%}
select keys_read from (select sum(key_count) as keys_read from {{ batches }}) as totals where keys_read > {{ 0 if load.full_deliveries else added }}
{%- endmacro %}

{# One more note of a batch for each key that was left out as unchanged, since the table cannot say that the batch had it.
   Where there are more than `most`, about that many are noted: those whose checksums are lowest, which is a fair sample. #}
{% macro get_vault_note_left_out_sql(load, rows, batches, most) -%}
{%- set date = load.load_date -%}
insert into {{ load.dates }} (contents_id, era, settled, load_date, key_count, key_checksum, least_key, greatest_key)
with unnoted as (
    select batches.* from {{ batches }} as batches {{ vault_join_settled(load, 'batches') }} where settled_dates.load_date is null
), stored as (
    select {{ date }} as load_date, {{ vault_key_checksum(load) }} as key_hash from {{ load.table }} where {{ date }} in (select load_date from unnoted)
), sized as (
    select unnoted.load_date, {{ most }} / cast(greatest(unnoted.key_count - coalesce(counted.stored_count, 0), {{ most }}) as double) * {{ vault_key_checksums() }} as highest
    from unnoted
    left join (select load_date, count(*) as stored_count from stored group by 1) as counted on counted.load_date = unnoted.load_date
), left_out as (
    select offered.load_date, offered.key_hash
    from (select {{ date }} as load_date, {{ vault_key_checksum(load) }} as key_hash from {{ rows }} as incoming) as offered
    join sized on sized.load_date = offered.load_date and offered.key_hash <= sized.highest
    except select load_date, key_hash from stored
)
select {{ adapter.quote_text(load.contents_id) }}, {{ load.era }}, false, unnoted.load_date, unnoted.key_count, unnoted.key_checksum, left_out.key_hash, left_out.key_hash
from unnoted
join left_out on left_out.load_date = unnoted.load_date
{%- endmacro %}
