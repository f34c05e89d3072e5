#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A service with one client for the whole program, so that its endpoints can send themselves.
///
/// Declare ``client`` as `@TaskLocal` to swap it per test.
public protocol SharedService: WebService {
  /// The client that this service's endpoints use.
  static var client: EndpointClient<Self> { get }
}

extension Endpoint where Service: SharedService {
  /// Calls the endpoint through the shared client and returns its result.
  @discardableResult
  public func send(options: RequestOptions = RequestOptions())
    async throws(EndpointError<ErrorResponse>) -> Response
  {
    try await Service.client.send(self, options: options)
  }

  /// Calls the endpoint through the shared client, and returns its result with the head.
  public func response(options: RequestOptions = RequestOptions())
    async throws(EndpointError<ErrorResponse>) -> EndpointResponse<Response>
  {
    try await Service.client.response(for: self, options: options)
  }

  /// Calls the endpoint through the shared client, and passes the result to `completion` once.
  @discardableResult
  public func send(
    options: RequestOptions = RequestOptions(),
    @_inheritActorContext completion:
      @escaping @isolated(any) @Sendable (Result<Response, EndpointError<ErrorResponse>>) -> Void
  ) -> RequestHandle {
    Service.client.send(self, options: options, completion: completion)
  }

  /// Calls the endpoint through the shared client, and blocks the thread until it ends.
  @available(*, noasync, message: "Use send(options:) in async code.")
  @discardableResult
  public func sendBlocking(options: RequestOptions = RequestOptions())
    throws(EndpointError<ErrorResponse>) -> Response
  {
    try Service.client.sendBlocking(self, options: options)
  }

  /// The request that the shared client would send.
  public func rawRequest(options: RequestOptions = RequestOptions())
    async throws(EndpointError<ErrorResponse>) -> RawRequest
  {
    try await Service.client.rawRequest(for: self, options: options)
  }

  /// Checks and parses a response that another stack fetched.
  public func decode(_ response: RawResponse, options: RequestOptions = RequestOptions())
    async throws(EndpointError<ErrorResponse>) -> Response
  {
    try await Service.client.decode(response, for: self, options: options)
  }

  /// Calls the endpoint through the shared client, and writes the body to a file.
  @discardableResult
  public func download(
    to file: URL, resume: Bool = false, options: RequestOptions = RequestOptions()
  ) async throws(EndpointError<ErrorResponse>) -> ResponseHead {
    try await Service.client.download(self, to: file, resume: resume, options: options)
  }
}

extension PaginatedEndpoint where Service: SharedService {
  /// The endpoint's pages, through the shared client.
  public func pages(options: RequestOptions = RequestOptions()) -> PageSequence<Self> {
    Service.client.pages(self, options: options)
  }

  /// The items of the endpoint's pages, through the shared client.
  public func items(options: RequestOptions = RequestOptions()) -> ItemSequence<Self> {
    Service.client.items(self, options: options)
  }
}
