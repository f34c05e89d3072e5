#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Gives a body's bytes to one reader, which awaits each chunk before it asks for the next.
package protocol ChunkSource: Sendable {
  /// The next chunk, or nil at the end.
  func next() async throws -> Data?
}

/// Reads a user's sequence. Unchecked: its one reader never overlaps two calls.
final class SequenceSource<Chunks: AsyncSequence & Sendable>: ChunkSource, @unchecked Sendable
where Chunks.Element == Data {
  private var unstarted: Chunks?
  private var iterator: Chunks.AsyncIterator?

  init(_ chunks: Chunks) { unstarted = chunks }

  func next() async throws -> Data? {
    if let chunks = unstarted.take() { iterator = chunks.makeAsyncIterator() }
    return try await iterator?.next(isolation: #isolation)
  }
}

/// Reads a file from an offset. Unchecked: its one reader never overlaps two calls.
final class FileSource: ChunkSource, @unchecked Sendable {
  private let url: URL
  private let end: Int64?
  private var offset: Int64
  private var file: DiskFile?

  init(_ url: URL, range: Range<Int64>?) {
    self.url = url
    offset = range?.lowerBound ?? 0
    end = range?.upperBound
  }

  func next() async throws -> Data? {
    if file == nil { file = try await DiskFile.open(url, for: .reading) }
    let count = Int(min((end ?? .max) - offset, 256 << 10))
    guard count > 0, let chunk = try await file?.read(count: count, at: offset), !chunk.isEmpty
    else { return nil }
    offset += Int64(chunk.count)
    return chunk
  }
}
