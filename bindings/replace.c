// Replacing a file all at once: a Lua file handle on a temporary, which takes the target's name
// when committed and is removed if closed before that.
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_ATTEMPTS = 1000 };

typedef struct {
  luaL_Stream stream;
  char target[PATH_MAX];
  char temporary[PATH_MAX + 64]; // empty when writing straight to a pipe or a device
} replacement;

static int folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (int)(slash - path) + 1 : 0;
}

static bool is_in_folder(const char *path, const char *folder) {
  size_t length = strlen(folder);
  return (size_t)folder_length(path) == length && strncmp(path, folder, length) == 0;
}

// The descriptor that a name such as /dev/fd/1 stands for, or -1.
static int descriptor_named(const char *path) {
  const char *name = path + folder_length(path);
  if (!is_in_folder(path, "/dev/fd/") && !is_in_folder(path, "/proc/self/fd/")) return -1;
  char *end;
  long number = strtol(name, &end, 10);
  return end > name && !*end && number >= 0 && number < INT_MAX ? (int)number : -1;
}

// Unlike realpath, it also follows a link to a file that is not there yet.
static bool follow_links(char path[PATH_MAX]) {
  for (int links = 0; links < MOST_LINKS; links++) {
    char next[PATH_MAX];
    ssize_t length = descriptor_named(path) < 0 ? readlink(path, next, sizeof next) : -1;
    if (length <= 0) return true;
    int kept = next[0] == '/' ? 0 : folder_length(path);
    errno = ENAMETOOLONG;
    if (kept + length >= PATH_MAX) return false;
    memcpy(path + kept, next, (size_t)length);
    path[kept + length] = '\0';
  }
  errno = ELOOP;
  return false;
}

// Its name does not contain the target's, which may already be as long as a name can be.
static int create_temporary(replacement *file, mode_t mode) {
  static atomic_uint serial;
  for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    snprintf(file->temporary, sizeof file->temporary, "%.*s.accel-%d-%u.tmp",
             folder_length(file->target), file->target, (int)getpid(), serial++);
    int descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor >= 0) return descriptor;
    if (errno != EEXIST) break;
  }
  file->temporary[0] = '\0';
  return -1;
}

static int open_target(replacement *file) {
  if (!follow_links(file->target)) return -1;
  int inherited = descriptor_named(file->target);
  if (inherited >= 0) {
    fflush(stdout); // what was printed comes first
    return fcntl(inherited, F_DUPFD_CLOEXEC, 0);
  }
  struct stat old;
  if (stat(file->target, &old) != 0) return errno == ENOENT ? create_temporary(file, 0666) : -1;
  if (!S_ISREG(old.st_mode)) return open(file->target, O_WRONLY | O_CLOEXEC | O_NOCTTY);
  if (faccessat(AT_FDCWD, file->target, W_OK, AT_EACCESS) != 0) return -1;
  int descriptor = create_temporary(file, 0600);
  if (descriptor < 0) return -1;
  // Only root may keep another's ownership. A new group gets no more rights than everyone had.
  bool same_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                    fchown(descriptor, (uid_t)-1, old.st_gid) == 0;
  fchmod(descriptor, old.st_mode & (same_group ? 0777 : 0707 | (old.st_mode & 07) << 3));
  return descriptor;
}

static void remove_temporary(replacement *file) {
  int reason = errno;
  if (file->temporary[0]) unlink(file->temporary);
  file->temporary[0] = '\0';
  errno = reason;
}

static int abandon(lua_State *L) {
  replacement *file = luaL_checkudata(L, 1, LUA_FILEHANDLE);
  remove_temporary(file);
  return luaL_fileresult(L, fclose(file->stream.f) == 0, NULL);
}

static _Noreturn void raise_unwritten(lua_State *L, const char *path) {
  raise_invalid(L, "cannot write %s: %s", path, strerror(errno));
}

static int begin_replacement(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  replacement *file = lua_newuserdatauv(L, sizeof *file, 0);
  memset(file, 0, sizeof *file);
  luaL_setmetatable(L, LUA_FILEHANDLE);
  errno = path[0] ? ENAMETOOLONG : ENOENT;
  if (!path[0] || snprintf(file->target, PATH_MAX, "%s", path) >= PATH_MAX)
    raise_unwritten(L, path);
  int descriptor = open_target(file);
  if (descriptor < 0) raise_unwritten(L, path);
  file->stream.f = fdopen(descriptor, "wb");
  if (!file->stream.f) {
    remove_temporary(file);
    close(descriptor);
    raise_unwritten(L, path);
  }
  file->stream.closef = abandon;
  return 1;
}

// Makes the new name outlast a power cut. Not every file system can, and the file is whole anyway.
static void sync_folder(char *target) {
  target[folder_length(target)] = '\0';
  int folder = open(target[0] ? target : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

static int commit_replacement(lua_State *L) {
  replacement *file = luaL_checkudata(L, 1, LUA_FILEHANDLE);
  const char *path = luaL_checkstring(L, 2);
  if (file->stream.closef != abandon) raise_invalid(L, "cannot write %s: it was closed", path);
  FILE *stream = file->stream.f;
  errno = EIO; // for a failure that an earlier write left behind
  if (fflush(stream) != 0 || ferror(stream)) raise_unwritten(L, path);
  if (file->temporary[0] && fsync(fileno(stream)) != 0 && errno != EINVAL) raise_unwritten(L, path);
  file->stream.closef = NULL;
  if (fclose(stream) != 0 || (file->temporary[0] && rename(file->temporary, file->target) != 0)) {
    remove_temporary(file);
    raise_unwritten(L, path);
  }
  if (file->temporary[0]) sync_folder(file->target);
  return 0;
}

static const luaL_Reg functions[] = {{"begin_replacement", begin_replacement},
                                     {"commit_replacement", commit_replacement},
                                     {NULL, NULL}};

void open_replace(lua_State *L) {
  luaL_setfuncs(L, functions, 0);
}
