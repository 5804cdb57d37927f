package deploy

import (
	"slices"
	"strings"
	"sync"

	"purlin/compiler"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/project"
	"purlin/runner/ledger"
	"purlin/runner/session"
	"purlin/runner/warehouse"
)

// Conn is a worker's way to the warehouse.
type Conn struct {
	*session.Session
	// Macro returns the SQL that a macro gives.
	Macro func(name string, args ...any) (string, error)
	// Catalog describes the relations in some schemas of one database.
	Catalog func(schemas []dialect.Relation) (map[dialect.Key]*warehouse.Description, error)
}

// Deployment is a project's objects on one target. It is safe for concurrent use once it is open.
type Deployment struct {
	Ledger  *ledger.Ledger
	Consent Consent

	dialect *dialect.Dialect
	nodes   map[string]*manifest.Node
	warn    func(*diag.Diagnostic) error
	// homes has the node that wants each name, and sources the names that the project only reads.
	homes   map[dialect.Key]*manifest.Node
	sources map[dialect.Key]bool
	// names has the nodes, and claims those that have a renamed_from, by PACKAGE.NAME.
	names, claims map[string]*manifest.Node
	// records has the ledger's by PACKAGE.NAME, newest first.
	records map[string][]*ledger.Record
	// ownMaterializations are those that the project or a package defines.
	ownMaterializations map[string]bool

	comments, definitions, transience schemaCache

	mu sync.Mutex
	// unsaved waits for Flush.
	unsaved []ledger.Record
}

// New returns the deployment of a loaded project, without connecting.
func New(p *compiler.Project, consent Consent, warn func(*diag.Diagnostic) error) (*Deployment, error) {
	d, target := p.Dialect, p.Home()
	schema, err := ledger.Locate(p.Workspace.Settings, target)
	if err != nil {
		return nil, err
	}
	dep := &Deployment{
		Ledger: ledger.New(d, schema, ledger.Owner{Project: p.Manifest.Project, Target: target}), Consent: consent,
		dialect: d, nodes: p.Manifest.Nodes, warn: warn, ownMaterializations: ownMaterializations(p),
		homes: map[dialect.Key]*manifest.Node{}, sources: map[dialect.Key]bool{},
		names: map[string]*manifest.Node{}, claims: map[string]*manifest.Node{}, records: map[string][]*ledger.Record{},
	}
	for _, node := range dep.nodes {
		if node.Kind == manifest.Source {
			dep.sources[d.Key(node.Relation)] = true
		} else if node.HasObject() {
			dep.homes[d.Key(node.Relation)], dep.names[fullName(node.ID)] = node, node
			if former := formerName(node); former != "" {
				dep.claims[node.Package+"."+former] = node
			}
		}
	}
	return dep, nil
}

// Open reads the ledger, if there is one.
func (dep *Deployment) Open(c Conn) error {
	if err := dep.Ledger.Open(c.Session); err != nil {
		return err
	}
	for _, record := range dep.Ledger.Records() {
		name := fullName(record.NodeID)
		dep.records[name] = append(dep.records[name], record)
	}
	return nil
}

// fullName is an id without its kind, which a node may change.
func fullName(id string) string {
	_, name, _ := strings.Cut(id, ".")
	return name
}

func formerName(node *manifest.Node) string {
	if node.Declared != nil && node.Declared.RenamedFrom != "" {
		return node.Declared.RenamedFrom
	}
	return node.Config.Text("renamed_from")
}

func ownMaterializations(p *compiler.Project) map[string]bool {
	own := map[string]bool{}
	for _, macro := range p.Manifest.Macros {
		name, is := strings.CutPrefix(macro.Name, "materialization_")
		end := strings.LastIndexByte(name, '_')
		if is && end > 0 && slices.ContainsFunc(p.Workspace.Packages, func(pkg *project.Package) bool { return pkg.Name == macro.Package }) {
			own[name[:end]] = true
		}
	}
	return own
}

// keepsRows reports whether a node's object may hold rows that a run could not rebuild.
func (dep *Deployment) keepsRows(node *manifest.Node) bool {
	if node.Declared != nil {
		return node.Declared.KeepsRows()
	}
	return node.Config.Materialized() == "incremental" || node.Kind == manifest.Snapshot || dep.HasOwnMaterialization(node)
}

// HasOwnMaterialization reports whether a project or package, and not purlin, says how a SQL model is built.
func (dep *Deployment) HasOwnMaterialization(node *manifest.Node) bool {
	return dep.ownMaterializations[node.Config.Materialized()]
}

// MayMove reports whether anything could say that a node's object is under another name.
func (dep *Deployment) MayMove(node *manifest.Node) bool {
	return dep.Ledger.Exists() || formerName(node) != ""
}

// isNeeded reports whether an object that a node has left must stay where it is for somebody else.
func (dep *Deployment) isNeeded(c Conn, object dialect.Relation) (bool, error) {
	if key := dep.dialect.Key(object); dep.homes[key] != nil || dep.sources[key] {
		return true, nil
	}
	return dep.Ledger.IsShared(c.Session, object)
}
