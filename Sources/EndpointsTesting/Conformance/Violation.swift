import Endpoints

/// Ends a conformance case as failed.
struct Violation: Error {
  let reason: String

  init(_ reason: String) { self.reason = reason }

  static func describe(_ error: any Error) -> String {
    if let error = error as? TransportError { return "TransportError.\(error.kind): \(error)" }
    return "\(type(of: error)): \(error)"
  }
}

func require(_ condition: Bool, _ complaint: @autoclosure () -> String) throws {
  if !condition { throw Violation(complaint() + ".") }
}

func require<Value: Equatable>(_ subject: String, _ actual: Value, is expected: Value) throws {
  func show(_ value: Value) -> Substring { String(reflecting: value).prefix(300) }
  try require(actual == expected, "\(subject) was \(show(actual)); expected \(show(expected))")
}

func require(_ error: any Error, mentions word: String) throws {
  try require(
    "\(error)".lowercased().contains(word.lowercased()),
    "the error should mention \"\(word)\", but says: \(error)")
}

@discardableResult
func requireError<Expected: Error>(
  _ type: Expected.Type, from work: () async throws -> some Any
) async throws -> Expected {
  do {
    _ = try await work()
  } catch let error as Expected {
    return error
  } catch let violation as Violation {
    throw violation
  } catch {
    throw Violation("expected \(type), but got \(Violation.describe(error))")
  }
  throw Violation("expected \(type), but the call succeeded.")
}

@discardableResult
func requireFailure(
  _ kind: TransportError.Kind, mentioning word: String? = nil,
  from work: () async throws -> some Any
) async throws -> TransportError {
  let error = try await requireError(TransportError.self, from: work)
  try require(error.kind == kind, "expected .\(kind), but got .\(error.kind): \(error)")
  if let word { try require(error, mentions: word) }
  return error
}
