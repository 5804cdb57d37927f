package runner

import (
	"cmp"
	"slices"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/state"
)

// adoptDeferral has templates read the relations of another run, if the call says so.
func (in *invocation) adoptDeferral() error {
	if !in.options.Defer {
		return nil
	}
	saved, err := in.deferState("--defer")
	if err != nil {
		return err
	}
	in.project.Env.Defer = in.deferTo(saved)
	return nil
}

// deferState returns the artifacts of the run whose relations stand in for this target's, and shows templates those.
func (in *invocation) deferState(needs string) (*state.State, error) {
	dir := cmp.Or(in.options.DeferState, in.options.State)
	if dir == "" {
		return nil, diag.Problemf("%s needs the artifacts of another run", needs).WithHint("name their folder with --state")
	}
	saved := state.Load(within(in.project.Workspace.Dir, dir))
	// A manifest that cannot be read is a wrong call, not the failure of whichever node asks first.
	_, _, err := saved.Relation("")
	in.project.Env.Saved = func(id string) (dialect.Relation, bool) {
		relation, found, _ := saved.Relation(id)
		return relation, found
	}
	return saved, err
}

func (in *invocation) deferTo(saved *state.State) func(*manifest.Node, dbt.Warehouse) (dialect.Relation, bool, error) {
	return func(node *manifest.Node, wh dbt.Warehouse) (dialect.Relation, bool, error) {
		other, found, err := saved.Relation(node.ID)
		if err != nil || !found || node.Ephemeral() {
			return other, false, err
		}
		if _, isSelected := slices.BinarySearch(in.project.Env.Selected, node.ID); in.options.FavorState && !isSelected {
			return other, true, nil
		}
		_, exists, err := wh.Relation(node.Relation)
		return other, !exists, err
	}
}
