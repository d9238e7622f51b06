package wasi

import "github.com/honejit/hone/wasi/internal/vfs"

// rights is a set of operations. Of those asked for when a file is opened, only
// reading and writing count, as in POSIX: toolchains differ on the rest. A right
// that a guest later gives up is enforced.
type rights uint64

const (
	rightDatasync rights = 1 << iota
	rightRead
	rightSeek
	rightSetFlags
	rightSync
	rightTell
	rightWrite
	rightAdvise
	rightAllocate
	rightPathCreateDirectory
	rightPathCreateFile
	rightPathLinkSource
	rightPathLinkTarget
	rightPathOpen
	rightReaddir
	rightPathReadlink
	rightPathRenameSource
	rightPathRenameTarget
	rightPathStat
	rightPathSetSize
	rightPathSetTimes
	rightStat
	rightSetSize
	rightSetTimes
	rightPathSymlink
	rightPathRemoveDirectory
	rightPathUnlinkFile
	rightPoll

	allRights       = rightPoll<<1 - 1
	commonRights    = rightDatasync | rightSync | rightSetFlags | rightStat | rightSetTimes | rightPoll
	seekRights      = rightSeek | rightTell | rightAdvise
	resizeRights    = rightAllocate | rightSetSize
	directoryRights = allRights &^ (rightRead | rightWrite | seekRights | resizeRights)
)

// rightsPair has the rights of a descriptor, and of those opened through it.
type rightsPair struct{ base, inheriting rights }

// rights returns what d can do.
func (d *descriptor) rights() rightsPair {
	held := rightsPair{base: commonRights | d.access}
	if d.file.Type() == vfs.Directory {
		// Even if it is read-only: C libraries ask for no more than this, and
		// would quietly open for reading a file that they meant to write.
		held = rightsPair{directoryRights, allRights}
	} else if d.file.Seekable() {
		held.base |= seekRights | rightIf(d.access&rightWrite != 0, resizeRights)
	}
	return rightsPair{held.base &^ d.dropped.base, held.inheriting &^ d.dropped.inheriting}
}

func rightIf(on bool, r rights) rights {
	if on {
		return r
	}
	return 0
}

func (s *system) fdFdstatSetRights(fd uint32, base, inheriting uint64) errno {
	d := s.descriptor(fd, 0)
	if s.failed() {
		return s.failure
	}
	held := d.rights()
	if rights(base)&^held.base != 0 || rights(inheriting)&^held.inheriting != 0 {
		return vfs.ENOTCAPABLE
	}
	d.dropped.base |= held.base &^ rights(base)
	d.dropped.inheriting |= held.inheriting &^ rights(inheriting)
	return vfs.OK
}
