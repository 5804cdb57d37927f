-- Snowflake's functions that DuckDB lacks, for when no translator is at hand.
create macro iff(condition, yes, no) as case when condition then yes else no end;
create macro boolor_agg(value) as bool_or(value);
create macro to_varchar(value) as value::varchar;
create macro to_date(value) as value::date, (value, format) as value::date;
create macro to_timestamp_ntz(value) as value::timestamp;
create macro to_timestamp_tz(value) as value::timestamptz;
create macro convert_timezone(zone, moment) as moment::timestamptz;
create macro dateadd(part, n, moment) as moment::timestamp + (n || ' ' || part)::interval;
create macro sha2(text, bits) as sha256(text);
create macro to_binary(text, format) as unhex(text);
create macro hex_encode(value) as hex(value);
create macro parse_json(text) as text::json;

-- Wraps the argument of TRY_CAST, which Snowflake takes only if it is text.
create macro try_cast_takes_only_text(value) as ltrim(value, '');

-- Wraps HASH, which on Snowflake gives a signed number.
create macro as_signed(value) as (value::hugeint - 9223372036854775808)::bigint;
