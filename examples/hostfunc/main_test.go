package main

func Example() {
	main()
	// Output:
	// guest: computing a factorial
	// 20! = 2432902008176640000
}
