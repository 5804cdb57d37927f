package compiler

import (
	"maps"
	"strings"
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
)

// checkDefinition reports what is wrong with an enabled node by itself.
func (l *loader) checkDefinition(d *draft) {
	node := d.node
	allowsSpaces := l.Workspace.Root.Flags.Value("require_resource_names_without_spaces") == false
	switch {
	case node.Kind.Section() == "nodes" && strings.Contains(node.Name, " ") && !allowsSpaces:
		l.fail(d, diag.Errorf(node.At, "the name of %s '%s' has a space", node.Kind, node.Name).WithHint("rename it; an alias can give its relation any name"))
	case node.HasObject() && (node.Relation.Schema == "" || node.Relation.Identifier == ""):
		l.fail(d, diag.Errorf(node.At, "%s '%s' has an empty schema or alias", node.Kind, node.Name).
			WithHint("check its config, and that generate_schema_name and generate_alias_name give a name in every case"))
	case node.Kind == manifest.Seed && len(node.Refs)+len(node.Sources) > 0:
		l.fail(d, diag.Errorf(node.At, "a hook of seed '%s' calls ref() or source(), but a seed cannot depend on other nodes", node.Name).
			WithHint("move the hook to a model that reads the seed"))
	case node.Kind == manifest.Function && d.entry == nil:
		l.fail(d, diag.Errorf(node.At, "function '%s' has no properties", node.Name).WithHint("list it under 'functions' in a .yml file, with what it returns"))
	case node.Kind == manifest.Model && d.entry != nil:
		l.checkConstraints(d)
	}
}

// check reports what is wrong between nodes, and infers primary keys.
func (l *loader) check(drafts []*draft) {
	groups := map[string]bool{}
	for _, group := range l.Manifest.Groups {
		groups[group.Name] = true
	}
	relations := make(map[dialect.Key]*manifest.Node, len(drafts)/2)
	for _, d := range drafts {
		node := d.node
		if d.broken || !d.enabled() {
			continue
		}
		if node.Group != "" && !groups[node.Group] && node.Generic == nil && !l.mayBeUnread(node.Group) {
			l.errs.Add(diag.Errorf(node.At, "%s '%s' is in the group '%s', which is not defined", node.Kind, node.Name, node.Group).
				WithHint("list it under 'groups' in a .yml file").Suggest(node.Group, maps.Keys(groups)))
		}
		if node.RelationName != "" && node.Kind != manifest.Source {
			l.claimRelation(node, relations)
		}
		if node.Kind == manifest.Model {
			node.PrimaryKey = primaryKey(node, d.tests)
			l.checkVersion(node)
			l.warnIfDeprecated(node)
		}
	}
	l.warnings.Add(l.configs.Unused())
}

// claimRelation keeps two nodes from overwriting each other in the warehouse.
func (l *loader) claimRelation(node *manifest.Node, owners map[dialect.Key]*manifest.Node) {
	key := l.Dialect.Key(node.Relation)
	if first := owners[key]; first != nil {
		l.errs.Add(diag.Errorf(node.At, "%s and %s (%s) would both be stored as %s", node.ID, first.ID, first.At, node.RelationName).
			WithHint("give one of them another alias or schema"))
		return
	}
	owners[key] = node
}

func (l *loader) checkVersion(model *manifest.Node) {
	if model.Version == nil {
		return
	}
	if plain := l.Manifest.Nodes["model."+model.Package+"."+model.Name]; plain != nil {
		l.errs.Add(diag.Errorf(plain.At, "model '%s' has versions, and this file is none of them", model.Name).
			WithHint("name it in a version's defined_in, or rename it"))
	}
}

func (l *loader) isDeprecated(model *manifest.Node) bool {
	return !model.DeprecationDate.IsZero() && model.DeprecationDate.Before(l.invocation.StartedAt)
}

func (l *loader) warnIfDeprecated(model *manifest.Node) {
	if l.isDeprecated(model) {
		l.warnings.Add(diag.Errorf(model.At, "%s passed its deprecation date on %s", model.ID, model.DeprecationDate.Format(time.DateOnly)).
			WithHint("disable or remove it").Named("DeprecatedModel"))
	}
}

func (l *loader) warnOfDeprecatedParent(node, parent *manifest.Node, r reference) {
	if node.Kind != manifest.Model || parent.DeprecationDate.IsZero() {
		return
	}
	tense, event := "will be", "UpcomingReferenceDeprecation"
	if l.isDeprecated(parent) {
		tense, event = "was", "DeprecatedReference"
	}
	l.warnings.Add(diag.Errorf(r.placeIn(node), "model '%s' reads %s, which %s deprecated on %s", node.Name, parent.ID, tense, parent.DeprecationDate.Format(time.DateOnly)).
		WithHint("move it to the model or version that replaces that one").Named(event))
}
