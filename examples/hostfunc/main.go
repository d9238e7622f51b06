// Hostfunc calls a function of a module, which calls back into Go with a string from its memory.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"

	"github.com/honejit/hone/wasm"
)

//go:embed guest.wat
var guest []byte

func main() {
	ctx := context.Background()
	module, err := wasm.Compile(ctx, guest, nil)
	if err != nil {
		log.Fatal(err)
	}

	imports := new(wasm.Imports).Define("host", "log", wasm.Host2(hostLog))
	instance, err := module.Instantiate(ctx, &wasm.Config{Imports: []*wasm.Imports{imports}})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = instance.Close() }()

	factorial, err := wasm.Func1[uint64, uint64](instance, "factorial")
	if err != nil {
		log.Fatal(err)
	}
	result, err := factorial(ctx, 20)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("20! =", result)
}

// hostLog prints a string of the guest's. If that lies outside its memory, the guest's call fails.
func hostLog(caller *wasm.Caller, address, length uint32) (wasm.Void, error) {
	return wasm.Void{}, caller.Memory().View(uint64(address), uint64(length), func(text []byte) error {
		_, err := fmt.Printf("guest: %s\n", text)
		return err
	})
}
