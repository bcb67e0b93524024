/* How any object reaches the reports of the main program, without carrying a copy of them. */

#include "reports.h"

void firabi_before_error_exit(size_t is_quiet) {
  if (!is_quiet && &firabi_reporter && firabi_reporter.before_error_exit) firabi_reporter.before_error_exit();
}

void firabi_enter_thread(void) {
  static _Thread_local char firabi_is_known;
  if (firabi_is_known) return;
  firabi_is_known = 1;
  if (&firabi_reporter && firabi_reporter.watch_thread) firabi_reporter.watch_thread();
}
