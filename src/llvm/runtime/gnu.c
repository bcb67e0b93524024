/* The GNU procedures that flang's runtime lacks, for Linux. The pass `gnu-procedures` passes each
 * integer in 64 bits, and each string with its length. Most return zero or the system's error number. */

#include "descriptor.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct cookie *cookie;
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): these are the names in the libraries. */
cookie _FortranAioBeginExternalFormattedInput(const char *, size_t, void *, int, const char *, int);
cookie _FortranAioBeginExternalFormattedOutput(const char *, size_t, void *, int, const char *, int);
cookie _FortranAioBeginUnformattedInput(int, const char *, int);
cookie _FortranAioBeginUnformattedOutput(int, const char *, int);
cookie _FortranAioBeginInquireUnit(int, const char *, int);
void _FortranAioEnableHandlers(cookie, bool, bool, bool, bool, bool);
bool _FortranAioSetAdvance(cookie, const char *, size_t);
bool _FortranAioInputDescriptor(cookie, const struct descriptor *);
bool _FortranAioOutputDescriptor(cookie, const struct descriptor *);
bool _FortranAioInquireCharacter(cookie, uint64_t, char *, size_t);
int _FortranAioEndIoStatement(cookie);
int *__errno_location(void);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int fnum_(const int *unit);
__attribute__((weak)) void dsecnds_(void);
_Noreturn void firabi_stop(const char *message, const char *file, size_t line);

/* `struct tm` starts with the nine numbers that `ltime` gives, in their order. */
struct calendar {
  int fields[9];
  long rest[4];
};
enum { SECOND, MINUTE, HOUR, DAY, MONTH, YEAR };
enum { FIELDS = 9 };

/* `struct statx`, which unlike `struct stat` is the same on every architecture. */
struct status {
  uint32_t mask, block_bytes;
  uint64_t attributes;
  uint32_t links, user, group;
  uint16_t mode, unused;
  uint64_t inode, bytes, blocks, attributes_mask;
  int64_t accessed[2], born[2], changed[2], modified[2];
  uint32_t special_device[2], device[2];
  uint64_t rest[14];
};

long time(long *), clock(void);
struct calendar *localtime_r(const long *, struct calendar *), *gmtime_r(const long *, struct calendar *);
char *ctime_r(const long *, char *), *strerror(int);
int statx(int folder, const char *path, int flags, unsigned mask, struct status *);
int link(const char *, const char *), symlink(const char *, const char *), kill(int, int), isatty(int);
int access(const char *, int);
unsigned umask(unsigned);
int posix_spawnp(int *child, const char *, void *, void *, const char *const *arguments, char **);
int waitpid(int child, int *status, int options);
extern char **environ;

enum { STANDARD_INPUT = 5, STANDARD_OUTPUT = 6, END_OF_RECORD = -2, CFI_TYPE_CHAR = 40, LONGEST_PATH = 4096 };
enum { CURRENT_FOLDER = -100, NO_FOLLOWING = 0x100, EMPTY_PATH = 0x1000, BASIC_STATUS = 0x7ff, INTERRUPTED = 4 };

static int64_t outcome(int returned) { return returned == 0 ? 0 : *__errno_location(); }

/* A name that is too long stays so, and the system refuses it. */
static const char *c_name(char to[static LONGEST_PATH + 1], const char *from, size_t length) {
  while (length > 0 && from[length - 1] == ' ') length--;
  if (length > LONGEST_PATH) length = LONGEST_PATH;
  __builtin_memcpy(to, from, length);
  to[length] = 0;
  return to;
}

static void assign_line(char *to, size_t length, const char *from) {
  for (size_t at = 0; at < length; at++) to[at] = (char)(*from && *from != '\n' ? *from++ : ' ');
}

/* One letter of the answer to an `inquire`. */
static char inquire(int unit, const char *keyword, size_t letter) {
  uint64_t hash = 1;
  while (*keyword) hash = 26 * hash + (uint64_t)(*keyword++ - 'a');
  char answer[12] = {0};
  cookie statement = _FortranAioBeginInquireUnit(unit, 0, 0);
  _FortranAioInquireCharacter(statement, hash, answer, sizeof answer);
  _FortranAioEndIoStatement(statement);
  return answer[letter];
}

/* It goes through the runtime, which has the unit's buffer. In a formatted file, a newline is the end of a record. */
static int64_t transfer(int unit, char *byte, bool reads) {
  /* foRmatted, unFormatted or unDefined; and sTream. */
  const char form = inquire(unit, "form", 2);
  const bool is_formatted = form == 'R', is_undefined = form == 'D';
  if (is_undefined) return -1;
  if (!is_formatted && inquire(unit, "access", 1) != 'T')
    firabi_stop("fgetc and fputc need a formatted unit, or one with stream access", 0, 0);
  const bool ends_record = is_formatted && !reads && *byte == '\n';
  cookie statement =
      is_formatted ? (reads ? _FortranAioBeginExternalFormattedInput : _FortranAioBeginExternalFormattedOutput)("(a)", 3, 0, unit, 0, 0)
                   : (reads ? _FortranAioBeginUnformattedInput : _FortranAioBeginUnformattedOutput)(unit, 0, 0);
  _FortranAioEnableHandlers(statement, true, false, false, false, false);
  if (!ends_record) {
    const struct descriptor item = {.base = byte, .element_bytes = 1, .type_code = CFI_TYPE_CHAR};
    if (is_formatted) _FortranAioSetAdvance(statement, "no", 2);
    (reads ? _FortranAioInputDescriptor : _FortranAioOutputDescriptor)(statement, &item);
  }
  const int status = _FortranAioEndIoStatement(statement);
  if (status == END_OF_RECORD) *byte = '\n';
  return status == 0 || status == END_OF_RECORD ? 0 : -1;
}

int64_t firabi_gnu_fgetc(int64_t unit, char *text, size_t length) {
  char byte = ' ';
  const int64_t status = transfer((int)unit, &byte, true);
  for (size_t at = 0; at < length; at++) text[at] = (char)(at == 0 ? byte : ' ');
  return status;
}

int64_t firabi_gnu_fputc(int64_t unit, char *text, size_t length) { return length ? transfer((int)unit, text, false) : -1; }
int64_t firabi_gnu_fget(char *text, size_t length) { return firabi_gnu_fgetc(STANDARD_INPUT, text, length); }
int64_t firabi_gnu_fput(char *text, size_t length) { return firabi_gnu_fputc(STANDARD_OUTPUT, text, length); }

static int64_t split_time(int64_t seconds, int64_t *values, bool is_local) {
  struct calendar date;
  const long moment = (long)seconds;
  if (!(is_local ? localtime_r : gmtime_r)(&moment, &date)) return -1;
  for (int at = 0; at < FIELDS; at++) values[at] = date.fields[at];
  return 0;
}

int64_t firabi_gnu_ltime(int64_t seconds, int64_t *values) { return split_time(seconds, values, true); }
int64_t firabi_gnu_gmtime(int64_t seconds, int64_t *values) { return split_time(seconds, values, false); }
int64_t firabi_gnu_time8(void) { return time(0); }
int64_t firabi_gnu_mclock8(void) { return clock(); }

int64_t firabi_gnu_itime(int64_t *values) {
  int64_t now[FIELDS];
  if (split_time(time(0), now, true)) return -1;
  values[0] = now[HOUR], values[1] = now[MINUTE], values[2] = now[SECOND];
  return 0;
}

int64_t firabi_gnu_idate(int64_t *values) {
  int64_t now[FIELDS];
  if (split_time(time(0), now, true)) return -1;
  values[0] = now[DAY], values[1] = now[MONTH] + 1, values[2] = now[YEAR] + 1900;
  return 0;
}

int64_t firabi_gnu_ctime(int64_t seconds, char *text, size_t length) {
  char line[64];
  const long moment = (long)seconds;
  assign_line(text, length, ctime_r(&moment, line) ? line : "");
  return 0;
}

int64_t firabi_gnu_gerror(char *text, size_t length) {
  assign_line(text, length, strerror(*__errno_location())); /* NOLINT(concurrency-mt-unsafe): known numbers have constant texts. */
  return 0;
}

static int descriptor_of(int64_t unit) { return fnum_(&(int){(int)unit}); }

static int64_t device_number(const uint32_t parts[2]) {
  const uint64_t major = parts[0], minor = parts[1];
  return (int64_t)((major & 0xfffff000) << 32 | (major & 0xfff) << 8 | (minor & 0xffffff00) << 12 | (minor & 0xff));
}

static int64_t describe_file(int folder, const char *path, int flags, int64_t *values) {
  struct status it;
  if (statx(folder, path, flags, BASIC_STATUS, &it)) return *__errno_location();
  const int64_t fields[] = {device_number(it.device), (int64_t)it.inode, it.mode, it.links, it.user, it.group,
                            device_number(it.special_device), (int64_t)it.bytes, it.accessed[0], it.modified[0],
                            it.changed[0], it.block_bytes, (int64_t)it.blocks};
  __builtin_memcpy(values, fields, sizeof fields);
  return 0;
}

int64_t firabi_gnu_stat(const char *name, size_t length, int64_t *values) {
  char path[LONGEST_PATH + 1];
  return describe_file(CURRENT_FOLDER, c_name(path, name, length), 0, values);
}

int64_t firabi_gnu_lstat(const char *name, size_t length, int64_t *values) {
  char path[LONGEST_PATH + 1];
  return describe_file(CURRENT_FOLDER, c_name(path, name, length), NO_FOLLOWING, values);
}

int64_t firabi_gnu_fstat(int64_t unit, int64_t *values) { return describe_file(descriptor_of(unit), "", EMPTY_PATH, values); }
int64_t firabi_gnu_isatty(int64_t unit) { return isatty(descriptor_of(unit)); }
int64_t firabi_gnu_kill(int64_t process, int64_t signal) { return outcome(kill((int)process, (int)signal)); }
int64_t firabi_gnu_umask(int64_t mask) { return umask((unsigned)mask); }

int64_t firabi_gnu_link(const char *old, size_t old_length, const char *new, size_t new_length) {
  char paths[2][LONGEST_PATH + 1];
  return outcome(link(c_name(paths[0], old, old_length), c_name(paths[1], new, new_length)));
}

int64_t firabi_gnu_symlnk(const char *old, size_t old_length, const char *new, size_t new_length) {
  char paths[2][LONGEST_PATH + 1];
  return outcome(symlink(c_name(paths[0], old, old_length), c_name(paths[1], new, new_length)));
}

/* flang's runtime has an `access_` that takes its arguments in the wrong order, and an `fnum_` that implicit
 * typing takes for real. They are linked if this neighbour is, and then the program cannot have its own. */
int64_t firabi_gnu_has_flangs(void) { return dsecnds_ != 0; }

int64_t firabi_gnu_fnum(int64_t unit) { return descriptor_of(unit); }

int64_t firabi_gnu_access(const char *name, size_t length, const char *mode, size_t mode_length) {
  char path[LONGEST_PATH + 1];
  int wanted = 0;
  for (size_t at = 0; at < mode_length; at++) {
    const int letter = mode[at] | ' ';
    if (letter != ' ' && letter != 'r' && letter != 'w' && letter != 'x') return -1;
    wanted |= (letter == 'r') << 2 | (letter == 'w') << 1 | (letter == 'x');
  }
  return outcome(access(c_name(path, name, length), wanted));
}

/* The mode has the syntax of the command, which therefore reads it. No shell sees either string. */
int64_t firabi_gnu_chmod(const char *name, size_t name_length, const char *mode, size_t mode_length) {
  char words[2][LONGEST_PATH + 1];
  const char *arguments[] = {"chmod", "-f", "--", c_name(words[0], mode, mode_length), c_name(words[1], name, name_length), 0};
  int child = 0, status = 1;
  if (posix_spawnp(&child, "/bin/chmod", 0, 0, arguments, environ)) return 1;
  while (waitpid(child, &status, 0) < 0 && *__errno_location() == INTERRUPTED) continue;
  return status != 0;
}
