package state

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
)

func sameContract(old *savedNode, n *manifest.Node) bool {
	if n.Kind != manifest.Model || !old.Contract.Enforced && !n.Config.HasContract() {
		return true
	}
	return old.Contract.Enforced && n.Config.HasContract() && old.Contract.Checksum == n.ContractChecksum
}

// reportBrokenContracts fails for a versioned model that breaks its saved contract, and warns for any other.
func (c *Comparison) reportBrokenContracts(warn func(*diag.Diagnostic) error) error {
	var errs diag.Collector
	for _, id := range slices.Sorted(maps.Keys(c.saved.Nodes)) {
		old, n := c.saved.Nodes[id], c.current.Nodes[id]
		if old == nil || old.Kind != manifest.Model || !old.Contract.Enforced {
			continue
		}
		breaks := c.breaks(old, n)
		if len(breaks) == 0 {
			continue
		}
		at := diag.Position{File: old.Path}
		if n != nil {
			at = n.At
		}
		problem := diag.Errorf(at, "model '%s' breaks its saved contract: %s", old.Name, strings.Join(breaks, "; ")).
			WithHint("make the change in a new version of the model")
		if old.Version.Value != nil {
			errs.Add(problem)
		} else {
			errs.Add(warn(problem.Named("UnversionedBreakingChange")))
		}
	}
	return errs.Err()
}

// breaks lists the promises of old that n, which is nil if the model is gone, no longer makes.
func (c *Comparison) breaks(old *savedNode, n *manifest.Node) []string {
	switch {
	case n == nil && !old.deprecation().IsZero() && old.deprecation().Before(time.Now()):
		return nil
	case n == nil:
		return []string{"it was deleted, renamed or disabled"}
	case sameContract(old, n):
		return nil
	}
	var breaks []string
	if !n.Config.HasContract() {
		breaks = append(breaks, "the contract is no longer enforced")
	}
	columns := make(map[string]*manifest.Column, len(n.Columns))
	for _, column := range n.Columns {
		columns[column.Name] = column
	}
	constrained := len(old.Constraints) > 0
	for _, name := range slices.Sorted(maps.Keys(old.Columns)) {
		before, now := old.Columns[name], columns[name]
		constrained = constrained || len(before.Constraints) > 0
		if now == nil {
			breaks = append(breaks, fmt.Sprintf("column '%s' was removed", name))
			continue
		}
		if baseType(before.DataType) != baseType(now.DataType) {
			breaks = append(breaks, fmt.Sprintf("column '%s' went from %s to %s", name, before.DataType, now.DataType))
		}
		breaks = append(breaks, c.lostConstraints(old, "column '"+name+"'", before.Constraints, now.Constraints)...)
	}
	breaks = append(breaks, c.lostConstraints(old, "the model", old.Constraints, n.Constraints)...)
	if constrained && manifest.KeepsConstraints(old.Config.Materialized) && !manifest.KeepsConstraints(n.Config.Materialized()) {
		breaks = append(breaks, "as a "+n.Config.Materialized()+" it cannot keep its constraints")
	}
	return breaks
}

// lostConstraints counts only those that the warehouse was enforcing.
func (c *Comparison) lostConstraints(old *savedNode, owner string, before []savedConstraint, now []manifest.Constraint) []string {
	adapter := c.saved.dialect.Adapter
	var lost []string
	for _, was := range before {
		kept := slices.ContainsFunc(now, func(is manifest.Constraint) bool {
			return was.Type == is.Type && was.Name == is.Name && was.Expression == is.Expression &&
				slices.Equal(was.Columns, is.Columns) && slices.Equal(was.ToColumns, is.ToColumns)
		})
		if !kept && manifest.KeepsConstraints(old.Config.Materialized) && !slices.Contains(slices.Concat(adapter.Unenforced, adapter.Unsupported), was.Type) {
			lost = append(lost, fmt.Sprintf("%s lost a %s constraint", owner, was.Type))
		}
	}
	return lost
}

// baseType drops the length, precision and scale, which may change freely.
func baseType(dataType string) string {
	base, _, _ := strings.Cut(dataType, "(")
	return strings.ToLower(strings.TrimSpace(base))
}
