package materialize

import (
	"cmp"

	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/event"
)

// sizing is the answer of warehouse_size(). It is made once, since the build changes what it depends on.
type sizing struct {
	run, warehouse string
	// decided may come before building, when the node's SQL is rendered, and compile stops between the two.
	decided, building bool
}

// chooseWarehouse is warehouse_size(), given whether this is a full refresh and the values of its variables.
func (j *Job) chooseWarehouse(args py.Args) (py.Value, error) {
	var fullRefresh, incremental, initial, usual string
	var afresh bool
	err := args.Unpack("warehouse_size", "afresh", &afresh, "full_refresh?", &fullRefresh, "incremental?", &incremental, "initial?", &initial, "usual?", &usual)
	if err != nil || j.node == nil || !j.node.HasObject() {
		return usual, err
	}
	if j.sizing.decided {
		return j.sizing.warehouse, nil
	}
	stored, exists, err := j.Relation(j.node.Relation)
	if err != nil {
		return nil, err
	}
	afresh = afresh && j.node.Kind != manifest.Snapshot
	keepsRows := j.node.Config.Materialized() == "incremental" || j.node.Kind == manifest.Snapshot
	var chosen string
	switch {
	case afresh && (fullRefresh != "" || exists):
		j.sizing.run, chosen = "Full Refresh Run", fullRefresh
	case !exists:
		j.sizing.run, chosen = "Initial Run", initial
	case keepsRows && stored.Kind == dialect.Table:
		j.sizing.run, chosen = "Incremental Run", incremental
	}
	j.sizing.warehouse, j.sizing.decided = cmp.Or(chosen, usual), true
	j.announceWarehouse()
	return j.sizing.warehouse, nil
}

// sizeWarehouse settles a snowflake_warehouse that is left to the run, before the node's relation changes.
func (j *Job) sizeWarehouse() error {
	j.sizing.building = true
	j.announceWarehouse()
	if !j.node.Config.Bool("snowflake_warehouse") {
		return nil
	}
	return j.do("dbt.node_warehouse")
}

func (j *Job) announceWarehouse() {
	if s := j.sizing; s.building && s.run != "" && s.warehouse != "" {
		j.log(event.Info, "%s - Using warehouse %s", s.run, s.warehouse)
	}
}
