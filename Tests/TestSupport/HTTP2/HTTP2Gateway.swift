import Endpoints
import Foundation

/// A server that speaks only HTTP/2, over TLS, and relays each stream to a `LoopbackServer`. It lets
/// checks that were written for HTTP/1.1 run over HTTP/2.
///
/// | The `LoopbackServer` | The gateway |
/// |---|---|
/// | closes before the end of the head | closes the connection |
/// | closes inside the body | sends RST_STREAM with INTERNAL_ERROR |
/// | resets the connection | resets the connection |
/// | closes an idle connection | sends GOAWAY and closes |
/// | breaks the syntax | sends a malformed header block |
/// | answers early | answers, then sends RST_STREAM with NO_ERROR |
///
/// When the client resets a stream or closes its connection, the `LoopbackServer` sees a close.
public final class HTTP2Gateway: Sendable {
  /// One gateway for the whole run. It keeps nothing between connections.
  public static var shared: HTTP2Gateway {
    get async throws { try await launch.value }
  }

  private static let launch = Task { try await HTTP2Gateway() }

  private let certificates: Certificates
  private let process: ChildProcess

  private init() async throws {
    certificates = try await Certificates.shared
    process = try await HTTP2Program.start(
      "gateway", arguments: [certificates.server.certificate.path, certificates.server.key.path])
  }

  /// Makes an executor that sends requests for `http://127.0.0.1:PORT` through the gateway.
  public func executor(_ kind: ExecutorKind, configuration: TransportConfiguration)
    -> any RequestExecutor
  {
    // An override keeps the URL's port, so that each server is still an origin of its own.
    var relayed = configuration
    relayed.hostOverrides = ["127.0.0.1": "127.0.0.1:\(process.output.dropLast())"]
    relayed.trust = .file(certificates.authority.certificate)
    return Detour(
      relayed: kind.make(configuration: relayed), direct: kind.make(configuration: configuration))
  }

  private struct Detour: RequestExecutor {
    let relayed: any RequestExecutor
    /// For requests that are meant to be refused, or to stall in a handshake of their own.
    let direct: any RequestExecutor

    func execute(_ request: RawRequest) async throws -> RawResponse {
      let host = "127.0.0.1:"
      guard request.scheme == "http", request.authority.hasPrefix(host) else {
        return try await direct.execute(request)
      }
      var request = request
      request.scheme = "https"
      request.headers["X-Gateway-Port"] = String(request.authority.dropFirst(host.count))
      var response = try await relayed.execute(request)
      guard response.head.headers["X-Gateway-Stream"] != nil else {
        throw SetupError("The response did not come on one of the gateway's HTTP/2 streams.")
      }
      response.head.headers["X-Gateway-Stream"] = nil
      return response
    }
  }
}
