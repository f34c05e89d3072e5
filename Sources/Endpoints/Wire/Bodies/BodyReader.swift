#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// One pass over a body, which gives exactly the bytes that ``length`` promises or else throws.
package struct BodyReader: Sendable {
  private struct Part {
    var data: Data?
    var source: (any ChunkSource)?
    var file: URL?
    var length: Int64?
    var count: Int64 = 0
  }

  /// The number of bytes to come, fixed when the body was opened.
  package let length: Int64?

  /// Last first, so that a finished part is popped.
  private var parts: [Part] = []

  /// Checks every file and claims every stream, so that a bad body fails before a byte is sent.
  package init(opening body: RawBody) async throws {
    for part in body.parts.reversed() { parts.append(try await Self.open(part)) }
    length = RawBody.sum(parts.map(\.length))
    // A transport never reads a body of no length, so it would not notice a surplus.
    if length == 0 { _ = try await next() }
  }

  /// The next chunk, which is never empty, or nil at the end and after an error.
  package mutating func next() async throws -> Data? {
    do {
      while var part = parts.popLast() {
        if let data = part.data {
          if data.isEmpty { continue }
          return data
        }
        guard let chunk = try await Self.read(&part) else { continue }
        if part.count == part.length {
          // Look for a surplus before giving out the last bytes: with them, a server would take the
          // request as complete.
          _ = try await Self.read(&part)
        } else {
          parts.append(part)
        }
        return chunk
      }
      return nil
    } catch {
      parts = []
      throw error
    }
  }

  private static func open(_ body: RawBody) async throws -> Part {
    switch body.storage {
    case .file(let url, let range):
      let size = try await DiskFile.open(url, for: .reading).sizeWhenOpened
      let bytes = try DiskFile.range(range, of: url, size: size)
      let length = bytes.upperBound - bytes.lowerBound
      return Part(source: FileSource(url, range: range), file: url, length: length)
    case .stream(let length, _, let open):
      if let length, length < 0 {
        throw InvalidRequestError("the body's declared length, \(length), is negative.")
      }
      guard let source = open() else {
        throw TransportError(
          .bodyNotReplayable, "the body is a stream that can be read once, and it has been.",
          mayHaveBeenSent: false)
      }
      return Part(source: source, length: length)
    case .data, .parts:
      return Part(data: body.data, length: body.length)
    }
  }

  private static func read(_ part: inout Part) async throws -> Data? {
    var chunk: Data?
    repeat {
      try Task.checkCancellation()
      chunk = try await part.source?.next()
    } while chunk?.isEmpty == true
    // A cancelled AsyncStream just ends, which must not pass for the end of the body.
    if chunk == nil { try Task.checkCancellation() }
    part.count += Int64(chunk?.count ?? 0)
    guard let length = part.length, chunk == nil ? part.count < length : part.count > length else {
      return chunk
    }
    if let file = part.file { throw DiskFile.changedSize(file) }
    let problem = chunk == nil ? "shorter, at \(part.count) bytes," : "longer"
    throw TransportError(
      .bodyLengthMismatch, "the body's stream is \(problem) than its declared length of \(length).")
  }
}
