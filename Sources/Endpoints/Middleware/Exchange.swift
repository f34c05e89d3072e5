#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Pipeline {
  /// Has the executor perform one exchange, and tells the observers.
  @inline(__always)
  func exchange(_ request: RawRequest) async throws -> RawResponse {
    observers.isEmpty ? try await perform(request) : try await performWatched(request)
  }

  @inline(never)
  private func performWatched(_ request: RawRequest) async throws -> RawResponse {
    var request = request
    let watch = ExchangeWatch(&request, observers: observers)
    do {
      return watch.ending(with: try await perform(request))
    } catch {
      watch.failed(with: error)
      throw error
    }
  }

  @inline(__always)
  private func perform(_ request: RawRequest) async throws -> RawResponse {
    try Task.checkCancellation()
    var response = try await executor.execute(request)
    response.head.attribute(to: request)
    if !response.head.status.isSuccess, !response.body.isInMemory {
      try await response.bufferErrorBody(for: request)
    }
    return response
  }
}

extension RawResponse {
  @inline(never)
  fileprivate mutating func bufferErrorBody(for request: RawRequest) async throws {
    try await bufferErrorBody(limit: request.options.errorByteLimit, deadline: request.deadline)
  }

  /// Reads a streamed error body into memory, so that it can be decoded and a policy can see it.
  mutating func bufferErrorBody(limit: Int, deadline: ContinuousClock.Instant?) async throws {
    // A stream has no total timeout, but an error that never ends must not hold the call forever.
    let deadline = deadline ?? .now + RequestOptions.defaultTotalTimeout
    var data = Data()
    for try await chunk in body {
      isTruncated = chunk.count > limit - data.count
      data.append(chunk.prefix(limit - data.count))
      if isTruncated { break }
      guard .now < deadline else { throw TransportError.deadlinePassed(mayHaveBeenSent: true) }
    }
    body = RawBody(data)
  }
}
