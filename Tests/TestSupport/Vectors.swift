import Foundation

/// Public test data, read from the folder that `ENDPOINTS_VECTORS` names.
///
/// Mark a test that needs it `.enabled(if: Vectors.isAvailable)`. A folder that is named but
/// missing fails those tests, so that a typing error cannot switch them off.
public enum Vectors {
  private static let folder = ProcessInfo.processInfo.environment["ENDPOINTS_VECTORS"] ?? ""

  public static var isAvailable: Bool { !folder.isEmpty }

  /// The location of a file or folder, such as `rfc3339/date-time.json`.
  public static func url(_ path: String) -> URL {
    URL(fileURLWithPath: folder).appendingPathComponent(path)
  }

  public static func data(_ path: String) throws -> Data {
    try Data(contentsOf: url(path))
  }

  /// The paths of a set's files with the given extension, sorted, as `data(_:)` takes them.
  public static func paths(in set: String, withExtension suffix: String) throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: url(set).path)
      .filter { $0.hasSuffix(".\(suffix)") }.sorted().map { "\(set)/\($0)" }
  }
}
