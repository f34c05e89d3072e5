/// Wraps every call of a client, once, above authentication and redirects.
public protocol RequestMiddleware: Sendable {
  /// Returns the response to a request, usually by passing it to `next`.
  ///
  /// `next` may be called more than once, or not at all. Each time it authenticates and signs anew.
  nonisolated(nonsending) func intercept(_ request: RawRequest, next: any RequestExecutor)
    async throws -> RawResponse
}

/// One middleware and everything below it.
struct MiddlewareLink: RequestExecutor {
  let middleware: any RequestMiddleware
  let next: any RequestExecutor

  func execute(_ request: RawRequest) async throws -> RawResponse {
    try await middleware.intercept(request, next: next)
  }
}
