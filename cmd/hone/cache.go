package main

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/honejit/hone/internal/cache"
	"github.com/honejit/hone/internal/infile"
	"github.com/honejit/hone/wasm"
)

const (
	// A module up to smallModule bytes is compiled in a few milliseconds, about what another process would cost.
	smallModule = 16 << 10
	// The code of a module beyond hugeModule bytes would crowd all others out of the cache.
	hugeModule = 192 << 20

	// longRun is when to stop waiting for a run to end. It may never, but by a signal.
	longRun = 10 * time.Second
	// longestFill ends a background process that a module keeps busy.
	longestFill = 10 * time.Minute
)

// userCache returns the user's cache, and whether there is to be one.
func userCache() (wasm.Cache, bool) {
	dir := os.Getenv("HONE_CACHE")
	if dir == "off" || !cache.Supported {
		return wasm.Cache{}, false
	}
	var err error
	if dir == "" {
		dir, err = os.UserCacheDir()
		dir = filepath.Join(dir, "hone", "code")
	} else {
		dir, err = filepath.Abs(dir)
	}
	return wasm.Cache{Dir: dir}, err == nil
}

// compile takes a module from the cache. If it is not there, it leaves in c.fillCache
// what puts it there, so that the run does not wait for functions that it never calls.
func (c *runCommand) compile(ctx context.Context, source []byte, options *wasm.Options) (*wasm.Module, error) {
	store, wanted := userCache()
	switch {
	case !wanted || c.NoCache || c.Verify || len(c.Set) > 0 || len(source) > hugeModule:
		return wasm.Compile(ctx, source, options)
	case c.Eager:
		return store.Compile(ctx, source, options)
	}
	if module := store.Load(source, options); module != nil {
		return module, nil
	}
	small := source
	if len(source) > smallModule {
		small = nil // so that it can be collected
	}
	module, err := wasm.Compile(ctx, source, options)
	if err != nil || module.Interpreted() {
		return module, err
	}
	c.fillCache = sync.OnceFunc(func() {
		switch {
		case ctx.Err() != nil:
		case small != nil:
			_, _ = store.Compile(ctx, small, options) // the cache never fails a run
		default:
			_ = c.startFilling(store)
		}
	})
	time.AfterFunc(longRun, c.fillCache)
	return module, nil
}

// startFilling starts "hone fill-cache", unless that would find nothing to read or could not claim the cache.
func (c *runCommand) startFilling(store wasm.Cache) error {
	path, err := filepath.EvalSymlinks(c.Command[0]) // /dev/stdin means something else to another process
	if err != nil {
		return err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return err
	}
	release, err := claim(store)
	if err != nil {
		return err
	}
	release()
	return startInBackground(slices.Concat([]string{"fill-cache", "-O" + c.Optimize}, c.spell(), []string{"--", store.Dir, path}))
}

func claim(store wasm.Cache) (release func(), err error) {
	folder, err := cache.Create(store.Dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Claim()
}

// fillCacheCommand is the background process that "hone run" starts.
type fillCacheCommand struct {
	compileFlags

	Dir  string `arg:""`
	File string `arg:""`
}

func (c *fillCacheCommand) Run() error {
	time.AfterFunc(longestFill, func() { os.Exit(statusTimeout) })
	store := wasm.Cache{Dir: c.Dir}
	release, err := claim(store)
	if err != nil {
		return err
	}
	defer release()
	source, err := infile.Read(context.Background(), c.File)
	if err == nil {
		options := c.options()
		options.Workers = (runtime.GOMAXPROCS(0) + 1) / 2
		_, err = store.Compile(context.Background(), source, options)
	}
	return err
}
