package materialize

import (
	"purlin/compiler/dbt"
	"purlin/compiler/dbt/base"
	"purlin/compiler/py"
)

// queryComment returns the project's query-comment for the job's statements.
// The default is dbt's, which the tools that read a warehouse's query history look for.
func (j *Job) queryComment() (string, error) {
	workspace := j.run.Project.Workspace
	configured := workspace.Root.QueryComment
	if configured.Off {
		return "", nil
	}
	key, name := "connection_name", "master"
	if j.node != nil {
		key, name = "node_id", j.node.ID
	}
	if configured.Template.Text == "" {
		return py.ToJSON(py.DictOf(
			"app", "dbt", "dbt_version", base.DbtVersion, "profile_name", workspace.Target.Profile, "target_name", workspace.Target.Name, key, name,
		), py.JSONOptions{})
	}
	values := map[string]py.Value{"connection_name": name, "node": nil}
	if j.node != nil {
		values["node"] = j.run.Project.Env.NodeValue(j.node)
	}
	// As in dbt, the comment is the body of a macro, and so may call return().
	template := configured.Template
	template.Text = "{% macro query_comment_macro() %}" + template.Text + "{% endmacro %}{{ query_comment_macro() or '' }}"
	return j.run.Project.Env.Run(j.ctx, nil, j, dbt.RunOptions{ThreadID: j.options.ThreadID, Values: values}).Render(template)
}
