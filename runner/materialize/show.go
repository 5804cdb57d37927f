package materialize

import (
	"purlin/compiler/dbt"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// Preview returns the first rows of the compiled node, or all of them if limit is negative.
func (j *Job) Preview(limit int) (*dialect.Result, error) {
	if j.node.Kind == manifest.Seed {
		file, err := j.Seed()
		if err != nil {
			return nil, err
		}
		rows, err := file.Result()
		if err == nil && limit >= 0 {
			rows.Rows = rows.Rows[:min(limit, len(rows.Rows))]
		}
		return rows, err
	}
	// The query may have a limit of its own, or be a statement such as DESCRIBE.
	query, header := j.sql(), j.node.Config.Value("sql_header")
	var most py.Value
	if keyword := j.dialect.Keyword(query); limit >= 0 && (keyword == "select" || keyword == "with") && j.overridden("get_show_sql", "get_limit_sql") {
		most = int64(limit)
	}
	query, err := j.text("get_show_sql", query, header, most)
	if err != nil {
		return nil, err
	}
	return j.Execute(query, dbt.Execution{Fetch: true, Limit: limit})
}
