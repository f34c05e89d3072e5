import Foundation

/// A scripted HTTP/2 server on 127.0.0.1, built on Python's `h2`. Mark tests that use it
/// `.enabled(if: HTTP2Server.isSupported)`.
///
/// ```swift
/// let server = try await HTTP2Server(scripts: ["/pay": [.reset(.refusedStream), .ok]])
/// defer { server.stop() }
/// // Call server.url("/pay"), then look at server.requests(to: "/pay").
/// ```
public final class HTTP2Server: Sendable {
  public enum Mode: String, Sendable {
    /// TLS, where ALPN offers HTTP/2 and HTTP/1.1.
    case dual
    /// TLS. A client that offers only HTTP/1.1 gets no ALPN agreement, and then HTTP/2 anyway.
    case http2Only
    /// TLS, where ALPN offers only HTTP/1.1.
    case http1Only
    /// HTTP/2 without TLS, for a client with prior knowledge.
    case cleartext

    fileprivate var protocols: [String] {
      switch self {
      case .dual: ["h2", "http/1.1"]
      case .http2Only: ["h2"]
      case .http1Only: ["http/1.1"]
      case .cleartext: []
      }
    }
  }

  /// A request whose head arrived, whatever became of it.
  public struct Request: Decodable, Sendable {
    fileprivate let index: Int
    /// Connections count from 0, in the order in which they were accepted.
    public let connection: Int
    /// The stream's identifier, or 0 over HTTP/1.1.
    public let stream: Int
    /// `HTTP/2` or `HTTP/1.1`.
    public let version: String
    public let method: String
    public let target: String
    /// Whether its script got through `Script.process`, which a refused request never does.
    public let isProcessed: Bool
    /// The length of the body, once all of it has been read.
    public let bodyLength: Int
  }

  private struct Settings: Encodable {
    let protocols: [String]
    let certificate: String
    let key: String
    let maxStreams: Int
    let handshakeGate: String?
    let scripts: [String: [[[String]]]]
    let otherwise: [[String]]
  }

  /// The one Python process that runs every server, and the pipe that carries its commands.
  private final class Host: Sendable {
    let process: ChildProcess
    private let folder: ScratchFolder
    private let pipe: FileHandle

    init() async throws {
      folder = try ScratchFolder()
      let file = folder.file("commands")
      guard mkfifo(file.path, 0o600) == 0 else { throw SetupError("Could not make \(file.path).") }
      // Open for reading too, so that opening does not block and writing never raises SIGPIPE.
      pipe = try FileHandle(forUpdating: file)
      process = try await HTTP2Program.start("scripted", arguments: [file.path])
    }

    /// A short write to a pipe is atomic, so commands from parallel tests do not mix.
    func send(_ command: String) { try? pipe.write(contentsOf: Data("\(command)\n".utf8)) }
  }

  public static let isSupported = Nginx.isSupported

  private static let launch = Task { try await Host() }

  public let port: Int
  public let certificates: Certificates
  private let mode: Mode
  private let host: Host
  private let folder: ScratchFolder

  /// Starts a server.
  ///
  /// - Parameters:
  ///   - mode: Which protocols it speaks.
  ///   - maxStreams: Its SETTINGS_MAX_CONCURRENT_STREAMS. A stream beyond that is refused.
  ///   - handshakeGate: A gate that must be open before any TLS handshake is answered.
  ///   - scripts: For each target, the script for its first request, its second, and so on. The last
  ///     one repeats, and other targets get `Script.ok`. A request that is refused for `maxStreams`
  ///     or an earlier GOAWAY is recorded, but uses up no script.
  public init(
    _ mode: Mode = .dual, maxStreams: Int = 100, handshakeGate: String? = nil,
    scripts: [String: [Script]] = [:]
  ) async throws {
    let (host, folder) = (try await Self.launch.value, try ScratchFolder())
    let certificates = try await Certificates.shared
    let settings = Settings(
      protocols: mode.protocols, certificate: certificates.server.certificate.path,
      key: certificates.server.key.path, maxStreams: maxStreams, handshakeGate: handshakeGate,
      scripts: scripts.mapValues { $0.map(\.steps) }, otherwise: Script.ok.steps)
    try folder.write(JSONEncoder().encode(settings), to: "settings")
    host.send("start \(folder.path)")
    port = try await eventually("the HTTP/2 server to listen.\n\(host.process.errors)") {
      folder.lines("port").first.flatMap { Int($0) }
    }
    (self.mode, self.host, self.folder, self.certificates) = (mode, host, folder, certificates)
  }

  deinit { stop() }

  /// Closes every connection and refuses new ones.
  public func stop() { host.send("stop \(folder.path)") }

  /// The URL of `target`, which is empty or starts with a slash.
  public func url(_ target: String = "") -> URL {
    URL(string: "\(mode == .cleartext ? "http" : "https")://127.0.0.1:\(port)\(target)")!
  }

  /// Lets every script past `Script.wait(for:)` with this name, now and later.
  public func open(_ gate: String) { host.send("open \(folder.path) \(gate)") }

  /// How many TCP connections have been accepted.
  public var connectionCount: Int { folder.lines("connections").count }

  /// The requests so far, in order. Each is recorded before its script goes on.
  public var requests: [Request] {
    let states = folder.lines("requests")
      .compactMap { try? JSONDecoder().decode(Request.self, from: Data($0.utf8)) }
    return Dictionary(states.map { ($0.index, $0) }) { $1 }.values.sorted { $0.index < $1.index }
  }

  public func requests(to target: String) -> [Request] { requests.filter { $0.target == target } }

  /// Waits until at least `count` requests to `target` have arrived, and returns them.
  @discardableResult
  public func waitForRequests(_ count: Int, to target: String) async throws -> [Request] {
    try await eventually("\(count) request(s) to \(target).\n\(host.process.errors)") {
      let arrived = requests(to: target)
      return arrived.count >= count ? arrived : nil
    }
  }
}

extension ScratchFolder {
  /// Leaves out a last line that is still being written.
  fileprivate func lines(_ name: String) -> [Substring] {
    text(name).split(separator: "\n", omittingEmptySubsequences: false).dropLast()
  }
}
