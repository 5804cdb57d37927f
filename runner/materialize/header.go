package materialize

import (
	"strings"

	"purlin/compiler/manifest"
)

// runHeader runs a model's sql_header, without which its query may mean nothing.
func (j *Job) runHeader(model *manifest.Node) error {
	header := model.Config.Text("sql_header")
	if model == j.node {
		header = j.headerOnce(header)
	}
	if len(j.dialect.Split(header)) == 0 {
		return nil
	}
	_, err := j.Exec(header)
	return err
}

// headerOnce takes the sql_header off a script that is about to run, if an earlier one had it.
// Macros put it before each table that they make, but it may write rows or make what cannot be made twice.
func (j *Job) headerOnce(script string) string {
	if j.node == nil {
		return script
	}
	header := strings.TrimSpace(j.node.Config.Text("sql_header"))
	rest, found := strings.CutPrefix(strings.TrimSpace(script), header)
	if header == "" || !found {
		return script
	}
	if j.headerHasRun {
		return rest
	}
	j.headerHasRun = true
	return script
}
