/// Performs exactly one HTTP exchange.
///
/// An executor calls ``RawRequest/validate()``, sends ``RawRequest/outgoingHeaders`` and honours
/// ``RawRequest/limits``. It follows no redirect, keeps no cookies, and returns any status as a
/// response. `EndpointsTesting` has a conformance suite that checks the whole contract.
public protocol RequestExecutor: Sendable {
  /// Sends the request and returns its response, whole or streamed as the request asks.
  ///
  /// - Throws: ``InvalidRequestError``, ``TransportError``, `CancellationError`, or what the
  ///   request's own body threw.
  nonisolated(nonsending) func execute(_ request: RawRequest) async throws -> RawResponse
}
