#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Pulls a response's chunks through the event parser.
struct EventReader {
  private struct NotAnEventStream: Error, CustomStringConvertible {
    var description: String { "the body is no event stream, and holds no event" }
  }

  private static let openingLimit = 64 << 10

  /// How many events have been read.
  private(set) var count = 0
  private var input: StreamInput
  private var parser: EventParser?
  private let limit: Int
  /// The start of a body of another type, kept until an event shows that it is a stream after all.
  /// Some servers answer a streaming request with a 200 and one JSON error.
  private var opening: Data?

  init(_ response: RawResponse) {
    input = StreamInput(response)
    limit = response.maxEventBytes
    parser = EventParser(maxEventBytes: limit)
    let type = response.head.headers[.contentType].flatMap(ContentType.init(parsing:))
    if let type, type.essence != "text/event-stream" { opening = Data() }
  }

  mutating func close() {
    input.close()
    parser = nil
  }

  mutating func next(isolation actor: isolated (any Actor)?) async throws(EndpointError<Never>)
    -> EventParser.Event?
  {
    while parser != nil {
      do {
        try Task.checkCancellation()
        if let event = try parser?.next() {
          count += 1
          opening = nil
          return event
        }
      } catch {
        parser = nil
        throw input.fail(with: error, overLimit: limit, in: "an event")
      }
      guard let chunk = try await input.next(isolation: actor) else { break }
      if let room = opening.map({ Self.openingLimit - $0.count }) {
        opening?.append(chunk.prefix(room))
      }
      parser?.append(chunk)
    }
    guard let body = opening.take(), !BodyValue.isBlank(body) else { return nil }
    throw .undecodable(input.head, body, NotAnEventStream())
  }
}
