#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A format for request bodies. Conform one type to add your own.
public protocol BodyEncoding: Sendable {
  /// Turns a value into a body, with its content type.
  func encodeBody(_ value: some Encodable) throws -> RawBody
}

/// A format for response bodies. Conform one type to add your own.
public protocol BodyDecoding: Sendable {
  /// The `Accept` header that asks for this format. The default is `*/*`.
  var acceptedContentType: String { get }

  /// Reads a value from a response's bytes.
  func decodeBody<Value: Decodable>(
    _ type: Value.Type, from data: Data, head: ResponseHead
  ) throws -> Value
}

extension BodyDecoding {
  /// Asks for any type.
  public var acceptedContentType: String { "*/*" }
}
