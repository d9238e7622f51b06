package wasm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"runtime"

	"github.com/honejit/hone/internal/cache"
	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front/wasm/translate"
	"github.com/honejit/hone/internal/object/precompiled"
)

// Cache keeps compiled modules in a folder, which goroutines and processes may share.
//
// It does nothing if the folder belongs to another user or others can write to it, on
// systems other than Linux and macOS, or with [Options.Interpreter] or [Options.Verify].
type Cache struct {
	Dir     string // is made if it is missing
	MaxSize int64  // in bytes; 0 means 1 GiB. What was least recently used goes first
}

// Compile is [Compile] that first looks in the cache. If the module is not there, or is
// damaged, all of it is compiled and stored. A failure to store it is not an error.
func (c Cache) Compile(ctx context.Context, source []byte, options *Options) (*Module, error) {
	if m := c.Load(source, options); m != nil {
		return m, nil
	}
	if !options.mayCache() {
		return Compile(ctx, source, options)
	}
	folder, err := cache.Create(c.Dir)
	if err != nil {
		return Compile(ctx, source, options)
	}
	defer folder.Close()
	data, err := Precompile(ctx, source, "", options)
	if err != nil {
		return nil, err
	}
	_ = folder.Put(cacheKey(source, options), data, cmp.Or(c.MaxSize, 1<<30))
	if m := c.Load(source, options); m != nil {
		return m, nil
	}
	return LoadPrecompiled(ctx, data, options)
}

// Load returns the module that [Cache.Compile] stored for this source and these options, or nil.
func (c Cache) Load(source []byte, options *Options) *Module {
	if !options.mayCache() {
		return nil
	}
	folder, err := cache.Open(c.Dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	entry := folder.Get(cacheKey(source, options))
	if entry == nil {
		return nil
	}
	defer func() { _ = entry.Close() }() // it was only read
	file, err := engine.MapPrecompiled(entry)
	if err != nil || !file.Fits(options.mode()) || !isMadeFrom(file, source) {
		return nil
	}
	m, _ := load(context.Background(), file, options) // compiling reports any error again
	return m
}

func (o *Options) mayCache() bool {
	return cache.Supported && o.mode() != engine.Interpreter && (o == nil || !o.Verify)
}

// cacheKey takes only a quick checksum of the source, which [isMadeFrom] then compares.
// For a large module, both together are several times faster than a secure hash.
func cacheKey(source []byte, options *Options) cache.Key {
	o := cmp.Or(options, &Options{})
	description := fmt.Appendf(nil, "%x %+v %d %q %d %d\n", precompiled.Build(), o.mode().Platform(), o.Level, o.Settings,
		len(source), crc32.Checksum(source, crc32.MakeTable(crc32.Castagnoli)))
	if o.Profile != nil {
		description = append(description, o.Profile.Bytes()...)
	}
	return sha256.Sum256(description)
}

func isMadeFrom(file *engine.Precompiled, source []byte) bool {
	defer runtime.KeepAlive(file)
	binary, err := translate.Binary(source)
	return err == nil && bytes.Equal(binary, file.Module())
}
