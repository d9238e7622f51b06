package runner

import (
	"errors"
	"fmt"
	"time"
)

// PerInstance is the figure of "lifetime" and "crowd": the time to instantiate, call once and close.
const PerInstance = "per instance"

// CrowdSize is how many instances "crowd" keeps alive.
const CrowdSize = 10_000

func lifetime(module Module, args []string) (Figures, error) {
	each, err := countBy(func(x uint32) (uint32, error) {
		instance, err := instantiateAndCall(module, args)
		if err != nil {
			return 0, err
		}
		return x + 1, instance.Close()
	}).costPerStep()
	return Figures{PerInstance: each.seconds}, err
}

func crowd(module Module, args []string) (_ Figures, err error) {
	start, instances := time.Now(), make([]Instance, CrowdSize)
	for i := range instances {
		if instances[i], err = instantiateAndCall(module, args); err != nil {
			return nil, fmt.Errorf("instance %d: %w", i, err)
		}
	}
	for _, instance := range instances {
		err = errors.Join(err, instance.Close())
	}
	return Figures{PerInstance: time.Since(start).Seconds() / CrowdSize}, err
}

// instantiateAndCall runs a WASI command if args has more than the module's name, and else calls "next".
func instantiateAndCall(module Module, args []string) (Instance, error) {
	var command *Command
	call := callNext
	if len(args) > 1 {
		command, call = &Command{Args: args}, Instance.Start
	}
	instance, err := module(command)
	if err != nil {
		return nil, err
	}
	return instance, call(instance)
}

func callNext(instance Instance) error {
	next, err := instance.Func("next")
	if err != nil {
		return err
	}
	x, err := next(1)
	if err == nil && x != 2 {
		return fmt.Errorf("next(1) is %d", x)
	}
	return err
}
