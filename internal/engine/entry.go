package engine

import "context"

// Entry is a function that Go calls often.
type Entry struct {
	Program *Program
	Address uint64
	Host    EntryHost
}

// EntryHost is the [Host] of an [Entry].
type EntryHost interface {
	Host
	// Unwind is called when a panic or runtime.Goexit leaves [Entry.Call], whose caller so needs no defer.
	Unwind()
	// Paused is called when the guest has yielded, which one that runs for long does regularly.
	Paused()
}

// Call is Begin, Run and End for a function without a result.
// It leaves it to the caller to check that ctx is not done already.
func (e *Entry) Call(ctx context.Context, a0, a1, a2 uint64) (err error) {
	var c *Call
	returned := false
	defer func() { // one costs less than two
		if c != nil {
			c.End()
		}
		if !returned {
			e.Host.Unwind()
		}
	}()
	if c, err = e.Program.Begin(ctx, e.Host); err == nil {
		_, err = c.run(e.Address, a0, a1, a2, 0)
	}
	returned = true
	return err
}
