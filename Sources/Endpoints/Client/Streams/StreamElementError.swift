#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// An event or a line that could not be decoded. It is the error inside `undecodable`.
public struct StreamElementError: Error, Sendable {
  /// The number of the line, or of the event, from 1.
  public let number: Int

  /// The event's name, such as `error`, or nil for a line.
  public let eventName: String?

  /// The decoder's error.
  public let underlyingError: any Error

  var place: String {
    eventName.map { "event \(number) (\(Redaction.oneLine(String($0.prefix(64)))))" }
      ?? "line \(number)"
  }
}

extension StreamElementError: CustomStringConvertible {
  /// Which element it was, and what was wrong with it.
  public var description: String {
    "in \(place), \(DecodingExplanation.text(for: underlyingError))"
  }
}

/// Decodes the elements of one stream.
final class ElementDecoder: Sendable {
  private let decoder: any BodyDecoding
  private let head: ResponseHead
  /// Elements are UTF-8 by now, whatever charset the response declared.
  private let elementHead: ResponseHead

  init(_ decoder: any BodyDecoding, head: ResponseHead) {
    self.decoder = decoder
    self.head = head
    var elementHead = head
    elementHead.headers[.contentType] = nil
    self.elementHead = elementHead
  }

  func decode<Value: Decodable>(_ data: Data, number: Int, eventName: String? = nil)
    throws(EndpointError<Never>) -> Value
  {
    do { return try decoder.decodeBody(Value.self, from: data, head: elementHead) } catch {
      let cause = StreamElementError(number: number, eventName: eventName, underlyingError: error)
      throw .undecodable(head, data, cause)
    }
  }
}
