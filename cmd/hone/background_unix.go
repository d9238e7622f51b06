//go:build linux || darwin

package main

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// startInBackground starts another hone at the lowest priority, and does not wait for it.
// It holds none of this one's files, since whoever reads a pipe waits for all its writers.
func startInBackground(args []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	descriptors, err := os.ReadDir("/dev/fd")
	if err != nil {
		return err
	}
	for _, descriptor := range descriptors {
		if n, _ := strconv.Atoi(descriptor.Name()); n > syscall.Stderr {
			syscall.CloseOnExec(n)
		}
	}
	child := exec.Command(self, args...)
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := child.Start(); err != nil {
		return err
	}
	const lowest = 19
	return syscall.Setpriority(syscall.PRIO_PGRP, child.Process.Pid, lowest) // a group covers every thread
}
