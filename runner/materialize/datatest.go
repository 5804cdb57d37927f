package materialize

import (
	"cmp"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

func (j *Job) test() error {
	store, err := j.holds("should_store_failures")
	if err != nil {
		return err
	}
	return j.countFailures(store)
}

func (j *Job) countFailures(store bool) error {
	config, failing := j.node.Config, j.sql()
	var err error
	if limit := config.Value("limit"); limit != nil {
		if failing, err = j.text("get_limit_subquery_sql", failing, limit); err != nil {
			return err
		}
	}
	if store {
		if failing, err = j.storeFailures(failing); err != nil {
			return err
		}
	}
	count, err := j.text("get_test_sql", failing, config.Text("fail_calc"), config.Text("warn_if"), config.Text("error_if"), nil)
	if err != nil {
		return err
	}
	return j.main(count, true)
}

// storeFailures keeps the failing rows in the test's relation, and returns a query of that.
func (j *Job) storeFailures(failing string) (string, error) {
	kind := dialect.Kind(cmp.Or(j.node.Config.Text("store_failures_as"), "table"))
	if kind != dialect.Table && kind != dialect.View {
		return "", diag.Errorf(j.node.At, "store_failures_as is '%s'", kind).WithHint("use table, view or ephemeral")
	}
	t, err := j.target(kind)
	if err != nil {
		return "", err
	}
	return j.selectAll(t.Relation), inOrder(j.beginDDL, func() error { return j.replace(t, failing) }, j.Commit)
}

// Verdict is what a data test found.
type Verdict struct {
	Failures                int64
	ShouldWarn, ShouldError bool
}

// Verdict reads the result of a test's main statement.
func (j *Job) Verdict() (Verdict, error) {
	var rows [][]py.Value
	if main := j.Templates().Stored("main"); main != nil && main.Table != nil {
		rows = main.Table.Cells()
	}
	if len(rows) != 1 || len(rows[0]) != 3 {
		return Verdict{}, diag.Errorf(j.node.At, "the test gave %d rows, where it must give one of failures, should_warn and should_error", len(rows)).
			WithHint("make fail_calc an aggregate")
	}
	failures, err := py.ToInt(rows[0][0])
	count, isInt := py.AsInt(failures)
	if err != nil || !isInt {
		return Verdict{}, diag.Errorf(j.node.At, "the test's fail_calc gave %s, which is no number", j.shown(rows[0][0])).
			WithHint("wrap it in coalesce(..., 0)")
	}
	return Verdict{count, isTrue(rows[0][1]), isTrue(rows[0][2])}, nil
}

// isTrue also reads the text that some overrides of get_test_sql give.
func isTrue(value py.Value) bool {
	if text, ok := value.(string); ok {
		return strings.EqualFold(text, "true")
	}
	return py.Truth(value)
}
