package wasi

import "testing"

func TestListingsStayInBudget(t *testing.T) {
	large := &listing{records: make([]byte, listingBudget/8)}
	var files table
	for range 100 {
		newest := &descriptor{}
		files.open = append(files.open, nil, newest)
		files.keepListing(newest, large)
		held := 0
		for _, d := range files.open {
			if d != nil && d != newest && d.listing != nil {
				held += len(d.listing.records)
			}
		}
		if held > listingBudget || newest.listing == nil {
			t.Fatalf("older listings hold %d bytes; the newest is %p", held, newest.listing)
		}
	}
}
