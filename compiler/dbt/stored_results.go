package dbt

import (
	"fmt"
	"os"
	"path/filepath"

	"purlin/compiler/dbt/agate"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// Response is the warehouse's summary of a statement.
type Response struct {
	Message, Code, QueryID string
	// RowsAffected is nil where the adapter reports no count.
	RowsAffected py.Value
}

// Response summarises a result in the words of the warehouse's dbt adapter.
func (e *Env) Response(result *dialect.Result) *Response {
	if !e.dialect.Adapter.CountsRows {
		return &Response{Message: "OK"}
	}
	rows := result.RowsAffected
	if rows < 0 {
		rows = max(int64(len(result.Rows)), 1)
	}
	return &Response{Message: fmt.Sprint("SUCCESS ", rows), Code: "SUCCESS", QueryID: result.QueryID, RowsAffected: rows}
}

// TypeName implements py.Object.
func (*Response) TypeName() string { return "AdapterResponse" }

func (r *Response) String() string { return r.Message }

func (r *Response) fields() *py.Dict {
	return py.DictOf("_message", r.Message, "code", py.OrNone(r.Code), "rows_affected", r.RowsAffected, "query_id", py.OrNone(r.QueryID))
}

// Attr implements py.HasAttrs.
func (r *Response) Attr(name string) (py.Value, bool, error) {
	if name == "to_dict" {
		return constant(r.fields()), true, nil
	}
	value, ok := r.fields().Get(name)
	return value, ok, nil
}

// NewTable returns a result as the agate table that templates expect. It takes over the rows.
func (e *Env) NewTable(result *dialect.Result) *agate.Table {
	names := make([]string, len(result.Columns))
	for i, column := range result.Columns {
		names[i] = column.Name
	}
	return agate.New(names, result.Rows, tableOutput{e})
}

type tableOutput struct{ env *Env }

func (o tableOutput) Print(text string) { o.env.invocation.Log(nil, "print", text) }

// Save takes a relative path from the project's folder, which is where dbt runs.
func (o tableOutput) Save(path, text string) error {
	if o.env.invocation.Args.Bool("dry_run") {
		o.Print("-- write the file " + path)
		return nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(o.env.workspace.Dir, path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}

// Stored is a result that a statement block kept under its name.
type Stored struct {
	Response *Response
	Table    *agate.Table
}

// Stored returns what store_result kept under a name, or nil.
func (c *Context) Stored(name string) *Stored { return c.stored[name] }

// Store keeps a result for load_result. The table may be nil.
func (c *Context) Store(name string, response *Response, table *agate.Table) {
	if table == nil {
		table = c.env.NewTable(&dialect.Result{})
	}
	if c.stored == nil {
		c.stored = map[string]*Stored{}
	}
	c.stored[name] = &Stored{response, table}
}

func (c *Context) store(name string, response *Response, table py.Value) (py.Value, error) {
	rows, ok := table.(*agate.Table)
	if !ok && py.Truth(table) {
		return nil, diag.Problemf("agate_table must be a query's result, not %s", py.TypeName(table))
	}
	c.Store(name, response, rows)
	return "", nil
}

func (c *Context) storeResult(args py.Args) (py.Value, error) {
	var name, given, table py.Value
	if err := args.Unpack("store_result", "name", &name, "response", &given, "agate_table?", &table); err != nil {
		return nil, err
	}
	response, ok := given.(*Response)
	if !ok {
		response = &Response{Message: py.TextOf(given)}
	}
	return c.store(py.Str(name), response, table)
}

func (c *Context) storeRawResult(args py.Args) (py.Value, error) {
	var name, message, code, rows, table py.Value
	err := args.Unpack("store_raw_result",
		"name", &name, "message?", &message, "code?", &code, "rows_affected?", &rows, "agate_table?", &table)
	if err != nil {
		return nil, err
	}
	return c.store(py.Str(name), &Response{Message: py.TextOf(message), Code: py.TextOf(code), RowsAffected: rows}, table)
}

func (c *Context) loadResult(args py.Args) (py.Value, error) {
	var name py.Value
	if err := args.Unpack("load_result", "name", &name); err != nil {
		return nil, err
	}
	stored := c.stored[py.Str(name)]
	if stored == nil {
		return nil, nil
	}
	data := make([]py.Value, stored.Table.Len())
	for i, cells := range stored.Table.Cells() {
		data[i] = py.Tuple(cells)
	}
	return py.DictOf("response", stored.Response, "data", py.NewList(data...), "table", stored.Table), nil
}
