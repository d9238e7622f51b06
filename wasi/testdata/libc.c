/* The layouts, flags and error numbers agree with wasi-libc's (needs a writable current directory). */
#define _XOPEN_SOURCE 700
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>
#define CHECK(c) do { if (!(c)) { printf("failed at line %d, errno %d\n", __LINE__, errno); return 1; } } while (0)

static int files(void) {
    struct stat st;
    struct timespec times[2] = {{1, 2000}, {3, 4000}};
    int fd = open("f", O_RDWR | O_CREAT | O_APPEND, 0600);
    CHECK(fd >= 0 && (fcntl(fd, F_GETFL) & (O_ACCMODE | O_APPEND)) == (O_RDWR | O_APPEND));
    CHECK(write(fd, "abc", 3) == 3 && lseek(fd, 0, SEEK_SET) == 0 && write(fd, "d", 1) == 1);
    CHECK(futimens(fd, times) == 0 && link("f", "g") == 0 && stat("g", &st) == 0);
    CHECK(S_ISREG(st.st_mode) && st.st_size == 4 && st.st_nlink == 2);
    CHECK(st.st_atim.tv_sec == 1 && st.st_mtim.tv_sec == 3 && st.st_mtim.tv_nsec == 4000);
    CHECK(!isatty(fd) && !isatty(1) && access("f", R_OK | W_OK) == 0);
    CHECK(shutdown(fd, SHUT_RD) == -1 && errno == ENOTSOCK);
    CHECK(close(fd) == 0 && close(fd) == -1 && errno == EBADF);
    CHECK(open("../f", O_RDONLY) == -1 && errno == EPERM);
    return 0;
}

static int directories(void) {
    char name[300];
    CHECK(mkdir("d", 0700) == 0 && mkdir("d", 0700) == -1 && errno == EEXIST);
    for (int i = 0; i < 100; i++) {
        snprintf(name, sizeof name, "d/%0200d", i);
        CHECK(mkdir(name, 0700) == 0);
    }
    CHECK(rmdir("d") == -1 && errno == ENOTEMPTY);
    CHECK(rename("f", "d") == -1 && errno == EISDIR);
    DIR *dir = opendir("d");
    int count = 0;
    long place = 0;
    for (struct dirent *entry; (entry = readdir(dir)); count++) {
        CHECK(entry->d_type == DT_DIR);
        if (count == 50) place = telldir(dir);
        if (count == 51) strcpy(name, entry->d_name);
    }
    seekdir(dir, place);
    CHECK(count == 102 && strcmp(readdir(dir)->d_name, name) == 0);
    return closedir(dir);
}

int main(void) { return files() || directories(); }
