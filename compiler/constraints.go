package compiler

import (
	"slices"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// foreignKey is a constraint and the call that names its target.
type foreignKey struct {
	constraint *manifest.Constraint
	target     *dbt.Captured
}

func hasContract(node *manifest.Node) bool {
	return node.Kind == manifest.Model && node.Config.HasContract()
}

// captureForeignKeys makes a model depend on the targets of its foreign keys, other than itself.
func (l *loader) captureForeignKeys(d *draft, constraints []manifest.Constraint) {
	for i := range constraints {
		constraint := &constraints[i]
		if d.node.Kind != manifest.Model || constraint.Type != "foreign_key" || constraint.WrittenTo == "" {
			continue
		}
		target := l.captureRelation(d, constraint.WrittenTo, d.entry.At)
		if target == nil {
			continue
		}
		d.foreignKeys = append(d.foreignKeys, foreignKey{constraint, target})
		if !slices.ContainsFunc(target.Refs, func(ref manifest.Ref) bool { return isSelf(d.node, ref) }) {
			d.absorb(target)
		}
	}
}

func isSelf(node *manifest.Node, ref manifest.Ref) bool {
	return ref.Name == node.Name && (ref.Package == "" || ref.Package == node.Package) && (ref.Version == nil || py.Str(ref.Version) == py.Str(node.Version))
}

func (l *loader) linkForeignKeys(d *draft) {
	for _, key := range d.foreignKeys {
		if target := l.relationOf(d.node, key.target); target != nil {
			key.constraint.To = l.Dialect.Render(target.Relation)
		}
	}
}

// relationOf returns the enabled node that a captured call names, or nil.
func (l *loader) relationOf(from *manifest.Node, call *dbt.Captured) *manifest.Node {
	if len(call.Refs) > 0 {
		return l.names.find(from, refTo(call.Refs[0])).node
	}
	return l.names.find(from, sourceTo(call.Sources[0])).node
}

func (l *loader) checkConstraints(d *draft) {
	node, at := d.node, d.entry.At
	onColumns, wantsWarning := 0, false
	for _, column := range node.Columns {
		for _, constraint := range column.Constraints {
			wantsWarning = wantsWarning || constraint.WarnUnsupported
			if isPrimaryKey(constraint) {
				onColumns++
			}
		}
	}
	if onColumns > 1 || onColumns == 1 && slices.ContainsFunc(node.Constraints, isPrimaryKey) {
		l.fail(d, diag.Errorf(at, "model '%s' has more than one primary key", node.Name).
			WithHint("for a key of several columns, give the model one constraint that lists them"))
	}
	switch {
	case !hasContract(node):
	case len(node.Columns) == 0:
		l.fail(d, diag.Errorf(at, "model '%s' has a contract but no columns", node.Name).WithHint("list every column, with its data_type"))
	case node.Language != "sql":
		l.fail(d, diag.Errorf(at, "model '%s' is not SQL, so it cannot have a contract", node.Name).WithHint("set contract.enforced to false"))
	case wantsWarning && !manifest.KeepsConstraints(node.Config.Materialized()):
		l.warnings.Add(diag.Errorf(at, "the constraints of '%s' have no effect when it is materialized as %s", node.Name, node.Config.Materialized()).
			WithHint("make it a table, or set warn_unsupported: false on them").Named("UnsupportedConstraintMaterialization"))
	}
}
