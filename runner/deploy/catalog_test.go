package deploy

import (
	"context"
	"errors"
	"testing"

	"purlin/compiler/dialect"
)

func TestOneNodesFailureToReadASchemaIsNotTheNextOnes(t *testing.T) {
	dep, reads := &Deployment{dialect: dialect.DuckDB}, 0
	read := func(*Deployment, Conn, dialect.Relation) (facts, error) {
		if reads++; reads == 1 {
			return nil, context.DeadlineExceeded
		}
		return facts{"orders": {"": "a comment"}}, nil
	}
	orders := dialect.Relation{Database: "shop", Schema: "main", Identifier: "orders"}
	if _, err := dep.comments.get(dep, Conn{}, orders, read); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("the first read gave %v", err)
	}
	for range 2 {
		if got, err := dep.comments.get(dep, Conn{}, orders, read); err != nil || got[""] != "a comment" || reads != 2 {
			t.Errorf("got %v, %v after %d reads", got, err, reads)
		}
	}
}
