import Dispatch

/// Runs tasks on a serial queue, which gets a thread even while the shared pool has none to spare.
final class QueueTaskExecutor: TaskExecutor {
  private let queue = DispatchQueue(label: "endpoints.task")

  func enqueue(_ job: consuming ExecutorJob) { run(UnownedJob(job), for: self) }

  /// Runs a job that was given to `owner`.
  func run(_ job: UnownedJob, for owner: some TaskExecutor) {
    queue.async { job.runSynchronously(on: owner.asUnownedTaskExecutor()) }
  }
}
