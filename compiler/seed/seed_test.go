package seed

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

func read(ctx context.Context, dir, content string, options Options) (*File, error) {
	path := filepath.Join(dir, "t.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		return nil, err
	}
	if options.Shown = "t.csv"; options.Dialect == nil {
		options.Dialect = dialect.DuckDB
	}
	return Read(ctx, path, options)
}

// describe gives "name TYPE,... / cell|cell / ...", or the error.
func describe(t *testing.T, content string, options Options) string {
	t.Helper()
	file, err := read(t.Context(), t.TempDir(), content, options)
	if err != nil {
		return err.Error()
	}
	var columns []string
	for _, column := range file.Columns {
		columns = append(columns, column.Name+" "+column.Type)
	}
	lines := []string{strings.Join(columns, ",")}
	for row, err := range file.Rows() {
		if err != nil {
			t.Fatal(err)
		}
		var cells []string
		for _, cell := range row {
			if cell == nil {
				cell = new("NULL")
			}
			cells = append(cells, *cell)
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	if int(file.Count) != len(lines)-1 {
		t.Errorf("%q: counted %d rows", content, file.Count)
	}
	return strings.Join(lines, " / ")
}

// check wants a table exactly, and an error by its start.
func check(t *testing.T, content string, options Options, want string) {
	t.Helper()
	if got := describe(t, content, options); got != want && (!strings.HasPrefix(want, "t.csv") || !strings.HasPrefix(got, want)) {
		t.Errorf("%.80q:\n got %q\nwant %q", content, got, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, content := range []string{
		"id,name\n1,Zoë\n2,Ng",
		"\ufeff\"id\",\"name\"\r\n\"1\",\"Zoë\"\r\n2, \"Ng\" \r\n",
		"id,name\r1,Zoë\r2,Ng\r",
		"id,name\r\r\n1,Zoë\r\r\n2,Ng\r\r\n",
		"\n\n id , name\n\n1,Zoë\n  \n2,Ng\n,\n,,,\n\n",
		"id;name\n1;Zoë\n2;Ng\n;\n",
		"\"id\"\t\"name\"\n1\tZoë\n2\tNg\n",
		"id|name\n1|Zoë\n2|Ng\n",
		"sep=;\nid;name\n1;Zoë\n2;Ng\n",
		"id,name,,\n1,Zoë,,\n2,Ng\n",
		"Customers\nid,name\n1,Zoë\n2,Ng\n",
		"Customers,\nAs of March,\n,\nid,name\n1,Zoë\n2,Ng\n",
		"Our customers\nid;name\n1;Zoë\n2;Ng\n",
		"Customers, March;\n\nid;name\n1;Zoë\n2;Ng\n",
		"Tabelle1\nid\tname\n1\tZoë\n2\tNg\n",
		"sep=^\nid^name\n1^Zoë\n2^Ng\n",
		"\ufeff\ufeff\"id\",name\u200b\n1,Zoë\n2,Ng\n",
	} {
		check(t, content, Options{}, "id INTEGER,name VARCHAR / 1|Zoë / 2|Ng")
	}
}

func TestShortRowsArePaddedWhereDbtPadsThem(t *testing.T) {
	const short = "a,b,c\n1,x\n2,y,z\n3\n"
	check(t, short, Options{Slow: true}, "a INTEGER,b VARCHAR,c VARCHAR / 1|x|NULL / 2|y|z / 3|NULL|NULL")
	check(t, short, Options{}, "t.csv:2: this row has cells for 2 of the 3 columns")
	check(t, "a;b\n1;2\nTotal\n", Options{Slow: true}, "t.csv:3: this row has cells for 1 of the 2 columns")
}

func TestLayout(t *testing.T) {
	tests := []struct{ content, want string }{
		{"a,b\n", "a INTEGER,b INTEGER"},
		{"a,b\n1,2\n,\n3,4\n\"\",\"\"\n", "a INTEGER,b INTEGER / 1|2 / NULL|NULL / 3|4 / NULL|NULL"},
		{"a\n1\n\n3\n\n", "a INTEGER / 1 / NULL / 3"},
		{"note\na;b\n1;2\n", "note VARCHAR / a;b / 1;2"},
		{"a;b (x, y)\n1,5;2,5\n", "a VARCHAR,b (x, y) VARCHAR / 1,5|2,5"},
		{"a,b\r\n\"x,\"\"\r\n\r\ny\",5\" nail\r\n\"Weird\" Al,", "a VARCHAR,b VARCHAR / x,\"\n\ny|5\" nail / \"Weird\" Al|NULL"},
		{"a,b\n'','x'\n", "a VARCHAR,b VARCHAR / NULL|x"},
		{"a,b\n'it''s', '1'\n'it\\'s',it's\n", "a VARCHAR,b VARCHAR / it's|1 / it's|it's"},
		{"a,b\n'x','tis\ny,dogs'\n", "a VARCHAR,b VARCHAR / 'x'|'tis / y|dogs'"},
		{"a,b\n'x' or 'y','z'\n", "a VARCHAR,b VARCHAR / 'x' or 'y'|'z'"},
		{"a,b\n\"x \\\"y\\\"\",1\n", "a VARCHAR,b INTEGER / x \"y\"|1"},
		{"a,b\n'',\"x\"\n", "a VARCHAR,b VARCHAR / ''|x"},
		{"", "t.csv:1: the file has no header"},
		{"a,b\n\"1\n\",2\n2,x, y\n", "t.csv:4: the header on line 1 has names for 2 of the 3 cells"},
		{"a,b,c\n1,x, y,\n", "t.csv:2: the header on line 1 has names for 3 of the 4 cells"},
		{"name\nLovelace, Ada\nNg, Li\n", "t.csv:2: the header on line 1 has names for 1 of the 2 cells"},
		{"a,b\nx,y,z\n1,2,3\n", "t.csv:2: the header on line 1 has names for 2 of the 3 cells"},
		{"a;b\n1;2\nTotal\n", "t.csv:3: this row has cells for 1 of the 2 columns"},
		{"a;b\tc\n1;2\t3\n", "t.csv:1: the cells could be separated by"},
		{"id;name, first\n1;Ng, Li\n", `t.csv:1: the cells could be separated by "," or by ";"`},
		{"id,lat;lon\n1,5;6\n", "id INTEGER,lat;lon VARCHAR / 1|5;6"},
		{"a, A\n1,2\n", "t.csv:1: columns 1 and 2 are both named 'A'"},
		{",b\n0,1\n", "a INTEGER,b INTEGER / 0|1"},
		{",a\n0,1\n", "t.csv:1: column 1 has no name"},
		{"a,,c\n0,1,2\n", "t.csv:1: column 2 has no name"},
		{"sep=;\na, b;c\nx;1,5\n", "a, b VARCHAR,c VARCHAR / x|1,5"},
		{"a\r\r\n1\r\r\n\"2\r\r\n3\"\r\r\n", "a VARCHAR / 1 / 2\n3"},
		{"a\r1\r\r3\r", "a INTEGER / 1 / NULL / 3"},
		{"Customers, March\n\nid,name\n1,x\n2,y\n", "t.csv:1: this line could be the header, or a title above the header on line 3"},
		{"a,b\n\nx,y\n\n1,x\n\n2,y\n", "a VARCHAR,b VARCHAR / x|y / 1|x / 2|y"},
		{"a,b\n" + strings.Repeat(",", maxCells), "t.csv:2: the row has more than the limit"},
		{"a,b\n1,\"x\n2,y\n", "t.csv:2: a quote opens here and is not closed"},
		{"a,b\n1,\"x\n2,\"y\"\n", "t.csv:2: the quoted cell"},
		{"a,b\n1,\"x \\\"y\\\"\" z\n", "t.csv:2: the quoted cell"},
		{"a,b\n1,M\xfcller\n", "t.csv:2: the file is not UTF-8"},
		{"a\x00,\x00b\x00\n\x00", "t.csv:1: the file is not UTF-8"},
		{"a,b\n1," + strings.Repeat("x", maxRowBytes), "t.csv:2: the row is longer than the limit"},
	}
	for _, tt := range tests {
		check(t, tt.content, Options{}, tt.want)
	}
	check(t, "a||b\n1,2||\"||\"\n", Options{Delimiter: "||"}, "a VARCHAR,b VARCHAR / 1,2|||")
}

// column is a file whose one column, v, has the cells given as a|b.
func column(cells string) string {
	return "v\n\"" + strings.ReplaceAll(cells, "|", "\"\n\"") + "\"\n"
}

func table(columnType, cells string) string {
	return "v " + columnType + " / " + strings.ReplaceAll(cells, "|", " / ")
}

func TestInference(t *testing.T) {
	const same = ""
	tests := []struct{ cells, columnType, loaded string }{
		{" 1 |-2147483648|+5|2.0|1e3| |Null", "INTEGER", "1|-2147483648|5|2|1000|NULL|NULL"},
		{"1|2147483648", "BIGINT", same},
		{"-9223372036854775809", "HUGEINT", same},
		{strings.Repeat("9", 39), "VARCHAR", same},
		{"1.50|.5|1e-30|0.30000000000000004|nan|-Infinity", "DOUBLE", "1.50|.5|1e-30|0.30000000000000004|NaN|-inf"},
		{"0.1234567890123456789|10", "DECIMAL(21,19)", same},
		{"9007199254740993|0.5", "DECIMAL(17,1)", same},
		{"0.10000000000000001|1e30", "DOUBLE", same},
		{"0.1234567890123456789|1e30", "VARCHAR", same},
		{"00420|1", "VARCHAR", same},
		{"12_034", "VARCHAR", same},
		{"+15551234567", "VARCHAR", same},
		{"12e999", "VARCHAR", same},
		{"1.989e30|5|1e40", "DOUBLE", same},
		{"1,000|$5", "VARCHAR", same},
		{"Nan|Inf", "VARCHAR", same},
		{"TRUE| false", "BOOLEAN", "true|false"},
		{"yes|no|t", "VARCHAR", same},
		{" a |null| |", "VARCHAR", " a |null| |NULL"},
		{"2024-1-5|2024-02-29", "DATE", "2024-01-05|2024-02-29"},
		{"2023-02-29", "VARCHAR", same},
		{"31/12/2024", "VARCHAR", same},
		{"2024-01-05 1:02:03", "TIMESTAMP", "2024-01-05 01:02:03"},
		{"2024-01-05T01:02|2024-01-05T01:02:03.50Z", "TIMESTAMP", "2024-01-05 01:02:00|2024-01-05 01:02:03.5"},
		{"2024-01-05T01:02:03+0530|2024-01-05T01:02:03Z", "TIMESTAMP WITH TIME ZONE", "2024-01-05 01:02:03+05:30|2024-01-05 01:02:03+00:00"},
		{"2024-01-05T01:02:03.123456789", "TIMESTAMP_NS", "2024-01-05 01:02:03.123456789"},
		{"2024-01-05T01:02:03+02|2024-01-05T01:02:03", "VARCHAR", same},
		{"2024-01-05 01:02:03.5", "VARCHAR", same},
		{"2024-01-05 01:02:03|2024-01-05", "VARCHAR", same},
		{"2024-01-05 01:02:03|2024-01-05T01:02:03", "VARCHAR", same},
	}
	for _, tt := range tests {
		if tt.loaded == same {
			tt.loaded = tt.cells
		}
		check(t, column(tt.cells), Options{}, table(tt.columnType, tt.loaded))
	}
}

func TestCellsWhereDbtParsesThem(t *testing.T) {
	snowflake := Options{Dialect: dialect.Snowflake}
	check(t, column("a|NULL| "), Options{Slow: true}, table("VARCHAR", "a|NULL|NULL"))
	check(t, column("$1,000|-$5|12345678901234567890"), snowflake, table("NUMBER(38,0)", "1000|-5|12345678901234567890"))
	check(t, column("1.5%"), snowflake, table("FLOAT", "1.5"))
	for _, cells := range []string{"$1|€1", "1,5", "$007", "1-"} {
		check(t, column(cells), snowflake, table("VARCHAR(16777216)", cells))
	}
	snowflake.ColumnTypes = py.DictOf("v", "varchar(2)")
	check(t, column("éé|abc"), snowflake, "t.csv:3: 'abc' in the column 'v' does not fit varchar(2)")
}

func TestDeclaredTypes(t *testing.T) {
	tests := []struct{ columnType, cells, want string }{
		{"text", "007| 1 ", "007| 1 "},
		{"int", "007|1,234|1 000|2.0|null", "7|1234|1000|2|NULL"},
		{"int", "1.000|1.234.567", "1000|1234567"},
		{"int", "500|1.000", "t.csv:3: '1.000' in the column 'v' could mean 1 or 1000"},
		{"int", "1.000|0.000", "1|0"},
		{"decimal(9,0)", "1,234", "1234"},
		{"int", "1|2.9", "t.csv:3: '2.9' in the column 'v' would be rounded"},
		{"int", "2147483647|2147483648", "t.csv:3: '2147483648' in the column 'v' does not fit int"},
		{"utinyint", "-1", "t.csv:2: '-1' in the column 'v' does not fit"},
		{"int", "n/a", "t.csv:2: 'n/a' in the column 'v' cannot be read as int"},
		{"decimal(9,2)", "$1,234.50|(3.10)|−2|4-|1'000|12,34,567", "1234.5|-3.1|-2|-4|1000|1234567"},
		{"decimal(9,2)", "1.234|1.234,50 €|0,5", "1234|1234.5|0.5"},
		{"decimal(9,2)", "1.234", "1.234"},
		{"decimal(9,0)", "1.5", "t.csv:2: '1.5' in the column 'v' would be rounded"},
		{"decimal(3,2)", "10", "t.csv:2: '10' in the column 'v' does not fit"},
		{"double", "1|1,234", "t.csv:3: '1,234' in the column 'v' could mean 1234 or 1.234"},
		{"double", "1.5|1,5", "t.csv:3: '1,5' in the column 'v' is not written like the values above"},
		{"double", "5%", "t.csv:2: '5%' in the column 'v' cannot be read"},
		{"float", "0.123456789012|inf", "0.123456789012|inf"},
		{"float", "1e39", "t.csv:2: '1e39' in the column 'v' does not fit"},
		{"boolean", "Yes|0", "true|false"},
		{"boolean", "2", "t.csv:2: '2' in the column 'v' cannot be read"},
		{"date", "2024/1/2|20240102|2.1.2024|2-Jan-2024|Tue, January 2nd, 2024|2024-01-02T00:00:00Z", strings.Repeat("2024-01-02|", 5) + "2024-01-02"},
		{"date", "01/02/2024|13/02/2024", "2024-02-01|2024-02-13"},
		{"date", "01/02/2024|02/13/2024", "2024-01-02|2024-02-13"},
		{"date", "01/01/2024|01/02/2024", "t.csv:3: '01/02/2024' in the column 'v' could mean 2024-02-01 or 2024-01-02"},
		{"date", "13/02/24", "t.csv:2: '13/02/24' in the column 'v' cannot be read"},
		{"date", "2024-01-02 10:00:00", "2024-01-02"},
		{"timestamp", "2024-01-02|1/13/2024 12:05 AM|2024-01-02 24:00:00 UTC", "2024-01-02 00:00:00|2024-01-13 00:05:00|2024-01-03 00:00:00"},
		{"timestamp", "2024-01-02 10:00:00.1234567", "2024-01-02 10:00:00.1234567"},
		{"timestamptz", "2024-01-02 10:00:00 -0700|2024-01-02 10:00 Asia/Tokyo", "2024-01-02 10:00:00-07:00|2024-01-02 10:00:00 Asia/Tokyo"},
		{"time", "1:05 pm|1:05 p.m.|1899-12-30 13:05:00", "13:05:00|13:05:00|13:05:00"},
		{"json", "null|[1]", "null|[1]"},
	}
	for _, tt := range tests {
		if !strings.HasPrefix(tt.want, "t.csv") {
			tt.want = table(tt.columnType, tt.want)
		}
		check(t, column(tt.cells), Options{ColumnTypes: py.DictOf("v", tt.columnType)}, tt.want)
	}
	types := py.DictOf("b", "double")
	check(t, "a;b\n1;1.234\n", Options{ColumnTypes: types}, "t.csv:2: '1.234' in the column 'b' could mean 1.234 or 1234")
	check(t, "a;b\n1;1.234\n", Options{ColumnTypes: types, Delimiter: ";"}, "a INTEGER,b double / 1|1.234")
	check(t, "a,b\n1.234,\"1,5\"\n", Options{ColumnTypes: types}, "t.csv:2: '1.234' in the column 'a' could mean 1.234 or 1234")
	check(t, "a,b\n1.2,\"1,5\"\n", Options{ColumnTypes: types}, "a DOUBLE,b double / 1.2|1.5")
	check(t, "a;b\n1;2,125\n", Options{ColumnTypes: py.DictOf("b", "int")}, "t.csv:2: '2,125' in the column 'b' could mean 2125 or 2.125")
}

func TestFixture(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                  "[]",
		"a,b\n":                "[]",
		"a\n1\n\n\"\"\n":       "[{'a': '1'}, {'a': None}]",
		"a ; b;\r007;x;\r;;\r": "[{'a': '007', 'b': 'x'}, {'a': None, 'b': None}]",
		"a,b\nnull\n":          "[{'a': 'null', 'b': None}]",
		"a,b\n1,2\n\n3,4,5\n":  "t.yml:13: the header on line 10 has names for 2 of the 3 cells",
		"a,b\n1,\"x\n2,y\n":    "t.yml:11: a quote opens here",
		"a,a\n1,2\n":           "t.yml:10: columns 1 and 2 are both named",
	} {
		rows, err := Fixture(text, diag.Position{File: "t.yml", Line: 10}, dialect.DuckDB)
		got := py.Repr(py.ListOf(rows))
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestResult(t *testing.T) {
	file, err := read(t.Context(), t.TempDir(), "a,b,c,d,e,f,g\n1,1.50,true,2024-01-02,2024-01-02T03:04:05.5,,7\n", Options{ColumnTypes: py.DictOf("g", "int")})
	if err != nil {
		t.Fatal(err)
	}
	result, err := file.Result()
	if err != nil {
		t.Fatal(err)
	}
	const want = "[1, Decimal('1.50'), True, datetime.date(2024, 1, 2), datetime.datetime(2024, 1, 2, 3, 4, 5, 500000), None, '7']"
	if got := py.Repr(py.NewList(result.Rows[0]...)); got != want {
		t.Errorf("got %s", got)
	}

	if err := os.WriteFile(file.path, []byte("a,b,c,d,e,f,g\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := file.Result(); err == nil || !strings.Contains(err.Error(), "changed while") {
		t.Errorf("after a change, got %v", err)
	}
}

func TestReadingStopsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	file, err := read(ctx, t.TempDir(), "a,b\n1,2\n3,4\n", Options{})
	if err != nil {
		t.Fatal(err)
	}
	rows := 0
	for _, err = range file.Rows() {
		if cancel(); err == nil {
			rows++
		}
	}
	cancel()
	if rows != 1 || !errors.Is(err, context.Canceled) {
		t.Errorf("read %d rows, and then got %v", rows, err)
	}
	if _, err := read(ctx, t.TempDir(), "a,b\n1,2\n", Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("the check of the file got %v", err)
	}
}

func TestMemoryDoesNotGrowWithTheFile(t *testing.T) {
	const rows, row = 100_000, "123456,2024-01-31,12.5,some text that makes the row about one hundred bytes long as many real ones are\n"
	liveBytes := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := liveBytes()
	file, err := read(t.Context(), t.TempDir(), "id,day,amount,note\n"+strings.Repeat(row, rows), Options{})
	if err != nil {
		t.Fatal(err)
	}
	seen, grown := 0, 0
	for _, err := range file.Rows() {
		if seen++; err == nil && seen == rows {
			grown = liveBytes() - before
		}
	}
	if seen != rows || grown > rows*len(row)/5 {
		t.Errorf("%d bytes were kept at the last of %d rows", grown, seen)
	}
}
