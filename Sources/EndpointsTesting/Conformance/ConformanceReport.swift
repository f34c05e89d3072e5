/// How an executor did on the conformance suite, case by case.
///
/// ```swift
/// let report = await ConformanceReport { MyExecutor(configuration: $0) }
/// XCTAssertEqual(report.failures, [])
/// ```
public struct ConformanceReport: Sendable, CustomStringConvertible {
  /// The names of the cases that passed, in the order given.
  public private(set) var passed: [String] = []

  /// The cases that failed, in the order given.
  public private(set) var failures: [ConformanceCase.Failure] = []

  /// Runs cases, a few at a time, each under its own `timeLimit`.
  public init(
    running cases: [ConformanceCase] = ConformanceCase.all, timeLimit: Duration = .seconds(120),
    on makeExecutor: @escaping ConformanceCase.ExecutorFactory
  ) async {
    var outcomes = [ConformanceCase.Failure?](repeating: nil, count: cases.count)
    await withTaskGroup(of: (Int, ConformanceCase.Failure?).self) { group in
      for (index, rule) in cases.enumerated() {
        group.addTask {
          do throws(ConformanceCase.Failure) {
            try await rule.run(timeLimit: timeLimit, on: makeExecutor)
            return (index, nil)
          } catch {
            return (index, error)
          }
        }
      }
      for await (place, outcome) in group { outcomes[place] = outcome }
    }
    passed = zip(cases, outcomes).filter { $1 == nil }.map(\.0.name)
    failures = outcomes.compactMap { $0 }
  }

  /// A line for each case, and the totals.
  public var description: String {
    let lines = passed.map { "pass \($0)" } + failures.map { "FAIL \($0)" }
    return (lines + ["\(passed.count) passed, \(failures.count) failed"]).joined(separator: "\n")
  }
}
