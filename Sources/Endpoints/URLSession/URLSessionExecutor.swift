#if URLSession || canImport(Darwin)
  import Foundation
  #if canImport(FoundationNetworking)
    import FoundationNetworking
  #endif

  /// Sends requests through a `URLSession` of its own, which has no cache, cookies or credentials.
  ///
  /// Copies share their connections, and nothing needs shutting down. A setting that the platform's
  /// `URLSession` lacks fails each call with ``TransportError/Kind/unsupported``. On Linux that is
  /// most of ``TransportConfiguration``, and `CurlExecutor` is the better choice.
  public struct URLSessionExecutor: RequestExecutor {
    private let pool: Result<SessionPool, TransportError>

    /// Creates an executor.
    public init(configuration: TransportConfiguration = TransportConfiguration()) {
      pool = Result { () throws(TransportError) in try SessionPool(configuration) }
    }

    /// Sends the request and returns its response, whole or streamed as the request asks.
    public func execute(_ request: RawRequest) async throws -> RawResponse {
      try request.validate()
      return try await SessionExchange.perform(request, in: pool.get())
    }
  }
#endif
