import Endpoints
import EndpointsCurl
import Foundation

/// Runs an example once on each executor of this platform. A failure ends the process with status 1.
@MainActor
public func onEachExecutor(_ example: (any RequestExecutor) async throws -> Void) async {
  var executors: [any RequestExecutor] = [URLSessionExecutor()]
  #if os(Linux)
    executors.insert(CurlExecutor(), at: 0)
  #endif
  for executor in executors {
    print("On \(type(of: executor))")
    do { try await example(executor) } catch { fail("\(error)") }
  }
}

/// Prints a step that gave the expected value, and otherwise ends the process with status 1.
public func check<Value: Equatable>(_ step: String, _ actual: Value, is expected: Value) {
  guard actual == expected else { fail("\(step): expected \(expected), but got \(actual)") }
  print("  ok: \(step)")
}

/// The value of an environment variable that the example cannot run without.
public func setting(_ name: String) -> String {
  guard let value = ProcessInfo.processInfo.environment[name] else {
    fail("set \(name), or run `make test-services`, which starts a server.")
  }
  return value
}

/// The URL in an environment variable that the example cannot run without.
public func urlSetting(_ name: String) -> URL {
  guard let url = URL(string: setting(name)) else { fail("\(name) holds no URL.") }
  return url
}

/// Says why the example failed, and ends the process with status 1.
public func fail(_ reason: String) -> Never {
  print("  FAILED: \(reason)")
  exit(1)
}
