package vfs

import "golang.org/x/sys/windows"

// ownErrors are the errors that Windows returns in place of those of POSIX.
var ownErrors = [...]hostError{
	{windows.ERROR_DIR_NOT_EMPTY, ENOTEMPTY}, {windows.ERROR_DIRECTORY, ENOTDIR},
	{windows.ERROR_BROKEN_PIPE, EPIPE}, {windows.ERROR_NO_DATA, EPIPE},
	{windows.ERROR_DISK_FULL, ENOSPC}, {windows.ERROR_HANDLE_DISK_FULL, ENOSPC},
	{windows.ERROR_SHARING_VIOLATION, EBUSY}, {windows.ERROR_LOCK_VIOLATION, EBUSY},
	{windows.ERROR_INVALID_NAME, EINVAL}, {windows.ERROR_INVALID_PARAMETER, EINVAL}, {windows.ERROR_NEGATIVE_SEEK, EINVAL},
	{windows.ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG}, {windows.ERROR_NOT_SAME_DEVICE, EXDEV},
	{windows.ERROR_PRIVILEGE_NOT_HELD, EPERM}, {windows.ERROR_WRITE_PROTECT, EROFS},
	{windows.ERROR_INVALID_HANDLE, EBADF}, {windows.ERROR_TOO_MANY_OPEN_FILES, EMFILE},
}
