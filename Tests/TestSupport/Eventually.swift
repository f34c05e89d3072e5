/// Polls until `probe` returns a value, for things that announce no event, such as a log file.
///
/// - Throws: `SetupError`, naming `what`, after `timeout`.
@discardableResult
public func eventually<Value>(
  _ what: @autoclosure () -> String, timeout: Duration = .seconds(60),
  isolation: isolated (any Actor)? = #isolation, _ probe: () async throws -> Value?
) async throws -> Value {
  let deadline = ContinuousClock.now + timeout
  while true {
    let isLastTry = ContinuousClock.now >= deadline
    if let value = try await probe() { return value }
    if isLastTry { throw SetupError("Waited \(timeout) in vain for \(what()).") }
    try await Task.sleep(for: .milliseconds(20))
  }
}
