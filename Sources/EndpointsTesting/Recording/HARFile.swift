import Endpoints

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Reads and writes a recording. Both block, so callers run them on a disk queue.
enum HARFile {
  static let maxBytes = 1 << 30

  private struct Document<Log: Codable>: Codable {
    let log: Log
  }

  /// Read before the rest, which a newer version may have changed.
  private struct Versions: Codable {
    struct Own: Codable {
      let version: Int
    }

    enum CodingKeys: String, CodingKey {
      case version
      case own = "_endpoints"
    }

    let version: String?
    let own: Own?
  }

  static func read(_ file: URL) throws -> HARLog {
    let data: Data
    do {
      guard try DiskFile.size(of: file) <= maxBytes else {
        throw RecordingError(file, "is larger than 1 GiB. Split it into several files.")
      }
      data = try Data(contentsOf: file)
    } catch let error as TransportError {
      throw RecordingError(
        file, "cannot be opened: \(error.message) Make one with RecordingExecutor's save().")
    } catch let error as CocoaError {
      throw RecordingError(file, "cannot be opened: \(cause(of: error)).")
    }
    let versions: Versions = try log(in: data, from: file)
    if let version = versions.own?.version, !(1...HARLog.Extension.currentVersion).contains(version)
    {
      throw RecordingError(
        file,
        "has format version \(version), and this release reads up to version "
          + "\(HARLog.Extension.currentVersion). Update Endpoints, or record it again.")
    }
    if let version = versions.version, !version.isEmpty, !version.hasPrefix("1.") {
      throw RecordingError(file, "is not in version 1 of the HAR format; see its log.version.")
    }
    return try log(in: data, from: file)
  }

  static func write(_ log: HARLog, to file: URL) throws {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.prettyPrinted, .sortedKeys, .withoutEscapingSlashes]
    let data = try encoder.encode(Document(log: log)) + [0x0A]
    do {
      _ = try DiskFile.path(of: file)
      try FileManager.default.createDirectory(
        at: file.deletingLastPathComponent(), withIntermediateDirectories: true)
      try data.write(to: file, options: .atomic)
    } catch {
      throw RecordingError(file, "cannot be written: \(cause(of: error))")
    }
  }

  private static func log<Log: Codable>(in data: Data, from file: URL) throws -> Log {
    do {
      let head = ResponseHead(status: 200)
      return try JSONDecoder().decodeBody(Document<Log>.self, from: data, head: head).log
    } catch {
      let fault = DecodingExplanation.text(for: error)
      throw damage(fault.hasPrefix("the body ") ? "it" + fault.dropFirst(8) : fault, in: file)
    }
  }

  static func damage(_ fault: String, in file: URL) -> RecordingError {
    RecordingError(file, "is damaged: \(fault). Repair it, or record it again.")
  }

  private static func cause(of error: any Error) -> String {
    String(describing: (error as? CocoaError)?.underlying ?? error)
  }
}
