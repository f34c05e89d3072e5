import Foundation

/// Debian's nginx on loopback. Mark tests that use it `.enabled(if: Nginx.isSupported)`.
///
/// Every site serves:
/// - `/hello`: the text `hello`.
/// - `/info`: an `Info` as JSON, for any method.
/// - `/files/NAME`: what `publish` put there, with ranges and an ETag; PUT stores a file.
/// - `/gzip/NAME`: the same files, compressed if the client accepts it.
/// - `/slow/NAME`: the same files at 256 KB a second.
public final class Nginx: Sendable {
  public enum Site: String, CaseIterable, Sendable {
    case cleartext
    /// TLS 1.2 and 1.3, with HTTP/2 and HTTP/1.1.
    case tls
    /// Answers 400 to a client without `Certificates.client`.
    case mutualTLS
    case tls12Only
    case expired
    case wrongHost
    case untrusted
  }

  /// What nginx saw of a request. Whatever does not apply is empty.
  public struct Info: Decodable, Sendable {
    public let method: String
    public let target: String
    /// Such as `HTTP/2.0`.
    public let httpVersion: String
    /// Such as `TLSv1.3`.
    public let tlsVersion: String
    public let host: String
    public let serverName: String
    public let clientSubject: String
    /// A serial number, equal for requests on the same connection.
    public let connection: String
    public let status: String
    public let bodyBytesSent: String
    public let range: String
    public let ifRange: String
    public let acceptEncoding: String
    public let authorization: String
  }

  #if os(Linux)
    public static let isSupported = true
  #else
    public static let isSupported = false
  #endif

  /// One nginx for the whole run. Keep tests apart by file name and by a marker in the query.
  public static var shared: Nginx {
    get async throws { try await launch.value }
  }

  private static let launch = Task { try await Nginx() }

  public let certificates: Certificates
  private let ports: [Site: ReservedPort]
  private let folder: ScratchFolder
  private let process: ChildProcess
  private let isReloadable: Bool

  /// Starts a private nginx, with extra directives for the `http` block and for every `server`.
  ///
  /// One that `isReloadable` has a master process and one worker.
  public init(http: String = "", server: String = "", isReloadable: Bool = false) async throws {
    self.isReloadable = isReloadable
    certificates = try await Certificates.shared
    ports = try Dictionary(uniqueKeysWithValues: Site.allCases.map { ($0, try ReservedPort()) })
    let folder = try ScratchFolder()
    self.folder = folder
    try FileManager.default.createDirectory(
      at: folder.file("files"), withIntermediateDirectories: false)
    let file = try folder.write(
      Self.processes(folder.path, isReloadable: isReloadable)
        + Self.configuration(folder.path, ports, certificates, http: http, server: server),
      to: "nginx.conf")
    process = try ChildProcess(["nginx", "-e", "stderr", "-p", folder.path, "-c", file.path])
    // nginx writes its pid once every socket listens.
    try await process.waitUntilReady(package: "nginx-light") { !folder.text("nginx.pid").isEmpty }
  }

  public func stop() { process.stop() }

  /// Has a new worker take over, and returns when the old one has begun to shut down.
  public func reload() async throws {
    guard isReloadable else { throw SetupError("This nginx was not started as reloadable.") }
    func retiredWorkers() -> Int {
      folder.text("notices.log").ranges(of: "gracefully shutting down").count
    }
    let before = retiredWorkers()
    kill(process.pid, SIGHUP)
    try await eventually("nginx to reload.\n\(process.errors)") {
      retiredWorkers() > before ? () : nil
    }
  }

  /// Lets nginx finish its requests and end, after which its logs are complete.
  public func quit() async throws {
    kill(process.pid, SIGQUIT)
    try await process.wait()
  }

  public func port(_ site: Site) -> Int { ports[site]!.number }

  /// The URL of `target`, which is empty or starts with a slash.
  public func url(_ site: Site, _ target: String = "", host: String = "127.0.0.1") -> URL {
    URL(string: "\(site == .cleartext ? "http" : "https")://\(host):\(port(site))\(target)")!
  }

  /// A Unix socket that serves the cleartext site.
  public var socketPath: String { folder.file("nginx.sock").path }

  /// Where the file behind `/files/NAME` is on disk.
  public func file(_ name: String) -> URL { folder.file("files/\(name)") }

  /// Serves `data` as `/files/NAME`, and returns that target.
  ///
  /// The ETag is made of the size and the time in whole seconds, so give a new version of the same
  /// size another `modified`.
  @discardableResult
  public func publish(
    _ data: Data, as name: String = UUID().uuidString, modified: Date? = nil
  ) throws -> String {
    let file = try folder.write(data, to: "files/\(name)")
    if let modified {
      try FileManager.default.setAttributes([.modificationDate: modified], ofItemAtPath: file.path)
    }
    return "/files/\(name)"
  }

  /// The logged requests whose target contains `marker`, once there are at least `count`.
  ///
  /// nginx logs a request after answering it, so the log can lag behind the client.
  public func accessLog(containing marker: String, count: Int = 1) async throws -> [Info] {
    try await eventually("\(count) line(s) with \(marker) in nginx's log") {
      let entries = folder.text("access.log").split(separator: "\n")
        .compactMap { try? JSONDecoder().decode(Info.self, from: Data($0.utf8)) }
        .filter { marker.isEmpty || $0.target.contains(marker) }
      return entries.count >= count ? entries : nil
    }
  }

  private static func processes(_ root: String, isReloadable: Bool) -> String {
    // Without a master process nginx keeps its user, so root and others behave alike.
    guard isReloadable else { return "master_process off;\n" }
    // Root's workers would otherwise run as nobody, who cannot enter the folder.
    return "\(geteuid() == 0 ? "user root;" : "") error_log \(root)/notices.log notice;\n"
  }

  private static func configuration(
    _ root: String, _ ports: [Site: ReservedPort], _ certificates: Certificates, http: String,
    server: String
  ) -> String {
    let fields: KeyValuePairs = [
      "method": "request_method", "target": "request_uri", "httpVersion": "server_protocol",
      "tlsVersion": "ssl_protocol", "host": "http_host", "serverName": "ssl_server_name",
      "clientSubject": "ssl_client_s_dn", "connection": "connection", "status": "status",
      "bodyBytesSent": "body_bytes_sent", "range": "http_range", "ifRange": "http_if_range",
      "acceptEncoding": "http_accept_encoding", "authorization": "http_authorization",
    ]
    func json(_ fields: some Sequence<(key: String, value: String)>) -> String {
      "{" + fields.map { #""\#($0.key)":"\#($0.value)""# }.joined(separator: ",") + "}"
    }
    let logged = json(fields.map { ($0.key, "$" + $0.value) })
    // `return` cannot escape for JSON, so it leaves out the one field that has quotes.
    let returned = json(fields.map { ($0.key, $0.key == "ifRange" ? "" : "$" + $0.value) })
    let servers = ports.map { site, port in
      """
      server {
        \(listening(site, on: port.number, root, certificates))
        location = /hello { return 200 'hello'; }
        location = /info { default_type application/json; return 200 '\(returned)'; }
        location /files/ { dav_methods PUT; }
        location /gzip/ { alias \(root)/files/; gzip on; gzip_types *; gzip_min_length 1; }
        location /slow/ { alias \(root)/files/; limit_rate 256k; }
        \(server)
      }
      """
    }
    let temporaries = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
      .map { "\($0)_temp_path \(root)/\($0);" }
    return """
      daemon off;
      pid \(root)/nginx.pid;
      error_log stderr warn;
      events { worker_connections 4096; }
      http {
        \(temporaries.joined(separator: "\n"))
        log_format entry escape=json '\(logged)';
        access_log \(root)/access.log entry;
        root \(root);
        default_type text/plain;
        client_max_body_size 0;
        \(http)
        \(servers.joined(separator: "\n"))
      }
      """
  }

  private static func listening(
    _ site: Site, on port: Int, _ root: String, _ certificates: Certificates
  ) -> String {
    if site == .cleartext { return "listen 127.0.0.1:\(port); listen unix:\(root)/nginx.sock;" }
    let identity =
      switch site {
      case .expired: certificates.expired
      case .wrongHost: certificates.wrongHost
      case .untrusted: certificates.untrusted
      default: certificates.server
      }
    return """
      listen 127.0.0.1:\(port) ssl http2;
      ssl_protocols TLSv1.2 \(site == .tls12Only ? "" : "TLSv1.3");
      ssl_certificate \(identity.certificate.path);
      ssl_certificate_key \(identity.key.path);
      ssl_client_certificate \(certificates.authority.certificate.path);
      ssl_verify_client \(site == .mutualTLS ? "on" : "off");
      """
  }
}
