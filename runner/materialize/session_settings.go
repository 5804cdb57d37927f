package materialize

import (
	"purlin/compiler/py"
	"purlin/runner/event"
)

// hasSettings reports whether nodes can choose the compute and the query tag of their session.
func (j *Job) hasSettings() bool { return j.has("use_node_warehouse") }

// onOwnWarehouse runs a materialization on the node's snowflake_warehouse, and sees to its relation's tags.
func (j *Job) onOwnWarehouse(steps func() error) error {
	if err := j.sizeWarehouse(); err != nil {
		return err
	}
	build := func() error { return j.withTags(steps) }
	if !j.hasSettings() {
		return build()
	}
	return j.withSetting("dbt.use_node_warehouse", "dbt.restore_warehouse", build)
}

// withQueryTag runs a built-in materialization under the node's query tag.
func (j *Job) withQueryTag(build func(*Job) error) error {
	if !j.setsQueryTag() {
		return build(j)
	}
	restore := "unset_query_tag"
	if j.overridden("set_query_tag") && !j.overridden(restore) {
		restore = "dbt.restore_query_tag"
	}
	return j.withSetting("set_query_tag", restore, func() error { return build(j) })
}

// customWithQueryTag runs a materialization that is written in Jinja, and so takes its tag off only if it gets to its end.
func (j *Job) customWithQueryTag(materialization py.Callable) error {
	err := j.custom(materialization)
	if err != nil && j.setsQueryTag() {
		j.Discard()
	}
	return err
}

func (j *Job) setsQueryTag() bool {
	return j.hasSettings() && (j.node.Config.Bool("query_tag") || j.overridden("set_query_tag"))
}

// withSetting runs build between two macros, of which restore is given what set returned.
// If the session is not as it was, which restore may say by returning true, the worker's next node gets a new one.
func (j *Job) withSetting(set, restore string, build func() error) error {
	previous, err := j.call(set)
	if err != nil {
		j.Discard()
		return err
	}
	// Changing a session is DDL, which would commit what a failure left open.
	err = j.End(build())
	stuck, failure := j.call(restore, previous)
	if failure != nil && j.ctx.Err() == nil {
		j.log(event.Warn, "The session could not be put back after %s, so it is closed: %v", j.node.Name, failure)
	}
	if failure != nil || stuck == true {
		j.Discard()
	}
	return err
}
