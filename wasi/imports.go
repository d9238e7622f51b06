package wasi

import (
	"sync"

	"github.com/honejit/hone/wasm"
)

// ModuleName is the module from which guests import WASI preview 1.
const ModuleName = "wasi_snapshot_preview1"

// imports returns the functions of WASI. All instances share them.
var imports = sync.OnceValue(func() *wasm.Imports {
	set := new(wasm.Imports)
	define := func(name string, function *wasm.HostFunc) { set.Define(ModuleName, name, function) }
	define("args_get", bind2((*system).argsGet))
	define("args_sizes_get", bind2((*system).argsSizesGet))
	define("environ_get", bind2((*system).environGet))
	define("environ_sizes_get", bind2((*system).environSizesGet))
	define("clock_res_get", bind2((*system).clockResGet))
	define("clock_time_get", bind3((*system).clockTimeGet))
	define("fd_advise", bind4((*system).fdAdvise))
	define("fd_allocate", bind3((*system).fdAllocate))
	define("fd_close", bind1((*system).fdClose))
	define("fd_datasync", bind1((*system).fdDatasync))
	define("fd_fdstat_get", bind2((*system).fdFdstatGet))
	define("fd_fdstat_set_flags", bind2((*system).fdFdstatSetFlags))
	define("fd_fdstat_set_rights", bind3((*system).fdFdstatSetRights))
	define("fd_filestat_get", bind2((*system).fdFilestatGet))
	define("fd_filestat_set_size", bind2((*system).fdFilestatSetSize))
	define("fd_filestat_set_times", bind4((*system).fdFilestatSetTimes))
	define("fd_pread", bind5((*system).fdPread))
	define("fd_prestat_get", bind2((*system).fdPrestatGet))
	define("fd_prestat_dir_name", bind3((*system).fdPrestatDirName))
	define("fd_pwrite", bind5((*system).fdPwrite))
	define("fd_read", bind4((*system).fdRead))
	define("fd_readdir", bind5((*system).fdReaddir))
	define("fd_renumber", bind2((*system).fdRenumber))
	define("fd_seek", bind4((*system).fdSeek))
	define("fd_sync", bind1((*system).fdSync))
	define("fd_tell", bind2((*system).fdTell))
	define("fd_write", bind4((*system).fdWrite))
	define("path_create_directory", bind3((*system).pathCreateDirectory))
	define("path_filestat_get", bind5((*system).pathFilestatGet))
	define("path_filestat_set_times", bind7((*system).pathFilestatSetTimes))
	define("path_link", bind7((*system).pathLink))
	define("path_open", bind9((*system).pathOpen))
	define("path_readlink", bind6((*system).pathReadlink))
	define("path_remove_directory", bind3((*system).pathRemoveDirectory))
	define("path_rename", bind6((*system).pathRename))
	define("path_symlink", bind5((*system).pathSymlink))
	define("path_unlink_file", bind3((*system).pathUnlinkFile))
	define("poll_oneoff", bind4((*system).pollOneoff))
	define("proc_exit", wasm.Host1(procExit))
	define("proc_raise", bind1((*system).procRaise))
	define("random_get", bind2((*system).randomGet))
	define("sched_yield", bind0((*system).schedYield))
	define("sock_accept", bind3((*system).sockAccept))
	define("sock_recv", bind6((*system).sockRecv))
	define("sock_send", bind5((*system).sockSend))
	define("sock_shutdown", bind2((*system).sockShutdown))
	return set
})

// The bind functions make a host function of a method of system, one for each number of parameters.

func bind0(method func(*system) errno) *wasm.HostFunc {
	return wasm.Host0(func(caller *wasm.Caller) (uint32, error) {
		return serve(caller, method)
	})
}

func bind1[A wasm.Scalar](method func(*system, A) errno) *wasm.HostFunc {
	return wasm.Host1(func(caller *wasm.Caller, a A) (uint32, error) {
		return serve(caller, func(s *system) errno { return method(s, a) })
	})
}

func bind2[A, B wasm.Scalar](method func(*system, A, B) errno) *wasm.HostFunc {
	return wasm.Host2(func(caller *wasm.Caller, a A, b B) (uint32, error) {
		return serve(caller, func(s *system) errno { return method(s, a, b) })
	})
}

func bind3[A, B, C wasm.Scalar](method func(*system, A, B, C) errno) *wasm.HostFunc {
	return wasm.Host3(func(caller *wasm.Caller, a A, b B, c C) (uint32, error) {
		return serve(caller, func(s *system) errno { return method(s, a, b, c) })
	})
}

func bind4[A, B, C, D wasm.Scalar](method func(*system, A, B, C, D) errno) *wasm.HostFunc {
	return wasm.Host4(func(caller *wasm.Caller, a A, b B, c C, d D) (uint32, error) {
		return serve(caller, func(s *system) errno { return method(s, a, b, c, d) })
	})
}

func bind5[A, B, C, D, E wasm.Scalar](method func(*system, A, B, C, D, E) errno) *wasm.HostFunc {
	return wasm.Host5(func(caller *wasm.Caller, a A, b B, c C, d D, e E) (uint32, error) {
		return serve(caller, func(s *system) errno { return method(s, a, b, c, d, e) })
	})
}

func bind6[A, B, C, D, E, F wasm.Scalar](method func(*system, A, B, C, D, E, F) errno) *wasm.HostFunc {
	return wasm.Host6(func(caller *wasm.Caller, a A, b B, c C, d D, e E, f F) (uint32, error) {
		return serve(caller, func(s *system) errno { return method(s, a, b, c, d, e, f) })
	})
}

func bind7[A, B, C, D, E, F, G wasm.Scalar](method func(*system, A, B, C, D, E, F, G) errno) *wasm.HostFunc {
	return wasm.Host7(func(caller *wasm.Caller, a A, b B, c C, d D, e E, f F, g G) (uint32, error) {
		return serve(caller, func(s *system) errno { return method(s, a, b, c, d, e, f, g) })
	})
}

func bind9[A, B, C, D, E, F, G, H, I wasm.Scalar](method func(*system, A, B, C, D, E, F, G, H, I) errno) *wasm.HostFunc {
	return wasm.Host9(func(caller *wasm.Caller, a A, b B, c C, d D, e E, f F, g G, h H, i I) (uint32, error) {
		return serve(caller, func(s *system) errno { return method(s, a, b, c, d, e, f, g, h, i) })
	})
}
