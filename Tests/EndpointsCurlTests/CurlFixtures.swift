#if os(Linux)
  import Endpoints
  import Foundation
  import Testing
  @testable import EndpointsCurl

  extension CurlExecutor {
    /// An executor that sees only the given environment.
    static func make(
      _ configuration: TransportConfiguration = TransportConfiguration(),
      environment: [String: String] = [:], library: Libcurl = .linked
    ) -> CurlExecutor {
      CurlExecutor(configuration: configuration, environment: environment, library: library)
    }

    func get(_ url: URL, options: RequestOptions = .patient) async throws -> RawResponse {
      try await execute(RawRequest(url: url, options: options))
    }

    func stream(_ url: URL, options: RequestOptions = .patient) async throws -> RawResponse {
      var request = RawRequest(url: url, options: options)
      request.streamsResponse = true
      return try await execute(request)
    }
  }

  extension RequestOptions {
    /// Leaves time for a handshake on a loaded machine.
    static let patient = RequestOptions(connectTimeout: .seconds(60))
  }

  extension RawResponse {
    var text: String { String(decoding: body.data ?? Data(), as: UTF8.self) }
  }

  /// The error of a call that must fail in transport.
  func transportError(
    sourceLocation: SourceLocation = #_sourceLocation, _ call: () async throws -> RawResponse
  ) async throws -> TransportError {
    try await #require(throws: TransportError.self, sourceLocation: sourceLocation) {
      try await call()
    }
  }
#endif
