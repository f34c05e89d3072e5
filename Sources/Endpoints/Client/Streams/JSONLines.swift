#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A response's body as one value per line, as the lines arrive.
///
/// It can be read once. Leaving the loop, or dropping it unread, ends the transfer.
public struct JSONLines<Element: Decodable & Sendable>: StreamedResponse, AsyncSequence {
  private let response: RawResponse
  private let decoder: ElementDecoder

  /// The names that the format goes by, and then any type.
  public static var acceptedContentType: String {
    "application/x-ndjson, application/jsonl, */*;q=0.1"
  }

  /// Wraps a response's body.
  public init(_ response: RawResponse, decoder: any BodyDecoding) {
    self.response = response
    self.decoder = ElementDecoder(decoder, head: response.head)
  }

  /// Reads the lines. After a line that is `undecodable`, it can go on to the next.
  public struct AsyncIterator: AsyncIteratorProtocol {
    fileprivate var input: StreamInput
    fileprivate var parser: LineParser?
    fileprivate let decoder: ElementDecoder
    fileprivate let limit: Int

    /// The next line's value, or nil at the end.
    public mutating func next(isolation actor: isolated (any Actor)?)
      async throws(EndpointError<Never>) -> Element?
    {
      guard let line = try await nextLine(isolation: actor) else { return nil }
      return try decoder.decode(line.bytes, number: line.number) as Element
    }

    private mutating func nextLine(isolation actor: isolated (any Actor)?)
      async throws(EndpointError<Never>) -> LineParser.Line?
    {
      while parser != nil {
        do {
          try Task.checkCancellation()
          if let line = try parser?.next() { return line }
        } catch {
          parser = nil
          throw input.fail(with: error, overLimit: limit, in: "a line")
        }
        guard input.isOpen else { return nil }
        if let chunk = try await input.next(isolation: actor) {
          parser?.append(chunk)
        } else {
          parser?.finish()
        }
      }
      return nil
    }
  }

  /// Starts reading.
  public func makeAsyncIterator() -> AsyncIterator {
    AsyncIterator(
      input: StreamInput(response), parser: LineParser(maxLineBytes: response.maxEventBytes),
      decoder: decoder, limit: response.maxEventBytes)
  }
}
