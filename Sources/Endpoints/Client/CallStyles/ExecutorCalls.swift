#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension RequestExecutor {
  /// Calls an endpoint of a service, with no client to set up.
  @discardableResult
  public func send<E: Endpoint>(
    _ endpoint: E, in service: E.Service, options: RequestOptions = RequestOptions()
  ) async throws(EndpointError<E.ErrorResponse>) -> E.Response {
    try await EndpointClient(service, executor: self).send(endpoint, options: options)
  }

  /// Calls an endpoint that has its own `baseURL`.
  @discardableResult
  public func send<E: Endpoint>(_ endpoint: E, options: RequestOptions = RequestOptions())
    async throws(EndpointError<E.ErrorResponse>) -> E.Response
  where E.Service == PlainService, E._BaseURL == URL {
    try await send(endpoint, in: PlainService(baseURL: endpoint.baseURL), options: options)
  }
}
