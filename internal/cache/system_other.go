//go:build !linux && !darwin

package cache

import (
	"errors"
	"io/fs"
	"os"
)

// Supported says whether this system has a cache.
const Supported = false

// isOurs cannot tell who may write a file here, so it trusts none.
func isOurs(fs.FileInfo) bool { return false }

func checkWritable(string) error { return errors.ErrUnsupported }

func tryLock(*os.File) error { return errors.ErrUnsupported }
