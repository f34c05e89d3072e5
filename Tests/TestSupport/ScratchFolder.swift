import Foundation

/// An empty folder that is deleted when this object goes, or else when the test process ends.
public final class ScratchFolder: Sendable {
  /// Short, because a Unix socket's path may have only about 100 bytes.
  private static let root = Result {
    let path = "/tmp/endpoints-\(UUID().uuidString.prefix(8))"
    try FileManager.default.createDirectory(
      atPath: path, withIntermediateDirectories: false, attributes: [.posixPermissions: 0o700])
    let janitor = try Lifeline(
      script: #"read -r _; rm -rf "$1" || { sleep 1; rm -rf "$1"; }"#, arguments: [path],
      environment: ["PATH": "/usr/bin:/bin"])
    return (path: path, janitor: janitor)
  }

  public let url: URL
  public var path: String { url.path }

  public init() throws {
    let path = try "\(Self.root.get().path)/\(UUID().uuidString.prefix(13))"
    url = URL(fileURLWithPath: path, isDirectory: true)
    try FileManager.default.createDirectory(at: url, withIntermediateDirectories: false)
  }

  deinit { try? FileManager.default.removeItem(at: url) }

  /// The location of a file in the folder, which need not exist.
  public func file(_ name: String) -> URL { url.appendingPathComponent(name) }

  /// Writes a file atomically, with any folders on the way to it.
  @discardableResult
  public func write(_ data: Data, to name: String) throws -> URL {
    try FileManager.default.createDirectory(
      at: file(name).deletingLastPathComponent(), withIntermediateDirectories: true)
    try data.write(to: file(name), options: .atomic)
    return file(name)
  }

  @discardableResult
  public func write(_ text: String, to name: String) throws -> URL {
    try write(Data(text.utf8), to: name)
  }

  /// A file's text, or an empty string if there is no such file.
  public func text(_ name: String) -> String {
    // Data(contentsOf:) leaks a page when the file is empty, which LeakSanitizer would report.
    let data = try? FileHandle(forReadingFrom: file(name)).readToEnd()
    return String(decoding: data ?? Data(), as: UTF8.self)
  }

  /// The names in the folder, sorted, hidden ones included.
  public func names() throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: path).sorted()
  }
}
