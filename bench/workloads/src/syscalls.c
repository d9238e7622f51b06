// Patterns of system calls, for measuring WASI. "--prepare" makes their files in ./scratch and lists the patterns.
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include "workload.h"

enum { small = 64, large = 1 << 20, file_size = 8 << 20, depth = 3, folders = 6, files = 12 };
static char buffer[large];

static long check(long result) {
    if (result < 0) perror("syscalls"), exit(1);
    return result;
}

static void write_file(const char *path, size_t piece, int times) {
    int fd = check(open(path, O_WRONLY | O_CREAT, 0666));
    for (; times > 0; times--) {
        check(lseek(fd, 0, SEEK_SET));
        for (size_t at = 0; at < file_size; at += piece) mix(check(write(fd, buffer, piece)));
    }
    close(fd);
}

static int open_input(void) { return check(open("scratch/input", O_RDONLY)); }

static void read_input(size_t piece, int times) {
    for (int fd = open_input(); times > 0; times--)
        for (check(lseek(fd, 0, SEEK_SET)); check(read(fd, buffer, piece));) mix(buffer[piece - 1]);
}

static void make_tree(const char *path, int levels) {
    char child[256];
    mkdir(path, 0777);
    for (int i = 0; i < files + (levels ? folders : 0); i++) {
        sprintf(child, "%s/entry-%d", path, i);
        if (i < files) close(check(open(child, O_WRONLY | O_CREAT, 0666)));
        else make_tree(child, levels - 1);
    }
}

// Counts the entries beneath path, and takes the status of each if asked.
static long walk(const char *path, int with_status) {
    DIR *folder = opendir(path);
    check(folder ? 0 : -1);
    long count = 0;
    for (struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_name[0] == '.') continue;
        char child[256];
        struct stat status;
        stpcpy(stpcpy(stpcpy(child, path), "/"), entry->d_name);
        if (with_status) check(lstat(child, &status));
        count += 1 + (entry->d_type == DT_DIR ? walk(child, with_status) : 0);
    }
    closedir(folder);
    return count;
}

#define REPEAT(times) for (int i = 0; i < (times); i++)
static const char deep_file[] = "scratch/tree/entry-12/entry-13/entry-0";
static struct stat status;
static struct timespec now;

static void small_writes(void) { write_file("scratch/output", small, 1); }
static void large_writes(void) { write_file("scratch/output", large, 100); }
static void small_reads(void) { read_input(small, 2); }
static void large_reads(void) { read_input(large, 100); }
static void preads(void) { int fd = open_input(); REPEAT(200000) mix(check(pread(fd, buffer, 512, next_random() % (file_size - 512)))); }
static void seeks(void) { int fd = open_input(); REPEAT(400000) mix(check(lseek(fd, i, SEEK_SET))); }
static void walks(void) { REPEAT(20) mix(walk("scratch/tree", 0)); }
static void stat_walks(void) { REPEAT(8) mix(walk("scratch/tree", 1)); }
static void stats(void) { REPEAT(60000) check(stat(deep_file, &status)), mix(status.st_size); }
static void opens(void) { REPEAT(40000) mix(close(check(open(deep_file, O_RDONLY)))); }
static void prints(void) { REPEAT(100000) printf("line %d\n", i), fflush(stdout); }
static void clocks(void) { REPEAT(500000) check(clock_gettime(CLOCK_MONOTONIC, &now) | clock_gettime(CLOCK_REALTIME, &now)); }
static void randoms(void) { REPEAT(300000) check(getentropy(buffer, 16)); }

static const struct { const char *name; void (*run)(void); } patterns[] = {
    {"small-writes", small_writes}, {"large-writes", large_writes}, {"small-reads", small_reads}, {"large-reads", large_reads},
    {"pread", preads}, {"seek", seeks}, {"walk", walks}, {"walk-and-stat", stat_walks}, {"stat", stats}, {"open", opens},
    {"print", prints}, {"clock", clocks}, {"random", randoms},
};

int main(int argc, char **argv) {
    const char *asked = argc > 1 ? argv[1] : "";
    int preparing = !strcmp(asked, "--prepare");
    if (preparing) {
        REPEAT(large) buffer[i] = next_random() & 127;
        mkdir("scratch", 0777);
        make_tree("scratch/tree", depth);
        write_file("scratch/input", large, 1);
    }
    REPEAT(sizeof patterns / sizeof *patterns) {
        if (preparing) puts(patterns[i].name);
        if (!strcmp(asked, patterns[i].name)) patterns[i].run();
    }
    return preparing ? 0 : report();
}
