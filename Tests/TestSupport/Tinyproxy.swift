import Foundation

/// Debian's tinyproxy on loopback, for plain and CONNECT proxying to loopback only. Mark tests that
/// use it `.enabled(if: Tinyproxy.isSupported)`.
public final class Tinyproxy: Sendable {
  public static let isSupported = Nginx.isSupported

  private let reservation: ReservedPort
  private let folder: ScratchFolder
  private let process: ChildProcess

  /// Starts a proxy. Credentials may have only letters, digits, `-`, `.` and `_`.
  public init(credentials: (username: String, password: String)? = nil) async throws {
    reservation = try ReservedPort()
    let folder = try ScratchFolder()
    self.folder = folder
    let hosts = try folder.write("^127\\.0\\.0\\.1$\n^localhost$\n", to: "hosts")
    let file = try folder.write(
      """
      Listen 127.0.0.1
      Port \(reservation.number)
      Timeout 120
      MaxClients 200
      LogLevel Info
      LogFile "\(folder.file("log").path)"
      Filter "\(hosts.path)"
      FilterDefaultDeny Yes
      \(credentials.map { "BasicAuth \($0.username) \($0.password)" } ?? "")

      """, to: "tinyproxy.conf")
    process = try ChildProcess(["tinyproxy", "-d", "-c", file.path])
    try await process.waitUntilReady(package: "tinyproxy-bin") {
      folder.text("log").contains("Accepting connections")
    }
  }

  public func stop() { process.stop() }

  public var port: Int { reservation.number }

  public var url: URL { URL(string: "http://127.0.0.1:\(port)")! }

  public var log: String { folder.text("log") }

  /// The request lines so far, such as `CONNECT 127.0.0.1:443 HTTP/1.1`. Each is logged before it is
  /// passed on.
  public var requestLines: [String] {
    log.split(separator: "\n").compactMap { line in
      guard line.contains("Request (file descriptor"), let end = line.range(of: "): ") else {
        return nil
      }
      return String(line[end.upperBound...])
    }
  }
}
