//go:build !linux && !darwin

package main

import "errors"

func startInBackground([]string) error { return errors.ErrUnsupported }
