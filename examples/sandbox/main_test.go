package main

func Example() {
	main()
	// Output:
	// Welcome to the sandbox.
	// cat motd: exit status 0
	// cat ../outside: exit status 63
}
