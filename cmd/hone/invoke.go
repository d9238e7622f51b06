package main

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/text/scan"
	"github.com/honejit/hone/wasi"
	"github.com/honejit/hone/wasm"
)

// invoke calls an export, and prints its results one a line.
func invoke(ctx context.Context, m *wasm.Module, config *wasi.Config, name string, words []string) error {
	args, err := parseArguments(m, name, words)
	if err != nil {
		return err
	}
	instance, err := wasi.Instantiate(ctx, m, config)
	if err != nil {
		return err
	}
	results, err := instance.Func(name).Call(ctx, args...)
	for _, result := range results {
		_, printErr := fmt.Println(result)
		err = cmp.Or(err, printErr)
	}
	return cmp.Or(err, instance.Close())
}

func parseArguments(m *wasm.Module, name string, words []string) ([]wasm.Value, error) {
	for _, export := range m.Exports() {
		signature, ok := export.Type.(wasm.FuncType)
		if !ok || export.Name != name {
			continue
		}
		if len(words) != len(signature.Params) {
			return nil, fmt.Errorf("%s has type %v: expected %d arguments, got %d", name, signature, len(signature.Params), len(words))
		}
		args := make([]wasm.Value, len(words))
		for i, word := range words {
			var err error
			if args[i], err = parseValue(signature.Params[i], word); err != nil {
				return nil, fmt.Errorf("argument %d of %s: %q is not a valid %v: %w", i+1, name, word, signature.Params[i], err)
			}
		}
		return args, nil
	}
	return nil, fmt.Errorf("the module exports no function %q (%s)", name, listFunctions(m))
}

// parseValue reads a constant as the text format writes it.
func parseValue(t wasm.ValueType, word string) (wasm.Value, error) {
	s := scan.New(word, scan.Start())
	value := scanValue(&s, t)
	if s.Token.Kind != scan.EOF {
		s.Unexpected("nothing more")
	}
	if err, failed := errors.AsType[*scan.Error](s.Err()); failed {
		return value, errors.New(err.Message)
	}
	return value, nil
}

func scanValue(s *scan.Scanner, t wasm.ValueType) wasm.Value {
	number := func() uint64 { return s.Number(scan.FormatOf(module.ValType(t))) }
	switch t {
	case wasm.TypeI32:
		return wasm.I32(int32(number()))
	case wasm.TypeI64:
		return wasm.I64(int64(number()))
	case wasm.TypeF32:
		return wasm.F32(math.Float32frombits(uint32(number())))
	case wasm.TypeF64:
		return wasm.F64(math.Float64frombits(number()))
	case wasm.TypeV128:
		var vector [16 + 8]byte // each lane is written as eight bytes, and the next overwrites the excess
		lane := s.Shape()
		s.Lanes(lane, func(bit int) { binary.LittleEndian.PutUint64(vector[bit/8:], s.Number(lane)) })
		return wasm.V128([16]byte(vector[:]))
	}
	if !s.Keyword("null") {
		s.Unexpected("null")
	}
	if t == wasm.TypeFuncRef {
		return wasm.FuncRef(nil)
	}
	return wasm.ExternRef(0).Value()
}

// listFunctions says which functions a module exports, for an error message.
func listFunctions(m *wasm.Module) string {
	const most = 10
	var names []string
	for _, export := range m.Exports() {
		if _, ok := export.Type.(wasm.FuncType); ok {
			names = append(names, fmt.Sprintf("%q", export.Name))
		}
	}
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return "it exports " + cmp.Or(strings.Join(names, ", "), "none")
}
