// What -fprofile-generate links into a program or a shared library. At exit it
// adds each unit's counts to those in the unit's file, whose format is that of package profile.
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef unsigned long word;

struct call { word total; void *target; word lead; };

struct func {
  const char *name; // quoted
  void *address;    // null if no pointer can lead to it
  word *counters;   // the entries, the edges, and then the calls
  word checksum, edges, calls;
};

struct unit {
  void (*writer)(void); // named only so that linking without this file fails
  const char *folder, *path;
  const struct func *funcs;
  word count;
};

extern const struct unit __start_hone_profiles[] __attribute__((weak, visibility("hidden")));
extern const struct unit __stop_hone_profiles[] __attribute__((weak, visibility("hidden")));

static struct call *calls_of(const struct func *f) { return (struct call *)(f->counters + 1 + f->edges); }

// reader walks the file of earlier runs: first to check it, and then to add its counts.
struct reader { FILE *file; word sum; int failed, adding; };

static void expect(struct reader *r, const char *text) {
  while (*text && !r->failed) r->failed = getc(r->file) != (unsigned char)*text++;
}

static word read_number(struct reader *r) {
  word n = 0;
  r->failed = r->failed || fscanf(r->file, " %lu", &n) != 1;
  r->sum += n;
  return n;
}

static void read_count(struct reader *r, word *counter) {
  word n = read_number(r);
  if (r->adding) *counter += n;
}

static void read_call(struct reader *r, const struct unit *u, struct call *call) {
  char name[4096] = "";
  expect(r, "\ncall");
  read_count(r, &call->total);
  word lead = read_number(r);
  r->failed = r->failed || fscanf(r->file, " %4095[^\n]", name) != 1;
  for (const struct func *f = u->funcs; r->adding && lead && f < u->funcs + u->count; f++) {
    if (strcmp(f->name, name) != 0) continue;
    if (call->target == f->address) call->lead += lead;
    else if (call->lead >= lead) call->lead -= lead;
    else call->lead = lead - call->lead, call->target = f->address;
  }
}

// read_unit reports whether the file is intact, and of the same functions.
static int read_unit(FILE *file, const struct unit *u, int adding) {
  struct reader r = {file, 0, 0, adding};
  rewind(file);
  expect(&r, "hone profile 1");
  for (const struct func *f = u->funcs; f < u->funcs + u->count; f++) {
    expect(&r, "\nfunc");
    if (read_number(&r) != f->checksum) return 0;
    read_count(&r, &f->counters[0]);
    expect(&r, " ");
    expect(&r, f->name);
    expect(&r, "\nedges");
    for (word i = 1; i <= f->edges; i++) read_count(&r, &f->counters[i]);
    for (word i = 0; i < f->calls; i++) read_call(&r, u, &calls_of(f)[i]);
  }
  expect(&r, "\nend");
  word sum = r.sum;
  return read_number(&r) == sum && !r.failed;
}

static word write_number(FILE *file, word n) {
  fprintf(file, " %lu", n);
  return n;
}

static word write_call(FILE *file, const struct unit *u, struct call call) {
  const char *name = NULL;
  for (const struct func *f = u->funcs; call.lead && call.target && f < u->funcs + u->count; f++)
    if (f->address == call.target) name = f->name;
  if (!name) name = "\"\"", call.lead = 0;
  fprintf(file, "\ncall %lu %lu %s", call.total, call.lead, name);
  return call.total + call.lead;
}

static void write_unit(FILE *file, const struct unit *u) {
  word sum = 0;
  rewind(file);
  fputs("hone profile 1", file);
  for (const struct func *f = u->funcs; f < u->funcs + u->count; f++) {
    fputs("\nfunc", file);
    sum += write_number(file, f->checksum);
    sum += write_number(file, f->counters[0]);
    fprintf(file, " %s\nedges", f->name);
    for (word i = 1; i <= f->edges; i++) sum += write_number(file, f->counters[i]);
    for (word i = 0; i < f->calls; i++) sum += write_call(file, u, calls_of(f)[i]);
  }
  fprintf(file, "\nend %lu\n", sum);
}

// save holds a lock from reading to writing, since several processes may end at once.
static int save(const struct unit *u) {
  mkdir(u->folder, 0777);
  int descriptor = open(u->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "r+");
  if (!file) return 0;
  flock(descriptor, LOCK_EX);
  if (read_unit(file, u, 0)) read_unit(file, u, 1);
  write_unit(file, u);
  int written = fflush(file) == 0 && !ferror(file) && ftruncate(descriptor, ftell(file)) == 0;
  return fclose(file) == 0 && written;
}

__attribute__((destructor(101), visibility("hidden"))) void __hone_write_profiles(void) {
  for (const struct unit *u = __start_hone_profiles; u < __stop_hone_profiles; u++)
    if (!save(u)) fprintf(stderr, "hone: cannot write the profile %s: %m\n", u->path);
}
