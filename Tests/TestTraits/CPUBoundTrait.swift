import Dispatch
import Testing

/// Runs tests that compute for seconds on a thread of their own. On the cooperative pool, two of them
/// would hold up every other test while its timeouts ran.
public struct CPUBoundTrait: SuiteTrait, TestTrait, TestScoping {
  private final class Lane: TaskExecutor {
    private let queue = DispatchQueue(label: "tests.cpu-bound")

    func enqueue(_ job: consuming ExecutorJob) {
      let job = UnownedJob(job)
      queue.async { job.runSynchronously(on: self.asUnownedTaskExecutor()) }
    }
  }

  public func provideScope(
    for test: Test, testCase: Test.Case?, performing function: @Sendable () async throws -> Void
  ) async throws {
    try await withTaskExecutorPreference(Lane()) { try await function() }
  }
}

extension Trait where Self == CPUBoundTrait {
  public static var cpuBound: Self { CPUBoundTrait() }
}
