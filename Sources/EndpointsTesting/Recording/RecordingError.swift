#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A recording that cannot be made, written or read.
public struct RecordingError: Error, Sendable, CustomStringConvertible, LocalizedError {
  /// The file, what is wrong and where, and what to do about it.
  public let description: String

  init(_ file: URL, _ problem: String) { description = "The recording \(file.path) \(problem)" }

  /// The same as ``description``.
  public var errorDescription: String? { description }
}
