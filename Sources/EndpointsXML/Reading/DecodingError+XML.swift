import Endpoints

extension DecodingError {
  /// The error for a document that cannot be read at all.
  static func malformedXML(_ reason: String, line: Int? = nil) -> DecodingError {
    let place = line.map { " at line \($0)" } ?? ""
    return .dataCorrupted(.xml("cannot be read as XML\(place): \(reason)", at: []))
  }
}

extension DecodingError.Context {
  /// `predicate` is the rest of a sentence about the value, which the client prints after its path.
  static func xml(_ predicate: String, at path: [any CodingKey]) -> Self {
    Self(
      codingPath: path, debugDescription: "The \(path.isEmpty ? "body" : "value") \(predicate).",
      underlyingError: DecodingProblem(predicate))
  }
}
