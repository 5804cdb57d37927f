package warehouse

// Description is a relation as the warehouse's catalog has it.
type Description struct {
	Database, Schema, Name string
	Type, Comment, Owner   string
	Columns                []ColumnDescription
}

// ColumnDescription is a column of a Description.
type ColumnDescription struct{ Name, Type, Comment string }
