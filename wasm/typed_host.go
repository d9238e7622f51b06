package wasm

import "github.com/honejit/hone/internal/native"

// hostWords is a view of a typed host function's arguments and results. Only as many words as those take are there.
type hostWords [9]uint64

// typedHost returns a host function, still without its body, and what writeResult needs.
func typedHost[R Result](params ...ValueType) (*HostFunc, func(*hostWords, R)) {
	results, err := codecOf[R]()
	return newHostFunc(FuncType{params, results.types}, err), results.scatter
}

// Host0 makes a host function of no parameters, whose WebAssembly type follows
// from its Go type. If fn returns an error, the guest is unwound and the call
// that entered it returns that error.
func Host0[R Result](fn func(*Caller) (R, error)) *HostFunc {
	host, scatter := typedHost[R]()
	host.call = func(caller *Caller, words uint64) error {
		w := native.Variable[hostWords](words)
		result, err := fn(caller)
		writeResult(scatter, w, result)
		return err
	}
	return host
}

// Host1 is [Host0] for one parameter.
func Host1[A Scalar, R Result](fn func(*Caller, A) (R, error)) *HostFunc {
	host, scatter := typedHost[R](typeOf[A]())
	host.call = func(caller *Caller, words uint64) error {
		w := native.Variable[hostWords](words)
		result, err := fn(caller, fromWord[A](w[0]))
		writeResult(scatter, w, result)
		return err
	}
	return host
}

// Host2 is [Host0] for two parameters.
func Host2[A, B Scalar, R Result](fn func(*Caller, A, B) (R, error)) *HostFunc {
	host, scatter := typedHost[R](typeOf[A](), typeOf[B]())
	host.call = func(caller *Caller, words uint64) error {
		w := native.Variable[hostWords](words)
		result, err := fn(caller, fromWord[A](w[0]), fromWord[B](w[1]))
		writeResult(scatter, w, result)
		return err
	}
	return host
}

// Host3 is [Host0] for three parameters.
func Host3[A, B, C Scalar, R Result](fn func(*Caller, A, B, C) (R, error)) *HostFunc {
	host, scatter := typedHost[R](typeOf[A](), typeOf[B](), typeOf[C]())
	host.call = func(caller *Caller, words uint64) error {
		w := native.Variable[hostWords](words)
		result, err := fn(caller, fromWord[A](w[0]), fromWord[B](w[1]), fromWord[C](w[2]))
		writeResult(scatter, w, result)
		return err
	}
	return host
}

// Host4 is [Host0] for four parameters.
func Host4[A, B, C, D Scalar, R Result](fn func(*Caller, A, B, C, D) (R, error)) *HostFunc {
	host, scatter := typedHost[R](typeOf[A](), typeOf[B](), typeOf[C](), typeOf[D]())
	host.call = func(caller *Caller, words uint64) error {
		w := native.Variable[hostWords](words)
		result, err := fn(caller, fromWord[A](w[0]), fromWord[B](w[1]), fromWord[C](w[2]), fromWord[D](w[3]))
		writeResult(scatter, w, result)
		return err
	}
	return host
}

// Host5 is [Host0] for five parameters.
func Host5[A, B, C, D, E Scalar, R Result](fn func(*Caller, A, B, C, D, E) (R, error)) *HostFunc {
	host, scatter := typedHost[R](typeOf[A](), typeOf[B](), typeOf[C](), typeOf[D](), typeOf[E]())
	host.call = func(caller *Caller, words uint64) error {
		w := native.Variable[hostWords](words)
		result, err := fn(caller, fromWord[A](w[0]), fromWord[B](w[1]), fromWord[C](w[2]), fromWord[D](w[3]), fromWord[E](w[4]))
		writeResult(scatter, w, result)
		return err
	}
	return host
}

// Host6 is [Host0] for six parameters.
func Host6[A, B, C, D, E, F Scalar, R Result](fn func(*Caller, A, B, C, D, E, F) (R, error)) *HostFunc {
	host, scatter := typedHost[R](typeOf[A](), typeOf[B](), typeOf[C](), typeOf[D](), typeOf[E](), typeOf[F]())
	host.call = func(caller *Caller, words uint64) error {
		w := native.Variable[hostWords](words)
		result, err := fn(caller, fromWord[A](w[0]), fromWord[B](w[1]), fromWord[C](w[2]), fromWord[D](w[3]),
			fromWord[E](w[4]), fromWord[F](w[5]))
		writeResult(scatter, w, result)
		return err
	}
	return host
}

// Host7 is [Host0] for seven parameters.
func Host7[A, B, C, D, E, F, G Scalar, R Result](fn func(*Caller, A, B, C, D, E, F, G) (R, error)) *HostFunc {
	host, scatter := typedHost[R](typeOf[A](), typeOf[B](), typeOf[C](), typeOf[D](), typeOf[E](), typeOf[F](), typeOf[G]())
	host.call = func(caller *Caller, words uint64) error {
		w := native.Variable[hostWords](words)
		result, err := fn(caller, fromWord[A](w[0]), fromWord[B](w[1]), fromWord[C](w[2]), fromWord[D](w[3]),
			fromWord[E](w[4]), fromWord[F](w[5]), fromWord[G](w[6]))
		writeResult(scatter, w, result)
		return err
	}
	return host
}

// Host8 is [Host0] for eight parameters.
func Host8[A, B, C, D, E, F, G, H Scalar, R Result](fn func(*Caller, A, B, C, D, E, F, G, H) (R, error)) *HostFunc {
	host, scatter := typedHost[R](typeOf[A](), typeOf[B](), typeOf[C](), typeOf[D](), typeOf[E](), typeOf[F](), typeOf[G](), typeOf[H]())
	host.call = func(caller *Caller, words uint64) error {
		w := native.Variable[hostWords](words)
		result, err := fn(caller, fromWord[A](w[0]), fromWord[B](w[1]), fromWord[C](w[2]), fromWord[D](w[3]),
			fromWord[E](w[4]), fromWord[F](w[5]), fromWord[G](w[6]), fromWord[H](w[7]))
		writeResult(scatter, w, result)
		return err
	}
	return host
}

// Host9 is [Host0] for nine parameters.
func Host9[A, B, C, D, E, F, G, H, I Scalar, R Result](fn func(*Caller, A, B, C, D, E, F, G, H, I) (R, error)) *HostFunc {
	host, scatter := typedHost[R](typeOf[A](), typeOf[B](), typeOf[C](), typeOf[D](), typeOf[E](), typeOf[F](), typeOf[G](), typeOf[H](), typeOf[I]())
	host.call = func(caller *Caller, words uint64) error {
		w := native.Variable[hostWords](words)
		result, err := fn(caller, fromWord[A](w[0]), fromWord[B](w[1]), fromWord[C](w[2]), fromWord[D](w[3]),
			fromWord[E](w[4]), fromWord[F](w[5]), fromWord[G](w[6]), fromWord[H](w[7]), fromWord[I](w[8]))
		writeResult(scatter, w, result)
		return err
	}
	return host
}
