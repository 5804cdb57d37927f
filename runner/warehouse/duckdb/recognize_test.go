package duckdb

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"purlin/compiler/py"
	"purlin/runner/warehouse"
)

// expectRows compares a query's rows, each written as its cells with spaces between, and commas between rows.
func expectRows(t *testing.T, c warehouse.Conn, query, want string) {
	t.Helper()
	result, err := c.Query(t.Context(), "select coalesce(columns(*)::varchar, '-') from ("+query+")", -1)
	if err != nil {
		t.Errorf("%s: %v", query, err)
		return
	}
	rows := make([]string, len(result.Rows))
	for i, row := range result.Rows {
		for _, cell := range row {
			rows[i] = strings.TrimSpace(rows[i] + " " + py.Str(cell))
		}
	}
	if got, want := strings.Join(rows, ", "), strings.Join(strings.Fields(want), " "); got != want {
		t.Errorf("%s:\n got %s\nwant %s", query, got, want)
	}
}

// The prices and the answers are the figures in Snowflake's reference page for MATCH_RECOGNIZE.
func TestMatchesAsSnowflakeDocuments(t *testing.T) {
	c := inMemory(t)
	exec(t, c, `create table stock as select company, unnest(range(1, 11)) as day, unnest(prices) as price
		from (values ('ABCD', [50, 36, 39, 42, 30, 47, 71, 80, 75, 63]), ('XYZ', [89, 24, 37, 63, 65, 56, 50, 54, 30, 32])) t(company, prices)`)
	const stock = " from stock match_recognize (partition by company order by day "
	const high = "define high as price > avg(price) over (rows between unbounded preceding and unbounded following))"

	expectRows(t, c, "select *"+stock+`measures match_number() as n, first(day) as since, last(day) as until, count(*) as days, count(down.*) as downs, count(up.*) as ups
		one row per match after match skip to last up pattern (top down+ up+) define down as price < lag(price), up as price > lag(price))`,
		"ABCD 1 1 4 4 1 2, ABCD 2 4 8 5 1 3, XYZ 1 1 5 5 1 3, XYZ 2 5 8 4 2 1, XYZ 3 8 10 3 1 1")
	expectRows(t, c, `select day, n, place, price, symbol from (from stock where company = 'ABCD') match_recognize (order by day
		measures match_number() as n, match_sequence_number() as place, classifier() as symbol
		all rows per match pattern (any_row up+) define any_row as true, up as price > lag(price))`,
		"2 1 1 36 ANY_ROW, 3 1 2 39 UP, 4 1 3 42 UP, 5 2 1 30 ANY_ROW, 6 2 2 47 UP, 7 2 3 71 UP, 8 2 4 80 UP")
	expectRows(t, c, "select *"+stock+"measures match_number() as n all rows per match omit empty matches pattern (high*) "+high,
		"ABCD 7 71 7, ABCD 8 80 7, ABCD 9 75 7, ABCD 10 63 7, XYZ 1 89 1, XYZ 4 63 4, XYZ 5 65 4, XYZ 6 56 4, XYZ 8 54 6")
	expectRows(t, c, "select n, symbol"+stock+"measures match_number() as n, classifier() as symbol all rows per match with unmatched rows pattern (high+) "+high,
		`- -, - -, - -, - -, - -, - -, 1 HIGH, 1 HIGH, 1 HIGH, 1 HIGH, 1 HIGH, - -, - -, 2 HIGH, 2 HIGH, 2 HIGH, - -, 3 HIGH, - -, - -`)
	expectRows(t, c, "select day, price, a, b"+stock+`measures final first(low.price) as a, final last(low.price) as b
		all rows per match after match skip past last row pattern (low low) define low as price < 45.00) where company = 'ABCD'`,
		"2 36 36 39, 3 39 36 39, 4 42 42 30, 5 30 42 30")
}

// series makes the table s, whose v is 3, 5, 9, NULL, 2, 4 for t from 1 to 6.
func series(t *testing.T) warehouse.Conn {
	c := inMemory(t)
	exec(t, c, "create table s as from (values (6, 4), (1, 3), (3, 9), (2, 5), (5, 2), (4, null)) s(t, v)")
	return c
}

func TestMatchMeasures(t *testing.T) {
	c := series(t)
	const rises = " pattern (low up+) define up as v > lag(v)"
	for clause, want := range map[string]string{
		"v as a, low.v as b, up.v as c, first(up.v) as d, sum(up.v * t) as e, last(v) - first(v) as f" + rises:              "9 3 9 5 37 6, 4 2 4 4 24 2",
		"classifier() as a, match_sequence_number() as b, prev(v) as c, next(v) as d, lag(v, 2, -1) as e" + rises:           "UP 3 5 - 3, UP 2 2 - -1",
		"listagg(classifier(), '>') as a, listagg(v, '') within group (order by v desc) as b, sum(v - lag(v)) as c" + rises: "LOW>UP>UP 953 6, LOW>UP 42 2",
		"count(distinct v % 2) as a, count(*) filter (where v > 3) as b, median(v) as c, nth_value(v, 3) as d" + rises:      "1 2 5.0 9, 1 1 3.0 -",
		"max(v) - (select max(v) from s) as a, 'sum(v), pattern (x)' as b /* first(v) */" + rises:                           "0 sum(v), pattern (x), -5 sum(v), pattern (x)",
		"first(v) as a, first(v) ignore nulls as b, count(v) as c pattern (x y) define x as t = 4":                          "- 2 1",
		"match_number() as a, count(*) as b, v as c, classifier() as d pattern (big*) define big as v > 4":                  "1 0 - -, 2 2 9 BIG, 3 0 - -, 4 0 - -, 5 0 - -",

		"sum(v) as a, final sum(v) as b, running count(up.*) as c, up.v as d, final up.v as e all rows per match" + rises: "1 3 3 17 0 - 9, 2 5 8 17 1 5 9, 3 9 17 17 2 9 9, 5 2 2 6 0 - 4, 6 4 6 6 1 4 4",
		"lag(v) as a, lead(v) as b, final prev(v) as c, rank() as d, list(v) as e all rows per match" + rises:             "1 3 - 5 5 1 [3], 2 5 3 9 5 2 [3, 5], 3 9 5 - 5 3 [3, 5, 9], 5 2 - 4 2 1 [2], 6 4 2 - 2 2 [2, 4]",
		"count(*) as a, first(t) as b all rows per match pattern ({- x -} y {- z -})":                                     "2 5 2 1, 5 2 2 4",
		"match_number() as a, count(*) as b, first(t) as c all rows per match pattern (big*) define big as v > 4":         "1 3 1 0 -, 2 5 2 1 2, 3 9 2 2 2, 4 - 3 0 -, 5 2 4 0 -, 6 4 5 0 -",

		"match_number() as a, 7 as b all rows per match with unmatched rows after match skip to next row" + rises: "1 3 1 7, 2 5 1 7, 3 9 1 7, 2 5 2 7, 3 9 2 7, 4 - - -, 5 2 3 7, 6 4 3 7",
	} {
		expectRows(t, c, "from s match_recognize (order by t measures "+clause+")", want)
	}
}

func TestMatchConditions(t *testing.T) {
	c := series(t)
	for condition, want := range map[string]string{
		"v < lead(v)":                  "1 2, 5 5",
		"v > lag(v, 2, 0)":             "1 3",
		"v < lag(v) ignore nulls":      "5 5",
		"last(v) in (select t from s)": "1 2, 5 6",
		"row_number() over () % 3 > 0": "1 2, 4 5",
		"v = max(v) over (rows between 1 preceding and 1 following)": "3 3, 6 6",
		"v - first_value(v) <= 2":                                    "1 2, 3 3, 5 6",
		"v > geomean(v) over ()":                                     "2 3",
		"count(*) <= 4":                                              "1 4, 5 6",
		"sum(v) over (rows between unbounded preceding and current row) < 12": "1 2, 3 5, 6 6",
		"sum(abs(v - lag(v))) < (select 5)":                                   "2 2, 3 5, 6 6",
	} {
		expectRows(t, c, "from s match_recognize (order by t measures first(t) as a, last(t) as b pattern (x+) define x as "+condition+")", want)
	}
	// This divides by zero in the first row of a match, where it is never asked.
	exec(t, c, "set error_on_division_by_zero = true")
	expectRows(t, c, `from s match_recognize (order by t measures first(t) as a, last(t) as b pattern (x steep+)
		define steep as (v - first_value(v)) // (t - first_value(t)) >= 2)`, "1 3, 5 6")
}

// Sums of integers and decimals are differences of totals. Those of floats, which would lose digits so, are not.
func TestMatchSumsAgreeAcrossTypes(t *testing.T) {
	c := inMemory(t)
	exec(t, c, "create table n as select range % 3 as k, range as t, nullif(hash(range) % 4, 0)::int * 7 - 12 as v from range(3000)")
	matches := func(condition string) string {
		return "from n match_recognize (partition by k order by t measures first(t) as t, count(*) as n pattern (x+) define x as " + condition + ")"
	}
	for exact, floating := range map[string]string{
		"sum(v) < 20":                                      "sum(v::double) < 20",
		"coalesce(sum(v * 0.5) < 10, true)":                "coalesce(sum(v / 2) < 10, true)",
		"sum(v - lag(v)) filter (where t % 2 = 0) is null": "sum(v::double - lag(v)) filter (where t % 2 = 0) is null",
		"count(v) < 5 and count(*) filter (v > 0) < 3":     "coalesce(sum(v::double / v), 0) < 5 and sum(coalesce(v > 0, false)::double) < 3",
		"sum(distinct v) < 5":                              "sum(distinct v::double) < 5",
	} {
		expectRows(t, c, fmt.Sprintf("with a as (%s), b as (%s) select (select count(*) > 50 from a), (select list(a order by t) from a)::text = (select list(b order by t) from b)::text",
			matches(exact), matches(floating)), "true true")
	}
	expectRows(t, c, `from (values (1, 1e30), (2, 1e0), (3, 1e0), (4, 1e0)) f(t, v)
		match_recognize (order by t measures first(t) as a, last(t) as b pattern (x+) define x as sum(v) between 1 and 2)`, "2 3, 4 4")
}

func TestMatchPartitionsAndOrder(t *testing.T) {
	c := inMemory(t)
	exec(t, c, `create table p (rowid int, "Name" varchar collate nocase, pattern int, measures struct(v int));
		insert into p values (1, 'a', 1, {v: 1}), (2, 'A', null, {v: 2}), (3, null, 2, {v: 3}), (4, null, 1, {v: 4}), (5, 'b', 1, {v: 5})`)
	expectRows(t, c, `select lower(name), ids from p x match_recognize (partition by x.name order by pattern desc nulls first
		measures list(rowid) as ids pattern (a b*) define b as measures.v != lag(measures.v))`, "a [2, 1], b [5], - [3, 4]")
	expectRows(t, c, `from p match_recognize (partition by rowid % 2, true order by -rowid measures list(rowid) ids pattern (^ a+) define a as lead(rowid) > 0)`,
		"0 true [4], 1 true [5, 3]")
	expectRows(t, c, `from p match_recognize (measures count(*) as n pattern (a+))`, "5")
	expectRows(t, c, `from (from p limit 0) match_recognize (measures count(*) as n pattern (a*))`, "")
}

func TestMatchesKeepEveryTypeExact(t *testing.T) {
	c := inMemory(t)
	exec(t, c, "create table every as select row_number() over () as place, * from test_all_types()")
	columns, err := c.Describe(t.Context(), "select * exclude (place, empty_struct) from every")
	if err != nil {
		t.Fatal(err)
	}
	for _, column := range columns {
		source := fmt.Sprintf("(select place, %s as v from every)", quoteName(column.Name))
		expectRows(t, c, fmt.Sprintf(`select a is not distinct from any_value(v) filter (place = 1), b is not distinct from any_value(v) filter (place = 2),
				c is null, typeof(a) = typeof(any_value(v))
			from %s match_recognize (order by place measures first(v) as a, y.v as b, last(v) as c pattern (x y z)
				define y as v is distinct from lag(v), z as v is distinct from first_value(v)), %[1]s group by a, b, c`, source), "true true true true")
	}
}

func TestMatchesInAnyPlaceOfAStatement(t *testing.T) {
	c := series(t)
	const pairs = " match_recognize (order by t measures first(t) as t, sum(v) as v pattern (a a))"
	expectRows(t, c, "from (from s"+pairs+")"+pairs, "1 17")
	expectRows(t, c, "select m.v, s.v from s join main.s"+pairs+" m using (t) order by t", "8 3, 9 9, 6 2")
	expectRows(t, c, "with a as (from s where t > 2), b as (with c as (from a) from c"+pairs+"), d as (select 1) from b", "3 9, 5 6")
	exec(t, c, "begin; create table found as from s"+pairs+"; insert into found from s"+pairs+"; commit")
	expectRows(t, c, "select count(*), (select count(*) from duckdb_tables() where temporary) from found", "6 0")
	expectRows(t, c, "select 'match_recognize (pattern (a))' as match_recognize", "match_recognize (pattern (a))")
}

func TestDescribingMatchesReadsNoRow(t *testing.T) {
	columns, err := series(t).Describe(t.Context(), `from (select *, error('read') ::int as e from s) match_recognize (partition by e order by t
		measures classifier() as "Symbol", first(v)::decimal(5, 1) as v, match_number() as n pattern (a) define a as count(*) < 2)`)
	var got []string
	for _, column := range columns {
		got = append(got, column.Name+" "+column.Type)
	}
	if want := "e INTEGER, Symbol VARCHAR, v DECIMAL(5,1), n BIGINT"; err != nil || strings.Join(got, ", ") != want {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
}

// The rows fill several pages and batches, whose borders fall inside partitions and matches.
func TestMatchesAcrossPages(t *testing.T) {
	c := inMemory(t)
	exec(t, c, `set preserve_insertion_order = false; begin;
		create table big as select range // 400000 as k, range as t, range % 7 as v from range(1100000) order by hash(range)`)
	expectRows(t, c, `select count(*), sum(n), count(*) filter (n = 7 and total = 21 and since % 7 = 0) from big match_recognize (partition by k order by t
		measures count(*) as n, sum(v) as total, first(t) as since pattern (a+ b) define a as v < lead(v), b as v > lag(v))`, "157144 1099999 157140")
	expectRows(t, c, `select count(*), max(total) from (from big where t < 30000) match_recognize (order by t
		measures sum(v) as total pattern (a+) define a as sum(v) <= 2100)`, "43 2100")
}

func TestMatchMistakes(t *testing.T) {
	c := series(t)
	exec(t, c, "set error_on_division_by_zero = true")
	for _, test := range []struct{ measure, rest, want string }{
		{"\nsum(nope) as a", "pattern (x)", `2: Binder Error: Referenced column "nope"`},
		{"1 as a", "pattern (x) define\nx as v >\nnope", `3: Binder Error: Referenced column "nope"`},
		{"1 as a", "pattern (x) define\nx as v > lag(nope, 2)", `2: Binder Error: Referenced column "nope"`},
		{"1 as a", "pattern (x) define\nx as 1 // (v - first_value(v)) > 0", "Division by zero"},
		{"1 as a", "\npattern (x | )", "2: the pattern ends too soon"},
		{"1 as a", "pattern (x) define\ny as true", "2: y is not in the pattern"},
		{"1 as a", "pattern (x) define x as true, X as true", "defined twice"},
		{"1 as a", "pattern (x y) define y as v > x.v", "a condition cannot read x.v"},
		{"1 as a", "pattern (x) define x as v > prev(v)", "use lag"},
		{"1 as a", "pattern (x) define x as sum(max(v)) > 0", "max cannot stand inside sum"},
		{"1 as a", "pattern (x) define x as sum(v) over (order by t) > 0", "takes only a frame"},
		{"1 as a", "after match skip to first x\npattern (x y)", "2: cannot skip to X"},
		{"1 as a", "pattern (x{999999})", "more than 200000 parts"},
		{"1 as a", "all rows per match with unmatched rows pattern ({- x -})", "cannot be used WITH UNMATCHED ROWS"},
		{"1 as v", "all rows per match pattern (x)", "two columns called v"},
		{"sum(x.v + y.v) as a", "pattern (x y)", "two symbols"},
		{"lag(x.v) as a", "pattern (x)", "cannot take a column with a symbol"},
		{"sum(v) over () as a", "pattern (x)", "takes no over"},
		{"running sum(v) as a", "pattern (x)", "only for all rows"},
		{"count(*)", "pattern (x)", "needs an expression and a name"},
		{"1 as a,", "pattern (x)", "empty entry"},
	} {
		_, err := c.Exec(t.Context(), "from s match_recognize (order by t measures "+test.measure+" "+test.rest+")")
		if refused, ok := errors.AsType[*warehouse.Error](err); !ok || !strings.Contains(fmt.Sprint(refused.Line, ": ", err), test.want) {
			t.Errorf("%s %s: got %#v, want %s", test.measure, test.rest, err, test.want)
		}
	}
	if _, err := c.Exec(t.Context(), "create or replace view w as from s match_recognize (measures 1 as a pattern (x))"); err == nil || !strings.Contains(err.Error(), "create a table") {
		t.Errorf("a view: %v", err)
	}
	expectRows(t, c, "select count(*) from duckdb_tables() where temporary", "0")
}

func TestMatchingCanBeCancelled(t *testing.T) {
	c := inMemory(t)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := c.Exec(ctx, "from range(3000000) match_recognize (order by range measures count(*) as n pattern (a{1,2000} b) define b as range < 0)")
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	expectRows(t, c, "select 1", "1")
}
