import Dispatch
import Synchronization

/// Runs a task on the thread that waits for it, so that the wait needs no other thread.
final class BlockedThread: TaskExecutor {
  private struct State {
    var jobs: [UnownedJob] = []
    /// Takes the jobs once the thread has stopped waiting.
    var successor: QueueTaskExecutor?
  }

  private let state = Mutex(State())
  /// Signalled once for each job, and once more by `release`.
  private let wakeUps = DispatchSemaphore(value: 0)

  func enqueue(_ job: consuming ExecutorJob) {
    let job = UnownedJob(job)
    let successor = state.withLock { state in
      if state.successor == nil { state.jobs.append(job) }
      return state.successor
    }
    if let successor { successor.run(job, for: self) } else { wakeUps.signal() }
  }

  /// Runs jobs until `release` is called or the limit passes. Later ones run on another thread.
  func runJobs(until limit: DispatchTime) {
    while .now() < limit, wakeUps.wait(timeout: limit) == .success,
      let job = state.withLock({ $0.jobs.isEmpty ? nil : $0.jobs.removeFirst() })
    {
      job.runSynchronously(on: asUnownedTaskExecutor())
    }
    release()
  }

  /// Lets the thread go.
  func release() {
    let handover: (QueueTaskExecutor, [UnownedJob])? = state.withLock { state in
      guard state.successor == nil else { return nil }
      let successor = QueueTaskExecutor()
      defer { state = State(successor: successor) }
      return (successor, state.jobs)
    }
    guard let (successor, jobs) = handover else { return }
    for job in jobs { successor.run(job, for: self) }
    wakeUps.signal()
  }
}
