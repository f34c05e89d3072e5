#if os(Linux)
  import Dispatch

  /// Runs tasks on the event loop's thread, or on the shared pool when there is no loop.
  final class LoopTaskExecutor: TaskExecutor {
    private let inbox: Inbox

    init(inbox: Inbox) { self.inbox = inbox }

    func enqueue(_ job: consuming ExecutorJob) {
      let job = UnownedJob(job)
      do { try inbox.submit(.run(job, self)) } catch { runOnSharedPool(job) }
    }

    func run(_ job: UnownedJob) { job.runSynchronously(on: asUnownedTaskExecutor()) }

    func runOnSharedPool(_ job: UnownedJob) { DispatchQueue.global().async { self.run(job) } }
  }
#endif
