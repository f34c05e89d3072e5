import Endpoints

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Passes a body on chunk by chunk, and shows each to an observer.
///
/// Unchecked: its one reader never overlaps two calls.
final class BodyTap: ChunkSource, @unchecked Sendable {
  private var chunks: RawBody.AsyncIterator
  private let observe: @Sendable (Result<Data?, any Error>) throws -> Void

  private init(
    _ body: RawBody, observe: @escaping @Sendable (Result<Data?, any Error>) throws -> Void
  ) {
    chunks = body.makeAsyncIterator()
    self.observe = observe
  }

  /// The observer gets nil at the end. What it throws, the body's reader gets.
  static func body(
    _ body: RawBody, observe: @escaping @Sendable (Result<Data?, any Error>) throws -> Void
  ) -> RawBody {
    RawBody(
      source: BodyTap(body, observe: observe), length: body.length, contentType: body.contentType)
  }

  func next() async throws -> Data? {
    let result: Result<Data?, any Error>
    do {
      result = .success(try await chunks.next(isolation: #isolation))
    } catch {
      result = .failure(error)
    }
    try observe(result)
    return try result.get()
  }
}
