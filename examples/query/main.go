// Query compiles a filter and some aggregates over columns to machine code, and runs them on a made-up table of sales.
//
//	go run ./examples/query 'quantity < 24 && discount >= 5' 'sum(price * discount)' 'count()'
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
)

var sales = schema{"day", "quantity", "discount", "price"}

// makeSales returns seven years of sales, with the discount in percent and the price in cents.
func makeSales(rows int) table {
	random := rand.New(rand.NewPCG(1, 2))
	t := make(table, len(sales))
	for i, limit := range []int32{7 * 365, 50, 11, 100_000} {
		t[i] = make([]int32, rows)
		for row := range rows {
			t[i][row] = random.Int32N(limit)
		}
	}
	return t
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatalf("usage: query FILTER AGGREGATE...\nThe columns are %v.", sales)
	}
	if err := run(context.Background(), os.Stdout, makeSales(1<<20), os.Args[1], os.Args[2:]...); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, t table, where string, aggregates ...string) error {
	q, err := sales.parse(where, aggregates...)
	if err != nil {
		return err
	}
	scan, err := compile(ctx, q, nil)
	if err != nil {
		return err
	}
	results := make([]int64, len(aggregates))
	if _, err := scan(ctx, t, results); err != nil {
		return err
	}
	for i, result := range results {
		if _, err := fmt.Fprintf(out, "%s = %d\n", aggregates[i], result); err != nil {
			return err
		}
	}
	return nil
}
