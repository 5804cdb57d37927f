// Package tally shows that the keys of a query's rows all differ, while the query runs. In SQL alone that takes
// a second pass and a sort or a grouping, which cost about five times as much.
package tally

// #include <stdlib.h>
// void purlinTally(void *call, void *arguments, void *result);
// void purlinReleaseTallies(void *info);
import "C"

import (
	"errors"
	"runtime/cgo"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

// Function is purlin_tally(tally, hash, answer) in the SQL of one database. It adds hash to the tally
// with that number and gives answer back, so that it can stand in for a condition.
type Function struct {
	last atomic.Int64
	open sync.Map
}

// Register adds the function to a connection's database. Nothing of it is stored in the file.
func (f *Function) Register(conn mapping.Connection) error {
	function := mapping.CreateScalarFunction()
	defer mapping.DestroyScalarFunction(&function)
	mapping.ScalarFunctionSetName(function, "purlin_tally")
	for _, parameter := range []mapping.Type{mapping.TypeBigInt, mapping.TypeUBigInt, mapping.TypeBoolean} {
		declare(function, parameter, mapping.ScalarFunctionAddParameter)
	}
	declare(function, mapping.TypeBoolean, mapping.ScalarFunctionSetReturnType)
	// Or DuckDB might call it once for many rows.
	mapping.ScalarFunctionSetVolatile(function)
	mapping.ScalarFunctionSetFunction(function, C.purlinTally)

	info := C.malloc(C.size_t(unsafe.Sizeof(cgo.Handle(0))))
	*(*cgo.Handle)(info) = cgo.NewHandle(f)
	mapping.ScalarFunctionSetExtraInfo(function, info, C.purlinReleaseTallies)
	if mapping.RegisterScalarFunction(conn, function) == mapping.StateError {
		return errors.New("DuckDB did not take the function purlin_tally")
	}
	return nil
}

func declare(function mapping.ScalarFunction, kind mapping.Type, as func(mapping.ScalarFunction, mapping.LogicalType)) {
	logical := mapping.CreateLogicalType(kind)
	defer mapping.DestroyLogicalType(&logical)
	as(function, logical)
}

// AllDiffer gives run the number of a new tally, and then reports whether its hashes are all different and none is 0.
// It says no to more than it can hold.
func (f *Function) AllDiffer(run func(tally int64) error) (bool, error) {
	number, seen := f.last.Add(1), newHashes(mostHashes)
	f.open.Store(number, seen)
	defer f.open.Delete(number)
	if err := run(number); err != nil {
		return false, err
	}
	return seen.allDiffer(), nil
}

//export purlinTally
func purlinTally(call, arguments, result unsafe.Pointer) {
	chunk := mapping.DataChunk{Ptr: arguments}
	rows := int(mapping.DataChunkGetSize(chunk))
	if rows == 0 {
		return
	}
	info := mapping.FunctionInfo{Ptr: call}
	f := (*cgo.Handle)(mapping.ScalarFunctionGetExtraInfo(info)).Value().(*Function)
	seen, isOpen := f.open.Load(values[int64](mapping.DataChunkGetVector(chunk, 0), rows)[0])
	if !isOpen {
		mapping.ScalarFunctionSetError(info, "purlin_tally is for purlin's own statements")
		return
	}
	seen.(*hashes).add(values[uint64](mapping.DataChunkGetVector(chunk, 1), rows))
	copy(values[bool](mapping.Vector{Ptr: result}, rows), values[bool](mapping.DataChunkGetVector(chunk, 2), rows))
}

//export purlinReleaseTallies
func purlinReleaseTallies(info unsafe.Pointer) {
	(*cgo.Handle)(info).Delete()
	C.free(info)
}

func values[T any](vector mapping.Vector, rows int) []T {
	return unsafe.Slice((*T)(mapping.VectorGetData(vector)), rows)
}
