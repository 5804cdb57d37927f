package warehouse

import (
	"context"
)

// Error is a statement that the warehouse refused.
type Error struct {
	// Message leaves out the warehouse's own excerpt of the statement.
	Message string
	// Line is the line of the script that the warehouse points at, or 0.
	Line    int
	QueryID string
	// Transient marks a failure that is known to be passing and to have changed nothing.
	Transient bool
	// NameTaken marks a CREATE that failed because the object exists. Only a Shared warehouse tells.
	NameTaken bool
	Cause     error
}

func (e *Error) Error() string { return e.Message }

// StatementLine lets the compiler place a refusal without knowing this package.
func (e *Error) StatementLine() int { return e.Line }

func (e *Error) Unwrap() error { return e.Cause }

// Cancelled is the error of a statement that was stopped, or never sent, because ctx has ended.
func Cancelled(ctx context.Context) *Error {
	return &Error{Message: "the statement was cancelled", Cause: ctx.Err()}
}
