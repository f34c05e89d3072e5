import Foundation

/// Debian's httpbin on loopback, which reports a request as Python parsed it. Mark tests that use it
/// `.enabled(if: Httpbin.isSupported)`.
public final class Httpbin: Sendable {
  public static let isSupported = Nginx.isSupported

  /// One httpbin for the whole run. It keeps no state.
  public static var shared: Httpbin {
    get async throws { try await launch.value }
  }

  private static let launch = Task { try await Httpbin() }

  private static let program = """
    import logging
    from collections.abc import Callable, Iterable

    from httpbin import app
    from werkzeug.serving import make_server

    def application(environ: dict, start_response: Callable) -> Iterable[bytes]:
        # httpbin takes chunked uploads only from gunicorn, though Werkzeug decodes them too.
        environ["SERVER_SOFTWARE"] = "gunicorn/compatible"
        return app(environ, start_response)

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, application, threaded=True)
    print(server.socket.getsockname()[1], flush=True)
    server.serve_forever()
    """

  public let port: Int
  private let process: ChildProcess

  public init() async throws {
    let process = try ChildProcess(["/usr/bin/python3", "-c", Self.program])
    try await process.waitUntilReady(package: "python3-httpbin") { process.output.hasSuffix("\n") }
    guard let port = Int(process.output.dropLast()) else {
      throw SetupError("httpbin printed no port: \(process.output)")
    }
    self.process = process
    self.port = port
  }

  public func stop() { process.stop() }

  public var baseURL: URL { url("") }

  /// The URL of `target`, which is empty or starts with a slash.
  public func url(_ target: String) -> URL { URL(string: "http://127.0.0.1:\(port)\(target)")! }
}
