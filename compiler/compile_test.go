package compiler_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"purlin/compiler"
	"purlin/compiler/dbt"
	"purlin/compiler/dialect"
)

func TestCompileWritesEachEphemeralInOnce(t *testing.T) {
	p := everything(t)
	node := p.Manifest.Nodes["model.shop.orders"]
	compiled, err := p.Compile(t.Context(), node, nil, dbt.RunOptions{})
	if err != nil {
		t.Fatal(err)
	}
	const want = `
-- Paid orders.
with __dbt__cte__stg_orders as (

select * from "shop"."raw".orders -- as loaded
),  __dbt__cte__stg_paid as (

with o as (select * from __dbt__cte__stg_orders) select * from o
) select id, amount * 5 as amount
from __dbt__cte__stg_paid join __dbt__cte__stg_orders using (id)`
	if compiled.Code != want {
		t.Errorf("got:\n%s\nwant:\n%s", compiled.Code, want)
	}
	if lines := []int32{1, 2, 0, 0, 0, 0, 0, 0, 3, 4}; !slices.Equal(compiled.Lines, lines) {
		t.Errorf("got lines %v, want %v", compiled.Lines, lines)
	}
}

func TestOutputPath(t *testing.T) {
	p := everything(t)
	for id, want := range map[string]string{
		"model.shop.orders":                "shop/models/marts/orders.sql",
		"analysis.shop.question":           "shop/analyses/look/question.sql",
		"operation.shop.shop-on-run-end-0": "shop/dbt_project.yml/hooks/shop-on-run-end-0.sql",
	} {
		if got := compiler.OutputPath(p.Manifest.Nodes[id]); got != want {
			t.Errorf("%s: got %s, want %s", id, got, want)
		}
	}
}

func TestInline(t *testing.T) {
	p := everything(t)
	node, err := p.Inline(t.Context(), "select * from {{ ref('customers', v=1) }}")
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := p.Compile(t.Context(), node, nil, dbt.RunOptions{})
	if want := `select * from "shop"."main_marts"."customers_v1"`; err != nil || compiled.Code != want {
		t.Errorf("got %+v and %v, want %s", compiled, err, want)
	}
	if _, err := p.Inline(t.Context(), "{{ ref('ordrs') }}"); err == nil || !strings.Contains(err.Error(), "did you mean 'orders'") {
		t.Errorf("got %v, want a suggestion", err)
	}
}

func TestForeignKeyToItselfByPackageIsNoCycle(t *testing.T) {
	o := mustLoad(t, "-- models/a.sql --\nselect 1 as id\n-- models/p.yml --\nmodels:\n  - name: a\n"+
		"    constraints: [{type: foreign_key, columns: [id], to: \"ref('demo', 'a')\", to_columns: [id]}]\n")
	if node := o.Manifest.Nodes["model.demo.a"]; len(node.Parents) > 0 || node.Constraints[0].To != node.RelationName {
		t.Errorf("got the parents %v and a key to %q", node.Parents, node.Constraints[0].To)
	}
}

// emptyWarehouse has no relations, and refuses to describe any query.
type emptyWarehouse struct{ dbt.Warehouse }

type refusal struct{ error }

func (refusal) StatementLine() int { return 0 }

func (emptyWarehouse) Describe(string) ([]dialect.Column, error) {
	return nil, refusal{errors.New("no such table")}
}

func (emptyWarehouse) Relation(r dialect.Relation) (dialect.Relation, bool, error) {
	return r, false, nil
}

func TestMissingParentIsFoundBehindEphemeralModelsWithManyPaths(t *testing.T) {
	const layers = 60
	files := "-- models/e0.sql --\nselect 1\n-- models/e1.sql --\nselect 1\n"
	for i := 2; i <= layers; i++ {
		files += fmt.Sprintf("-- models/e%d.sql --\nselect * from {{ ref('e%d') }}, {{ ref('e%d') }}\n", i, i-1, i-2)
	}
	o := mustLoad(t, files+fmt.Sprintf("-- nodes/n.yml --\ntype: select\nfrom: select * from {{ ref('e%d') }}, {{ ref('raw') }}\nderived: {a: 1}\n", layers)+
		"-- seeds/raw.csv --\nid\n-- dbt_project.yml --\nname: demo\nmodels: {+materialized: ephemeral}\n")
	_, err := o.Compile(t.Context(), o.Manifest.Nodes["model.demo.n"], emptyWarehouse{}, dbt.RunOptions{})
	if !errors.Is(err, compiler.ErrNeedsData) || !strings.Contains(err.Error(), `"raw" does not exist`) {
		t.Errorf("got %v, want the seed named as missing", err)
	}
}
