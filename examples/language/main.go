// Language compiles a program in a small language to machine code, and runs its main function.
//
//	go run ./examples/language examples/language/primes.txt
//
// Every value is a 64-bit integer, and a comparison gives 0 or 1.
//
//	program   = { "fn" name "(" [ name { "," name } ] ")" block }
//	block     = "{" { statement } "}"
//	statement = "let" name "=" expr | name "=" expr | "return" expr | "break" | "continue"
//	          | "if" expr block [ "else" block ] | "while" expr block | name "(" ... ")"
//	expr      = number | name | name "(" [ expr { "," expr } ] ")" | "(" expr ")" | "-" expr | expr operator expr
//
// The operators are * / %, then + -, then < <= > >= == !=. A function may call
// itself, those before it, and print. If it reaches its end, it returns 0.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"

	"github.com/honejit/hone/ir"
	"github.com/honejit/hone/jit"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: language FILE")
	}
	source, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, os.Stdout, os.Args[1], string(source)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, name, source string) error {
	var m ir.Module
	output := ir.Host1(&m, "print", func(_ context.Context, x int64) (int64, error) {
		_, err := fmt.Fprintln(out, x)
		return x, err
	})
	if err := translate(&m, name, source, map[string]function{"print": {output, 1}}); err != nil {
		return err
	}
	program, err := jit.Compile(ctx, &m, nil)
	if err != nil {
		return err
	}
	defer func() { _ = program.Close() }()
	start, err := jit.Func0[int64](program, "main")
	if err == nil {
		_, err = start(ctx)
	}
	return err
}
