#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension JSONDecoder: BodyDecoding {
  /// A new copy of the decoder that services use unless they name another.
  ///
  /// It reads RFC 3339 dates with any fraction and offset, also with a space for the `T` or an
  /// offset without its colon. Start from it to change one strategy.
  public static func apiDefault() -> JSONDecoder {
    let decoder = JSONDecoder()
    decoder.dateDecodingStrategy = .custom { decoder in
      let container = try decoder.singleValueContainer()
      let text: String
      do {
        text = try container.decode(String.self)
      } catch DecodingError.typeMismatch(_, let context) {
        throw DecodingError.typeMismatch(Date.self, context)
      } catch DecodingError.valueNotFound(_, let context) {
        throw DecodingError.valueNotFound(Date.self, context)
      }
      if let date = RFC3339.date(from: text) { return date }
      throw DecodingProblem.notADate(text, at: decoder.codingPath)
    }
    return decoder
  }

  /// Asks for `application/json`.
  public var acceptedContentType: String { "application/json" }

  /// Decodes a JSON body, whatever its content type.
  ///
  /// The body may have a byte order mark, and may be UTF-8, UTF-16, UTF-32 or, if it says so,
  /// Latin-1 or Windows-1252. Nesting deeper than 512 is refused. After some failures the value's
  /// `init(from:)` runs a second time, to find what the error should say.
  public func decodeBody<Value: Decodable>(
    _ type: Value.Type, from data: Data, head: ResponseHead
  ) throws -> Value {
    let text = try JSONText(data, contentType: head.headers[.contentType])
    do {
      return try withStack(for: text, ifDeeperThan: 32) { try decode(type, from: text.utf8) }
    } catch let error as DecodingError {
      throw clarified(error, decoding: type, from: text)
    }
  }

  /// A recursive model takes up to 4 KiB of stack a level, and a thread may have only 512 KiB.
  private func withStack<Value>(
    for text: JSONText, ifDeeperThan depth: Int, _ body: () throws -> Value
  ) throws -> Value {
    // The comments and single quotes of JSON5 could hide nesting from the scan.
    let isDeep = text.bracketCount > depth && (allowsJSON5 || text.isNested(deeperThan: depth))
    return try isDeep ? LargeStack.run(body) : body()
  }

  /// Adds what Foundation leaves out: the type of a missing key, and the place and cause of
  /// anything that it calls invalid JSON, which includes a number too large for its property.
  private func clarified<Value: Decodable>(
    _ error: DecodingError, decoding type: Value.Type, from text: JSONText
  ) -> DecodingError {
    func retraced() -> DecodingError? {
      do {
        _ = try withStack(for: text, ifDeeperThan: 8) {
          try decode(Traced<Value>.self, from: text.utf8)
        }
        return nil
      } catch {
        return error as? DecodingError
      }
    }

    switch error {
    case .keyNotFound(let key, let context):
      guard case .keyNotFound(let same, let traced) = retraced(),
        same.stringValue == key.stringValue, let problem = traced.underlyingError
      else { return error }
      return .keyNotFound(
        key,
        .init(
          codingPath: context.codingPath, debugDescription: context.debugDescription,
          underlyingError: problem))
    case .dataCorrupted(let context)
    where context.codingPath.isEmpty && context.debugDescription.hasSuffix("not valid JSON."):
      if !allowsJSON5, let problem = JSONSyntax.problem(in: text.utf8) { return problem.error() }
      return retraced() ?? error
    default:
      return error
    }
  }
}
