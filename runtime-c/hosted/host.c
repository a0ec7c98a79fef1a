// What the runtime asks of libc in a program that has C of its own, and what cgo's output asks of the runtime.
#define _GNU_SOURCE
#include <errno.h>
#include <grp.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

// These run Go as goroutine g: the first on this stack, and the second on g's own.
void fv_call_go(void *g, void *code, void *a, void *b, void *c);
void fv_call_back(void *g, void *code, void *arguments);

extern char boot[] __asm__("runtime.bootHosted"), first_system_g[] __asm__("runtime.firstSystemG"),
    first_thread[] __asm__("runtime.firstThread"), thread_main[] __asm__("runtime.threadMain"),
    adopt_thread[] __asm__("runtime.adoptThread"), handle_signal[] __asm__("runtime.handleSignal");

// The runtime's record of this thread, if it has one.
__thread char *fv_thread;
static __thread jmp_buf *thread_end;

static void *field(char *record, size_t offset) { return *(void **)(record + offset); }

// Delve looks here for the thread's system goroutine, which leads it to the running one.
__thread void *fv_system_goroutine __asm__("runtime.tlsg");

static void set_thread(char *record) {
  fv_thread = record;
  fv_system_goroutine = record ? field(record, M_SYSTEM) : 0;
}

static void *run_thread(void *record) {
  jmp_buf end;
  thread_end = &end;
  set_thread(record);
  if (!_setjmp(end)) fv_call_go(field(record, M_SYSTEM), thread_main, 0, 0, 0);
  return 0;
}

static intptr_t start_thread(void *record) {
  pthread_t thread;
  int error = pthread_create(&thread, 0, run_thread, record);
  if (!error) pthread_detach(thread);
  return -error;
}

static void end_thread(void) {
  set_thread(0);
  _longjmp(*thread_end, 1);
}

// The records that wait for a thread of C's to call Go. A thread keeps its record until it ends.
static struct {
  pthread_mutex_t lock;
  pthread_cond_t filled;
  pthread_key_t owner;
  char *first;
} spare = {.lock = PTHREAD_MUTEX_INITIALIZER, .filled = PTHREAD_COND_INITIALIZER};

static void offer_record(char *record) {
  pthread_mutex_lock(&spare.lock);
  *(char **)(record + M_NEXT_IDLE) = spare.first;
  __atomic_store_n(&spare.first, record, __ATOMIC_RELAXED);
  pthread_cond_signal(&spare.filled);
  pthread_mutex_unlock(&spare.lock);
}

static void release_record(void *record) {
  set_thread(0);
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, 0);
  offer_record(record);
}

static char *take_record(void) {
  pthread_mutex_lock(&spare.lock);
  while (!spare.first) pthread_cond_wait(&spare.filled, &spare.lock);
  char *record = spare.first;
  __atomic_store_n(&spare.first, field(record, M_NEXT_IDLE), __ATOMIC_RELAXED);
  pthread_mutex_unlock(&spare.lock);
  pthread_setspecific(spare.owner, record);
  fv_call_go(field(record, M_SYSTEM), adopt_thread, 0, 0, 0);
  return record;
}

void crosscall2(void *code, void *arguments, int size, uintptr_t context) {
  (void)size, (void)context;
  if (!fv_thread) set_thread(take_record());
  fv_call_back(field(fv_thread, M_CURRENT), code, arguments);
}

// Stacks never move, no traceback goes through C, and take_record waits for the program's initialisers.
char *_cgo_topofstack(void) { return 0; }
uintptr_t _cgo_wait_runtime_init_done(void) { return 0; }
void _cgo_release_context(uintptr_t context) { (void)context; }

// The handlers that C had set before Go started.
static struct sigaction earlier[NSIG];

static intptr_t forward_signal(int signal, siginfo_t *info, void *context) {
  const struct sigaction *action = &earlier[signal];
  if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN) return 0;
  if (action->sa_flags & SA_SIGINFO) action->sa_sigaction(signal, info, context);
  else action->sa_handler(signal);
  return 1;
}

// A library takes over a signal only while Go asks for it, and the program may have changed its handler since the start.
static void lend_signal(int signal, int is_returned) {
  sigaction(signal, is_returned ? &earlier[signal] : 0, is_returned ? 0 : &earlier[signal]);
}

#ifdef LIBRARY
enum { IS_LIBRARY = 1 };
#else
enum { IS_LIBRARY = 0 };
#endif

// The thread that the runtime started on.
static pid_t first_thread_id;

static void on_signal(int number, siginfo_t *info, void *context) {
  int saved = errno;
  int is_fault = info->si_code > 0 && (number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL ||
                                       number == SIGTRAP);
  // Another Go library in the process may have sent it.
  if (IS_LIBRARY && number == SIGURG) forward_signal(number, info, context);
  if (fv_thread) fv_call_go(field(fv_thread, M_SIGNAL), handle_signal, (void *)(intptr_t)number, info, context);
  // A thread that Go does not know dies of its own faults as it would without Go, and passes on any other signal.
  else if (is_fault || (IS_LIBRARY && number == SIGPIPE && earlier[SIGPIPE].sa_handler != SIG_IGN)) {
    if (!forward_signal(number, info, context)) {
      signal(number, SIG_DFL);
      if (!is_fault) raise(number);
    }
  } else if (!IS_LIBRARY || number != SIGURG) syscall(SYS_tgkill, getpid(), first_thread_id, number);
  errno = saved;
}

// Calls the first word with the others, and gives errno if it fails.
static int call_libc(const uintptr_t words[4]) {
  return ((int (*)(uintptr_t, uintptr_t, uintptr_t))words[0])(words[1], words[2], words[3]) == -1 ? errno : 0;
}

static sem_t has_handlers;

static void release_loader(void) { sem_post(&has_handlers); }

// Mirrored by hostTable in runtime-go/hosted/host.go.
static const void *const table[] = {
    start_thread, end_thread, offer_record, &spare.first, on_signal, forward_signal, lend_signal,
    IS_LIBRARY ? release_loader : 0,        call_libc,    setenv,    unsetenv,       clearenv,
    setegid,      seteuid,    setgid,       setgroups,    setregid,  setresgid,      setresuid,
    setreuid,     setuid,
};

static void *start_runtime(void *arguments) {
  for (int signal = 1; signal < NSIG; signal++) sigaction(signal, 0, &earlier[signal]);
  if (pthread_key_create(&spare.owner, release_record)) abort();
  fv_thread = first_thread;
  fv_system_goroutine = first_system_g;
  first_thread_id = syscall(SYS_gettid);
  // The kernel put the count just before the arguments, and the environment and the auxiliary vector after them.
  fv_call_go(first_system_g, boot, (char **)arguments - 1, (void *)table, 0);
  abort();
}

#ifdef LIBRARY
// glibc gives a constructor the program's arguments. The packages' initialisers run beside the program, but the signal
// handlers are set before it goes on, so that its own come later.
__attribute__((constructor)) static void start_library(int count, char **arguments) {
  (void)count;
  pthread_t thread;
  if (sem_init(&has_handlers, 0, 0) || pthread_create(&thread, 0, start_runtime, arguments)) abort();
  while (sem_wait(&has_handlers)) continue;
}
#else
int main(int count, char **arguments) {
  (void)count;
  start_runtime(arguments);
}
#endif
