package manifest

import (
	"strings"
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// Kind is dbt's resource type.
type Kind string

// The kinds of node.
const (
	Model         Kind = "model"
	Seed          Kind = "seed"
	Snapshot      Kind = "snapshot"
	Test          Kind = "test"
	UnitTest      Kind = "unit_test"
	Analysis      Kind = "analysis"
	Operation     Kind = "operation"
	InlineQuery   Kind = "sql_operation"
	Source        Kind = "source"
	Exposure      Kind = "exposure"
	Metric        Kind = "metric"
	SemanticModel Kind = "semantic_model"
	SavedQuery    Kind = "saved_query"
	Function      Kind = "function"
)

// Node is any resource in the graph. After loading, only Compiled changes, and only by the worker that has the node.
type Node struct {
	ID      string
	Kind    Kind
	Name    string
	Package string
	FQN     []string
	// Path is relative to its resource folder, and OriginalPath to its package.
	Path, OriginalPath string
	// At is where the definition starts; RawCode starts on that line when it comes from a SQL file.
	At diag.Position

	// Relation has the alias, or a source's identifier, as its Identifier.
	Relation dialect.Relation
	// RelationName is Relation as SQL, or "" for a node that is not stored in the warehouse.
	RelationName string
	// Config is dbt's merged config, with dbt's defaults and its spellings (pre-hook, post-hook).
	// Nodes share configs and parts of them: copy before changing.
	Config Config
	// UnrenderedConfig holds only what the project sets, with dbt_project.yml's Jinja left as written.
	UnrenderedConfig *py.Dict
	Tags             []string
	Description      string
	Meta             *py.Dict
	Columns          []*Column
	Constraints      []Constraint
	Language         string
	RawCode          string
	Checksum         Checksum
	// PatchPath names the property file that describes the node, as PACKAGE://PATH.
	PatchPath string
	// DocBlocks are the ids of the docs blocks in Description.
	DocBlocks []string
	// Group is the node's own, or for a generic test that of the node it tests.
	Group string
	// Inputs has a digest of each variable that the node reads, under "var:NAME" or "env_var:NAME".
	Inputs   map[string]string
	LoadedAt time.Time

	Refs    []Ref
	Sources []SourceRef
	// Metrics and Functions are the calls of metric() and function().
	Metrics, Functions []Ref
	// Parents and Macros are the ids that the node depends on.
	Parents, Macros []string

	// Version is nil, or a model's version as it was written.
	Version, LatestVersion py.Value
	// DeprecationDate is zero unless a model has one.
	DeprecationDate time.Time
	// ContractChecksum is set on a model whose contract is enforced.
	ContractChecksum string
	// PrimaryKey is what a model's constraints and tests suggest.
	PrimaryKey []string
	// Details holds the fields of manifest.json that only this kind has and purlin merely passes on,
	// such as an exposure's owner, a source's quoting or a seed's root_path.
	Details *py.Dict
	// Generic is set on a generic test, Unit on a unit test and Source on a source.
	Generic *GenericTest
	Unit    *UnitTestSpec
	Source  *SourceTable
	// Declared is set on a model that comes from a node file.
	Declared *Declared

	Compiled *Compiled
}

// Ephemeral reports whether the node is a model that is written into its readers.
func (n *Node) Ephemeral() bool { return n.Kind == Model && n.Config.Materialized() == "ephemeral" }

// Refable reports whether ref() can name a node of this kind.
func (k Kind) Refable() bool { return k == Model || k == Seed || k == Snapshot }

// HasObject reports whether the node is built as a table or a view.
func (n *Node) HasObject() bool { return n.Kind.Refable() && !n.Ephemeral() }

// IsQuery reports whether the node stores no rows, so that reading it runs its query: it is a view or ephemeral.
func (n *Node) IsQuery() bool {
	return n.Ephemeral() || n.Kind == Model && n.Config.Materialized() == "view"
}

// Noun is the kind as a sentence has it.
func (k Kind) Noun() string { return strings.ReplaceAll(string(k), "_", " ") }

// Checksum identifies the contents of a node's file. Name is sha256, path (a large seed) or none.
type Checksum struct{ Name, Sum string }

// Ref is one call of ref().
type Ref struct {
	Name, Package string
	Version       py.Value
	At            diag.Position
}

// SourceRef is one call of source().
type SourceRef struct {
	Source, Table string
	At            diag.Position
}

// Column is a column that a property file documents.
type Column struct {
	Name, Description, DataType string
	// Quote is nil when the file does not say.
	Quote       *bool
	Meta        *py.Dict
	Tags        []string
	Constraints []Constraint
	Granularity string
	// RenamedFrom is the former name of a node file's column.
	RenamedFrom string
	// Inherited marks a column that only a node's parent lists, and which may therefore not exist.
	Inherited bool
	DocBlocks []string
	// Extra holds the keys that dbt does not know.
	Extra *py.Dict
}

// Constraint is a constraint on a column or a model. To is already a relation's SQL name.
type Constraint struct {
	Type, Name, Expression, To      string
	Columns, ToColumns              []string
	WarnUnenforced, WarnUnsupported bool
	// WrittenTo is the ref() or source() that To came from.
	WrittenTo string
}

// GenericTest is one use of a test macro.
type GenericTest struct {
	Name, Namespace string
	// Kwargs are the arguments as written, model and column_name included.
	Kwargs                   *py.Dict
	ColumnName, AttachedNode string
	// FileKey names the entry that has the test, as in models.orders.
	FileKey string
}

// Macro returns the name by which the test's macro is called.
func (t *GenericTest) Macro() string {
	if t.Namespace == "" {
		return "test_" + t.Name
	}
	return t.Namespace + ".test_" + t.Name
}

// UnitTestSpec is what a unit test gives its model and expects of it.
type UnitTestSpec struct {
	ModelID               string
	Given                 []Fixture
	Expect                Fixture
	Macros, Vars, EnvVars *py.Dict
}

// Fixture is rows for a unit test. CSV text and fixture files are already read into Rows or SQL.
type Fixture struct {
	// Input is the call as written, and InputID the node that it names: the model itself for `this`.
	// InputID is empty if there is no such node, which fails the unit test and not the project.
	Input, InputID string
	Rows           []*py.Dict
	SQL            string
	At             diag.Position
}

// SourceTable is what only a source has.
type SourceTable struct {
	SourceName, SourceDescription, Loader string
	SourceMeta                            *py.Dict
	LoadedAtField, LoadedAtQuery          string
	// Freshness is nil, or holds warn_after, error_after and filter.
	Freshness *py.Dict
}

// Compiled is a node's rendered SQL.
type Compiled struct {
	// Code has the ephemeral parents written in.
	Code string
	// Lines gives, for each line of Code, the line of the node's file that it came from, or 0.
	Lines []int32
	// Path is the file under target/compiled, and BuildPath the one under target/run.
	Path, BuildPath string
	// CTEs are the ephemeral ancestors in Code, each after those that it reads.
	CTEs []CTE
	// Filters are the conditions in Code that keep its inputs to a period of event time.
	Filters []string
	// Loading is set for a node file.
	Loading *Loading
}

// CTE is an ephemeral model as it is written into its readers: ` NAME as (...)`.
type CTE struct {
	ID, SQL string
	// Lines gives, for each line of SQL, the line of File that it came from, or 0.
	File  string
	Lines []int32
}

// UnsetInput marks, in Node.Inputs, a variable that has no value. The digest of its default may follow.
const UnsetInput = "unset:"
