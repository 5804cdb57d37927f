package duckdb

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"purlin/compiler/dialect"
	"purlin/runner/warehouse"
)

// Load is all or nothing: outside a transaction it makes its own.
func (c *conn) Load(ctx context.Context, table dialect.Relation, columns []dialect.Column, rows iter.Seq2[[]*string, error]) (int64, error) {
	if c.inTransaction {
		count, err := c.appendRows(ctx, table, columns, rows)
		c.stumbled = c.stumbled || err != nil
		return count, err
	}
	if _, err := c.Exec(ctx, "begin"); err != nil {
		return 0, err
	}
	count, err := c.appendRows(ctx, table, columns, rows)
	if err == nil {
		_, err = c.Exec(ctx, "commit")
	}
	if err != nil {
		c.rollBack()
		return 0, err
	}
	return count, nil
}

func (c *conn) appendRows(ctx context.Context, table dialect.Relation, columns []dialect.Column, rows iter.Seq2[[]*string, error]) (int64, error) {
	if err := c.ready(ctx); err != nil {
		return 0, err
	}
	a := &appender{capacity: mapping.VectorSize()}
	defer a.destroy()
	if err := a.create(c.handle, table, columns); err != nil {
		return 0, err
	}
	defer c.interruptWhenDone(ctx)()
	var count int64
	for row, err := range rows {
		if err == nil {
			err = a.add(ctx, row)
		}
		if err != nil {
			return 0, err
		}
		count++
	}
	if err := a.send(ctx, true); err != nil {
		return 0, err
	}
	return count, nil
}

const (
	// flushRows is one row group. Batches that fill row groups only in part are written again at the next checkpoint.
	flushRows = 122_880
	// flushBytes bounds the text that waits in memory when rows are long.
	flushBytes = 64 << 20
)

// appender hands DuckDB chunks of text, which an INSERT casts to the types of a table.
type appender struct {
	handle         mapping.Appender
	chunk          mapping.DataChunk
	vectors        []mapping.Vector
	rows, capacity mapping.IdxT
	// waitingRows and waitingBytes count what was added since the last flush.
	waitingRows, waitingBytes int
}

func (a *appender) create(connection mapping.Connection, table dialect.Relation, columns []dialect.Column) error {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = quoteName(column.Name)
	}
	insert := fmt.Sprintf("insert into %s (%s) from purlin_rows", dialect.DuckDB.Render(table), strings.Join(names, ", "))
	text := mapping.CreateLogicalType(mapping.TypeVarchar)
	defer mapping.DestroyLogicalType(&text)
	types := slices.Repeat([]mapping.LogicalType{text}, len(columns))
	if mapping.AppenderCreateQuery(connection, insert, types, "purlin_rows", nil, &a.handle) == mapping.StateError {
		return a.failure()
	}
	a.chunk = mapping.CreateDataChunk(types)
	a.vectors = make([]mapping.Vector, len(columns))
	a.reset()
	return nil
}

func (a *appender) reset() {
	mapping.DataChunkReset(a.chunk)
	for i := range a.vectors {
		a.vectors[i] = mapping.DataChunkGetVector(a.chunk, mapping.IdxT(i))
		mapping.VectorEnsureValidityWritable(a.vectors[i])
	}
	a.rows = 0
}

func (a *appender) add(ctx context.Context, row []*string) error {
	if len(row) != len(a.vectors) {
		return fmt.Errorf("a row to load has %d cells for %d columns", len(row), len(a.vectors))
	}
	for i, cell := range row {
		switch {
		case cell == nil:
			mapping.ValiditySetRowInvalid(mapping.VectorGetValidity(a.vectors[i]), a.rows)
		case !utf8.ValidString(*cell): // DuckDB would store NULL without a word.
			return fmt.Errorf("%q is not UTF-8 text", *cell)
		default:
			mapping.VectorAssignStringElement(a.vectors[i], a.rows, *cell)
			a.waitingBytes += len(*cell)
		}
	}
	a.rows++
	a.waitingRows++
	if full := a.waitingRows == flushRows || a.waitingBytes >= flushBytes; full || a.rows == a.capacity {
		return a.send(ctx, full)
	}
	return nil
}

// send passes the chunk on, and with flush has DuckDB insert all that it has been given.
func (a *appender) send(ctx context.Context, flush bool) error {
	mapping.DataChunkSetSize(a.chunk, a.rows)
	state := mapping.AppendDataChunk(a.handle, a.chunk)
	if state == mapping.StateSuccess && flush {
		state, a.waitingRows, a.waitingBytes = mapping.AppenderFlush(a.handle), 0, 0
	}
	switch {
	case ctx.Err() != nil:
		return warehouse.Cancelled(ctx)
	case state == mapping.StateError:
		return a.failure()
	}
	a.reset()
	return nil
}

func (a *appender) failure() error {
	data := mapping.AppenderErrorData(a.handle)
	defer mapping.DestroyErrorData(&data)
	failure := newError(mapping.ErrorDataMessage(data), mapping.ErrorDataErrorType(data), 1)
	failure.Line, failure.Transient = 0, false
	return failure
}

// destroy drops the rows that are still waiting, which DuckDB would otherwise insert.
func (a *appender) destroy() {
	mapping.AppenderClear(a.handle)
	mapping.AppenderDestroy(&a.handle)
	mapping.DestroyDataChunk(&a.chunk)
}
