package schedule

import "testing"

func TestMentions(t *testing.T) {
	for template, want := range map[string]bool{
		`select * from orders`:                                      true,
		`select * from a LEFT JOIN "Orders" using (id)`:             true,
		`select * from a, db."shop_raw"."orders"`:                   true,
		`select * from {{ this.schema }}.orders`:                    true,
		`select * from {{ target.schema }}_raw.orders`:              true,
		`{# it's #}{% do run_query('from shop_raw.orders') %}`:      true,
		`with orders as (from {{ target.schema }}.orders) select 1`: true,
		`select * from {{ ref('orders') }}`:                         false,
		`select * from {{ source('shop_raw', 'orders') }}`:          false,
		`select * from elsewhere.orders`:                            false,
		`select raw.orders, orders from t as raw`:                   false,
		`with orders as ({{ rows() }}) select * from orders`:        false,
	} {
		got := false
		for name := range mentionsIn(template).names {
			got = got || name.identifier == "orders" && name.mayBeIn("shop_raw")
		}
		if got != want {
			t.Errorf("%s: names shop_raw.orders is %v, want %v", template, got, want)
		}
	}
}
