// Tells ThreadSanitizer about two hand-overs inside the Swift runtime, which is not instrumented.
//
// Each would look like a race on whatever is handed over. A suppression would hide real races too, so
// sanitize.sh has the linker wrap the runtime's functions instead.
#include <sanitizer/tsan_interface.h>
#include <stdint.h>

// A contended Synchronization.Mutex changes hands in the kernel.

#define LOCK "$s15Synchronization12_MutexHandleV9_lockSlowyys6UInt32VF"
#define UNLOCK "$s15Synchronization12_MutexHandleV11_unlockSlowyyF"
#define METHOD __attribute__((swiftcall)) void
#define SELF __attribute__((swift_context)) void *

METHOD real_lock(uint32_t thread, SELF mutex) __asm__("__real_" LOCK);
METHOD real_unlock(SELF mutex) __asm__("__real_" UNLOCK);
METHOD wrapped_lock(uint32_t thread, SELF mutex) __asm__("__wrap_" LOCK);
METHOD wrapped_unlock(SELF mutex) __asm__("__wrap_" UNLOCK);

METHOD wrapped_lock(uint32_t thread, SELF mutex) {
  real_lock(thread, mutex);
  __tsan_acquire(mutex);
}

METHOD wrapped_unlock(SELF mutex) {
  __tsan_release(mutex);
  real_unlock(mutex);
}

// Resuming a continuation releases its task, and running a task acquires it. A task that is resumed
// before it has suspended simply goes on, with no acquire. The next thing it does is to free a frame.

__attribute__((swiftcall)) void *swift_task_getCurrent(void);
METHOD __real_swift_task_dealloc(void *frame);

METHOD __wrap_swift_task_dealloc(void *frame) {
  void *task = swift_task_getCurrent();
  if (task) __tsan_acquire(task);
  __real_swift_task_dealloc(frame);
}
