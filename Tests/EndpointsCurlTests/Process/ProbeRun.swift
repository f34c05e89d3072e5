#if os(Linux)
  import Foundation
  import TestSupport
  import Testing

  /// One run of the `Probe` program, which is built beside the tests.
  struct ProbeRun {
    /// A sanitizer's own memory would swamp what a test measures.
    static let isSanitized = ["__asan_init", "__tsan_init"].contains { (name: String) in
      dlsym(nil, name) != nil
    }

    let outcome: ChildProcess.Outcome

    /// Runs a scenario to its end, whatever its status.
    init(
      _ scenario: String, _ arguments: [String: any CustomStringConvertible],
      environment: [String: String] = [:], timeout: Duration = .seconds(180)
    ) async throws {
      let tests = try FileManager.default.destinationOfSymbolicLink(atPath: "/proc/self/exe")
      let program = URL(fileURLWithPath: tests).deletingLastPathComponent().path + "/Probe"
      outcome = try await ChildProcess.run(
        [program, scenario] + arguments.map { "\($0)=\($1)" },
        // Swift's crash reporter takes many seconds, which would make a crash look like a hang.
        environment: environment.merging(["SWIFT_BACKTRACE": "enable=no"]) { $1 }, timeout: timeout)
    }

    func text(_ name: String, sourceLocation: SourceLocation = #_sourceLocation) throws -> String {
      try #require(
        outcome.status == 0, "\(outcome.output)\(outcome.errors)", sourceLocation: sourceLocation)
      let line = outcome.output.split(separator: "\n").first { $0.hasPrefix(name + "=") }
      return String(try #require(line, sourceLocation: sourceLocation).dropFirst(name.count + 1))
    }

    func number(_ name: String, sourceLocation: SourceLocation = #_sourceLocation) throws -> Int {
      let text = try text(name, sourceLocation: sourceLocation)
      return try #require(Int(text), sourceLocation: sourceLocation)
    }
  }

  /// How often to try for a race: `standard`, unless the environment variable `name` says otherwise.
  func repetitions(_ name: String, standard: Int) -> Int {
    max(1, ProcessInfo.processInfo.environment[name].flatMap { Int($0) } ?? standard)
  }
#endif
