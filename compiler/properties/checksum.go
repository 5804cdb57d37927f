package properties

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// ContractChecksum digests what a model's contract promises. It equals dbt's, so that its manifests work as state.
func ContractChecksum(model *manifest.Node) string {
	var state strings.Builder
	byName := func(a, b *manifest.Column) int { return strings.Compare(a.Name, b.Name) }
	for _, column := range slices.SortedFunc(slices.Values(model.Columns), byName) {
		state.WriteString("|" + column.Name + py.Str(py.OrNone(column.DataType)) + constraintsRepr(column.Constraints, false))
	}
	if manifest.KeepsConstraints(model.Config.Materialized()) {
		state.WriteString(model.Config.Materialized() + constraintsRepr(model.Constraints, true))
	}
	sum := sha256.Sum256([]byte(state.String()))
	return hex.EncodeToString(sum[:])
}

func constraintsRepr(constraints []manifest.Constraint, ofModel bool) string {
	reprs := make([]string, len(constraints))
	for i, c := range constraints {
		class, fields := "ColumnLevelConstraint", py.DictOf(
			"type", c.Type, "name", py.OrNone(c.Name), "expression", py.OrNone(c.Expression),
			"warn_unenforced", c.WarnUnenforced, "warn_unsupported", c.WarnUnsupported,
			"to", py.OrNone(c.WrittenTo), "to_columns", py.ListOf(c.ToColumns))
		if ofModel {
			class = "ModelLevelConstraint"
			fields.Set("columns", py.ListOf(c.Columns))
		}
		reprs[i] = objectRepr(class, fields, map[string]string{"type": enumRepr("ConstraintType", c.Type, c.Type)})
	}
	return "[" + strings.Join(reprs, ", ") + "]"
}

// objectRepr prints fields as Python prints a data class, with enums given ready-made.
func objectRepr(class string, fields *py.Dict, enums map[string]string) string {
	if fields == nil {
		return "None"
	}
	var members []string
	for key, value := range fields.Pairs() {
		repr, isEnum := enums[py.Str(key)]
		if !isEnum {
			repr = py.Repr(value)
		}
		members = append(members, py.Str(key)+"="+repr)
	}
	return class + "(" + strings.Join(members, ", ") + ")"
}

func enumRepr(class, member, value string) string {
	return "<" + class + "." + member + ": " + py.Repr(value) + ">"
}
